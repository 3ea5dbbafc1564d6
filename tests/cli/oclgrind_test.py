"""Races, stray accesses, unset values and barriers, which a right output does not show."""

import json
import random

import jsonschema
from hazard_mutants import KERNELS, hazard_manifest, hazard_source
from own_kernel import EXAMPLES, SMALL_EXAMPLES, OwnKernelTest, argument, launch, table
from product import EXHAUSTIVE, RUNFILES, write_tree


class Checked(OwnKernelTest):
    def check(self, *arguments, code=0, manifest="k.toml"):
        self.result = json.loads(
            self.malibench("check", "--manifest", manifest, "--json", *arguments, code=code)
        )
        return self.result["oclgrind"]

    def faults(self, *arguments):
        return [fault["text"] for fault in self.check(*arguments, code=1)["faults"]]

    def assert_clean(self, report):
        self.assertEqual((report["faults"], report["not_checked"]), ([], []))
        self.assertGreater(report["groups_run"], 0)


class Mutants(Checked):
    def write_kernel(self, right, body):
        files = {"k.cl": hazard_source(body), "right.cl": "\n" + hazard_source(right.body)}
        write_tree(self.folder, files | {"k.toml": hazard_manifest(right)})
        return files["k.cl"].splitlines()

    def test_the_right_kernels_raise_no_alarm(self):
        for name in KERNELS if EXHAUSTIVE else ["local_histogram", "window", "exchange"]:
            with self.subTest(name):
                self.write_kernel(KERNELS[name], KERNELS[name].body)
                report = self.check()
                self.assert_clean(report)
                self.assertEqual((report["groups_run"], report["groups"]), (16, 16))

    def test_the_examples_raise_no_alarm(self):
        for name, sizes in SMALL_EXAMPLES.items():
            with self.subTest(name):
                report = self.check(*sizes, manifest=EXAMPLES / f"{name}.toml")
                if "image2d" in (EXAMPLES / f"{name}.toml").read_text():
                    self.assertRegex(report["not_checked"].pop(), "^unset values, .* an image")
                self.assert_clean(report)

    def test_each_fault_is_found_at_its_line(self):
        every = [(name, drop) for name, right in KERNELS.items() for drop in right.drops]
        self.assertGreaterEqual(len(every), 50)
        for name, drop in every if EXHAUSTIVE else random.Random(25).sample(every, 10):
            with self.subTest(name=name, old=drop.old, new=drop.new):
                right = KERNELS[name]
                self.assertEqual(right.body.count(drop.old), 1)
                lines = self.write_kernel(right, right.body.replace(drop.old, drop.new))
                faults = self.check(code=1)["faults"]
                found = [
                    lines[number - 1]
                    for fault in faults
                    if fault["kind"] in drop.kinds and drop.at in ("", fault["argument"])
                    for number in [fault["line"], *fault["other_lines"]]
                ]
                self.assertTrue(any(drop.line in line for line in found), faults)
                self.assertLessEqual(len(faults), 3, faults)


class Findings(Checked):
    def test_a_stray_read_that_the_guards_pass_is_named_in_its_own_file(self):
        self.write('#include "next.h"\n  out[i] = 2 * in[i];')
        write_tree(self.folder, {"next.h": "\n\nconst float unused = in[i + 2];\n"})
        self.assertEqual(self.faults(), ["next.h:3: it reads in[256], outside its 256 elements."])
        self.assertEqual({probe["status"] for probe in self.result["probes"]}, {"passed"})
        self.assertIn("But Oclgrind finds a fault", self.result["verdict"][-1])

    def test_a_padded_read_may_be_meant_up_to_its_length(self):
        for padding, code in [(2, 0), (1, 1)]:
            self.write(
                "const float unused = in[i + 2]; out[i] = 2 * in[i];",
                edits=[('name = "in"', f'name = "in"\nread_padding = {padding}')],
            )
            self.assertEqual(len(self.check(code=code)["faults"]), code)

    def test_a_race_may_be_meant_on_one_array(self):
        body = "local int last, other; last = i; OTHER; out[i] = 2 * in[i];"
        self.write(body, top='local = [64]\nallow_races = ["last"]\noptions = "-DOTHER="')
        self.assertEqual([one["meant"] for one in self.check()["faults"]], [True])
        self.write(
            body,
            top='local = [64]\nallow_races = ["last"]\noptions = "-DOTHER=other=i"',
            edits=[("OTHER;", "other = i;")],
        )
        self.assertEqual(
            {one["argument"]: one["meant"] for one in self.check(code=1)["faults"]},
            {"last": True, "other": False},
        )
        self.write(body, top='allow_races = ["lats"]')
        self.refused("list", "--manifest=k.toml", saying="Did you mean 'last'?")

    def test_a_pixel_is_not_taken_to_be_unset(self):
        self.write_whole(
            "kernel void k(read_only image2d_t in, global float4* out) {"
            "  out[get_global_id(0)] = read_imagef(in, (int2)(get_global_id(0), 0)); }",
            table("argument", name="in", type="image2d", format="float4", width=16, height=1),
            argument("out", "float4", count=16, output=True, expect="in[i]"),
            launch("k", 16, "in out"),
        )
        report = self.check()
        self.assertEqual(report["faults"], [])
        self.assertRegex(report["not_checked"][0], "^unset values, .* an image")

    def test_a_view_ends_where_it_says(self):
        self.write_whole(
            "kernel void low(global int* out) { out[get_global_id(0) + 1] = 7; out[0] = 7; }"
            "kernel void high(global int* out) { out[get_global_id(0)] = 9; }",
            argument("out", "int", count=512, output=True, expect="i < 256 ? 7 : 9"),
            table("argument", name="first", same_as="out", count=256),
            table("argument", name="second", same_as="out", offset=256),
            launch("low", 256, "first"),
            launch("high", 256, "second"),
        )
        self.assertEqual(
            self.faults(), ["k.cl:1: it writes out[256], outside the view's 256 elements."]
        )

    def test_vectors_of_three_and_structs_are_not_taken_to_be_unset(self):
        self.write_whole(
            """typedef struct { char a; int b; } Pair;
            kernel void k(global float3* out) {
              local Pair pairs[4];
              Pair pair; pair.a = 1; pair.b = get_global_id(0);
              pairs[get_local_id(0)] = pair;
              float3 v; v.x = pairs[get_local_id(0)].b; v.y = v.x; v.z = v.x;
              out[get_global_id(0)] = v;
            }""",
            argument("out", "float3", count=8, output=True, expect="i / 4"),
            launch("k", 8, "out", local=[4]),
        )
        self.assert_clean(self.check())


class Coverage(Checked):
    def test_a_sample_keeps_the_ids_of_the_whole_launch(self):
        self.write_whole(
            """kernel void k(global const uchar* in, global uchar* out) {
              const int x = get_global_id(0) - 3, y = get_global_id(1), at = y * get_global_size(0) + x;
              const bool is_corner = get_group_id(0) == get_num_groups(0) - 1 && get_group_id(1) == 0;
              const uchar unused = in[is_corner && get_global_offset(0) == 3 ? -1 - at / 4096 : at];
              out[at] = in[at];
            }""",
            argument("in", "uchar", count=2048 * 2048),
            argument("out", "uchar", count=2048 * 2048, output=True, expect="in[i]"),
            table("launch", kernel="k", global_=[2048, 2048], local=[4, 2], offset=[3, 0]),
        )
        report = self.check(code=1)
        self.assertEqual(
            [one["text"] for one in report["faults"]],
            [f"k.cl:4: it reads in[-1], outside its {2**22} elements."],
        )
        self.assertEqual(report["groups"], 2**19)
        self.assertLess(report["groups_run"], 2**19)

    def test_large_arrays_are_still_checked_for_races_at_their_start(self):
        self.write(
            "local float last; last = in[i]; const float unused = in[i + 1]; out[i] = 2 * in[i];",
            top="local = [64]",
        )
        report = self.check(f"--set=N={2**23}", code=1)
        self.assertEqual({one["kind"] for one in report["faults"]}, {"race", "stray_read"})
        self.assertRegex(
            report["not_checked"][0],
            r"^races, but for a separate run of the first \d+ groups, since the arrays take 64",
        )

    def test_a_later_launch_starts_from_what_the_earlier_ones_really_give(self):
        source = """kernel void index(global int* at) { at[get_global_id(0)] = N - 1 - get_global_id(0) + SHIFT; }
        kernel void fetch(global const int* at, global const int* in, global int* out) {
          const int i = get_global_id(0), unused = in[at[(i + N / 3) % N]];
          out[i] = in[i];
        }"""
        for shift in (0, 1):
            self.write_whole(
                source,
                f'options = "-DN={{N}} -DSHIFT={shift}"\n[sizes]\nN = 786432\n',
                argument("at", "int", count="N", scratch=True),
                argument("in", "int", count="N"),
                argument("out", "int", count="N", output=True, expect="in[i]"),
                launch("index", "N", "at"),
                launch("fetch", "N", "at in out"),
            )
            report = self.check("--set=N=192" if shift else "--set=N=786432", code=shift)
            self.assertEqual([one["line"] for one in report["faults"]], [3] * shift)
            self.assertEqual((report["launches_run"], report["not_checked"]), (2, []))

    def test_what_it_cannot_check_is_said(self):
        self.write(
            "out[i] = 2 * in[i] + 0 * ONLY_HERE;",
            edits=[
                (
                    "kernel void",
                    "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define ONLY_HERE 1\n#endif\nkernel void",
                )
            ],
        )
        self.assertRegex(
            self.check()["not_checked"][0], "Oclgrind cannot run it: k.cl:6.*ONLY_HERE"
        )
        self.env["MALIBENCH_OCLGRIND"] = "absent.so"
        self.output = self.malibench("check", "--manifest=k.toml")
        self.assertRegex(
            self.said(),
            "Not checked: races, .* since MALIBENCH_OCLGRIND names no file.* were not checked.$",
        )
        self.assertIn("not checked: races", " ".join(self.own("tune")["notes"]))


class Tuning(Checked):
    # The first work-item strays, so a busy host finds that within a runner-up's time too.
    BODY = "if (STRAY) { const float unused = in[256]; } float sum = 0; for (volatile int k = 0; k < WORK; ++k) sum += 0; out[i] = 2 * in[i] + sum;"

    def tune(self, strays):
        self.write(
            self.BODY,
            top='require = "WORK > 1 || STRAY"',
            tables=f"[parameters]\nSTRAY = {strays}\nWORK = [2000, 1]",
        )
        row = self.own("tune")
        jsonschema.validate(
            self.results.json, json.loads((RUNFILES / "docs/results.schema.json").read_text())
        )
        return row

    def test_a_fault_that_the_default_lacks_cannot_win(self):
        row = self.tune([0, 1])
        self.assertEqual(row["config"], {"STRAY": 0, "WORK": 2000})
        self.assert_clean(row["oclgrind"])
        for trial in row["trials"][1:]:
            self.assertNotIn("time", trial)
            self.assertIn("that the default lacks: k.cl:3: it reads in[256]", trial["reason"])

    def test_a_fault_that_the_default_shares_is_marked(self):
        row = self.tune([1])
        self.assertEqual(row["config"], {"STRAY": 1, "WORK": 1})
        self.assertIn(
            "Warning: Oclgrind finds a fault, which the default has too: k.cl:3", self.said()
        )
        self.assertEqual(len(row["oclgrind"]["faults"]), 1)
