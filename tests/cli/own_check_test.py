"""The check of a user's kernel: wrong kernels that must get no time, and right ones that must."""

import json
import re

import numpy as np
from own_kernel import TWICE, OwnKernelTest, kernel
from product import write_tree

RELU = 'expect = "max(in[i], 0.0)"'
CLAMPS = "out[i] = CLAMPS ? fmax(in[i], 0.0f) : in[i];"
BOTH_SIGNS = ('name = "in"', 'name = "in"\nrange = [-1, 1]')


def statuses(row):
    return {next(iter(trial["config"].values())): trial["status"] for trial in row["trials"]}


class Tolerances(OwnKernelTest):
    def test_small_outputs_are_held_to_their_own_size(self):
        wrong = "P == 1 ? 0 : P == 2 ? 5e-7f : P == 3 ? 1e-6f * in[n - 1 - i] : 1.5e-6f * in[i]"
        self.write(
            f"out[i] = P == 0 ? 1e-6f * in[i] : {wrong};",
            'expect = "1e-6 * in[i]"\ntolerance = 1e-3',
            tables="[parameters]\nP = [0, 1, 2, 3, 4]",
        )
        self.assertEqual(
            statuses(self.own("tune")), {0: "measured"} | dict.fromkeys(range(1, 5), "wrong_result")
        )

    def test_one_large_output_does_not_excuse_the_small_ones(self):
        self.write(
            "out[i] = i == 0 ? 1e9f : in[i] + 1e-3f;",
            'expect = "i == 0 ? 1e9 : in[i]"\ntolerance = 1e-5\nscale_tolerance = 3e-5',
        )
        self.assert_fault("wrong_result", "255 of 256 elements wrong")

    def test_a_failure_names_the_largest_error_and_what_would_allow_it(self):
        for body, expect, edits, advice in [
            ("out[i] = 1.002f * in[i];", "in[i]", [], "tolerance = 0.0021"),
            ("out[i] = i == 9 ? 3e-7f : 0;", "0", [], "absolute_tolerance = 3.1e-07"),
            ("out[i] = 9 * i + i % 4;", "9 * i", [("float", "int")], "absolute_tolerance = 3"),
        ]:
            with self.subTest(advice):
                self.write(body, f'expect = "{expect}"', edits=edits)
                said = rf"largest error is \S+, at out\[\d+\]; {re.escape(advice)} would allow it"
                self.assert_fault("wrong_result", said)
                self.write(body, f'expect = "{expect}"\n{advice}', edits=edits)
                self.assertNotIn("second_inputs_fault", self.own("run"))

    def test_a_check_that_a_plainly_wrong_output_would_pass_is_refused(self):
        for expect, keys, saying in [
            ("in[i]", "absolute_tolerance = 1", "only zeros, since absolute_tolerance = 1 "),
            ("in[i]", "tolerance = 2", "only zeros, since tolerance = 2 "),
            ("1000 + in[i]", "tolerance = 1e-3", "one constant"),
            ("i + in[i]", "absolute_tolerance = 2", "moved by one place"),
        ]:
            with self.subTest(saying):
                self.write(f"out[i] = {expect};", f'expect = "{expect}"\n{keys}')
                self.assert_fault("failed", f"'out' would pass with .*{saying}")

    def test_one_checked_output_does_not_cover_for_another(self):
        updated = 'name = "in"\noutput = true\nfill = "random"\nexpect = "in[i] + 0.01"'
        self.write(
            TWICE + "in[i] += 0.01f;",
            edits=[
                ('name = "in"', updated + "\nabsolute_tolerance = 0.02"),
                ("const float", "float"),
            ],
        )
        self.assert_fault("failed", "'in' would pass with its starting values")

    def test_clearing_a_buffer_and_sums_that_are_all_one_stay_legal(self):
        for body, output in [
            ("out[i] = 0;", "expect = 0\nabsolute_tolerance = 1"),
            ("out[i] = 7;", "expect = 7\ntolerance = 1e-3"),
            ("out[i] = 1;", 'expect = "1 + 1e-6 * in[i]"\ntolerance = 1e-5'),
        ]:
            self.write(body, output)
            self.assertEqual(self.own("run")["check"], "expected")


class Guards(OwnKernelTest):
    def test_a_read_beyond_an_array_shows_whatever_is_done_with_it(self):
        reals = ["float", "double"]
        integers = [sign + name for name in ("char", "short", "int", "long") for sign in ("", "u")]
        for name in reals + integers:
            least, most = ("fmin", "fmax") if name in reals else ("min", "max")
            self.write(
                "const T own = in[i], beyond = in[n];"
                f"out[i] = P == 0 ? own : P == 1 ? own + beyond : P == 2 ? {least}(own, beyond)"
                f" : {most}(own, beyond);",
                'expect = "in[i]"',
                f'options = "-DT={name}"',
                "[parameters]\nP = [0, 1, 2, 3]",
                [("float", name), ('name = "in"', 'name = "in"\nrange = [20, 100]')],
            )
            with self.subTest(name):
                self.assertEqual(
                    statuses(self.own("tune")),
                    {0: "measured"} | dict.fromkeys([1, 2, 3], "wrong_result"),
                )

    def test_halves_are_guarded_too(self):
        self.write(
            "vstore_half(fmin(vload_half(i, in), vload_half(-1, in)), i, out);",
            'expect = "in[i]"',
            edits=[("float", "half")],
        )
        self.assert_fault("wrong_result", r"out\[0\] is -6\d{4}")

    def test_the_default_is_not_excused_by_the_second_inputs_or_by_being_its_own_reference(self):
        self.write("out[i] = fmin(in[i], in[n]);", 'expect = "in[i]"')
        self.assert_fault("wrong_result", "read beyond an array")
        self.write("out[i] = in[i] + in[i + 1];", "tolerance = 1e-5")
        self.assert_fault("failed", "reads beyond an array")

    def test_a_stray_write_shows_even_if_it_copies_or_adds_to_a_guard(self):
        for stray in ("out[n] = in[n];", "if (i == 0) out[n] += 1;"):
            self.write(TWICE + stray)
            self.assert_fault("wrong_result", r"out\[256\] was written")


class SecondInputs(OwnKernelTest):
    def test_a_configuration_that_is_wrong_only_for_negative_inputs_is_wrong(self):
        skips = "if (CLAMPS == 2 && in[i] < 0) return;"
        values = "[parameters]\nCLAMPS = [1, 0, 2]"
        reference = '\n[reference]\noptions = "-DCLAMPS=3"'
        for output, tables in [(RELU, values), ("", values + reference), ("", values)]:
            self.write(skips + CLAMPS, output + "\ntolerance = 1e-5", tables=tables)
            row = self.own("tune")
            self.assertEqual(statuses(row), {1: "measured", 0: "wrong_result", 2: "wrong_result"})
            self.assertIn("CLAMPS=0: on inputs of both signs", self.output)

    def test_a_minimum_or_a_maximum_does_not_hide_a_lost_end(self):
        for pick in ("min", "max"):
            self.write(
                f"float best = in[i]; for (int k = max(i - 9, P % 2); k <= min(i + 9, n - 1 - P / 2); ++k) best = f{pick}(best, in[k]); out[i] = best;",
                "",
                tables="[parameters]\nP = [0, 1, 2]",
            )
            self.assertEqual(
                statuses(self.own("tune")), {0: "measured", 1: "wrong_result", 2: "wrong_result"}
            )

    def test_nor_does_one_over_the_whole_array_even_for_a_default_without_a_range(self):
        for pick in ("min", "max"):
            body = f"float best = in[9]; for (int k = P % 2; k < n - P / 2; ++k) best = f{pick}(best, in[k]); out[i] = best + i;"
            for lost in (1, 2):
                self.write(
                    body,
                    tables=f'[parameters]\nP = [{lost}]\n[reference]\noptions = "-DP=0"',
                    output="",
                )
                self.assertEqual(self.own("run", code=1)["status"], "wrong_result")

    def test_a_default_that_cannot_run_leaves_it_to_the_others_to_show_the_range(self):
        for values, measured in [("[9, 0]", {0}), ("[9, 0, 1]", {1})]:
            self.write(
                "\n#if CLAMPS == 9\n#error\n#endif\n" + CLAMPS,
                RELU,
                tables=f"[parameters]\nCLAMPS = {values}",
            )
            row = self.own("tune")
            self.assertEqual(
                {key for key, status in statuses(row).items() if status == "measured"}, measured
            )
            self.assertEqual("second_inputs_fault" in row, measured == {0})

    def test_wide_types_are_not_narrowed_unseen(self):
        for name, right, narrowed in [
            ("double", "in[i]", "(float)in[i]"),
            ("ulong", "in[i] >> 4", "(long)in[i] >> 4"),
        ]:
            self.write(
                f"out[i] = P ? NARROWED : {right};",
                "",
                tables="[parameters]\nP = [0, 1]",
                edits=[("float", name), ("NARROWED", narrowed)],
            )
            self.assertEqual(statuses(self.own("tune")), {0: "measured", 1: "wrong_result"})

    def test_longs_get_both_signs_too(self):
        self.write(
            "out[i] = CLAMPS ? max(in[i], 0L) : in[i];",
            'expect = "max(in[i], 0)"',
            tables="[parameters]\nCLAMPS = [1, 0]",
            edits=[("float", "long")],
        )
        self.assertEqual(statuses(self.own("tune")), {1: "measured", 0: "wrong_result"})

    def test_a_default_that_fails_there_keeps_its_time_and_says_so(self):
        negative = "((volatile global const float*)in)[i] < 0"
        for body, output, saying in [
            ("out[i] = in[i];", RELU, "should be 0"),
            ("out[i] = sqrt(in[i]);", "tolerance = 1e-5", "nan"),
            (f"if ({negative}) *(volatile global int*)8 = 0; out[i] = in[i];", RELU, "driver"),
            (f"while ({negative}) {{}} out[i] = in[i];", RELU, r"timed out after \d\d? s$"),
        ]:
            with self.subTest(saying):
                self.write(body, output)
                row = self.own("run", "--rounds=2")
                self.assertRegex(
                    row["second_inputs_fault"], f"only for inputs from 0 to 1.*{saying}"
                )
                self.assertIn(row["second_inputs_fault"], row["warnings"])
                self.assertIn("from 0 to 1", " ".join(self.output.split()))
        self.write("out[i] = in[i];", RELU)
        checked = json.loads(self.malibench("check", "--manifest", "k.toml", "--json"))
        self.assertIn("only for inputs from 0 to 1", checked["verdict"][1])

    def test_a_range_excuses_nothing(self):
        # It is right for the values of the first set alone.
        self.write("out[i] = i == 0 ? 0 : in[i];", 'expect = "in[i]"', edits=[BOTH_SIGNS])
        first = re.search(r"should be (\S+) ", self.own("run", code=1)["reason"])[1]
        self.write(f"out[i] = i == 0 ? {first}f : in[i];", 'expect = "in[i]"', edits=[BOTH_SIGNS])
        self.assert_fault("wrong_result", r"on a second set of inputs, out\[0\]")

    def test_terms_that_cancel_there_do_not_make_another_order_wrong(self):
        self.write(
            "float sum = 0;"
            "for (int k = 0; k < n; ++k) sum += 1e3f * in[(i + (P ? n - 1 - k : k)) % n] * in[P ? n - 1 - k : k];"
            "out[i] = sum;",
            "tolerance = 1e-5",
            tables="[parameters]\nP = [0, 1]",
        )
        row = self.own("tune")
        self.assertEqual(statuses(row), {0: "measured", 1: "measured"})
        self.assertNotIn("second_inputs_fault", row)

    def test_init_drafts_both_signs(self):
        write_tree(self.folder, {"k.cl": kernel("out[i] = in[i];")})
        draft = self.malibench("init", "k.cl").replace('# expect = "..."', RELU)
        write_tree(self.folder, {"k.toml": draft})
        self.assertEqual(self.own("run", "--set=N=256", code=1)["status"], "wrong_result")


class Layouts(OwnKernelTest):
    def write_triples(self, data, count=""):
        np.save(self.folder / "in.npy", data)
        self.write(
            "out[i] = in[i].z;",
            'expect = "3 * i + 2"',
            edits=[
                ("const float*", "const float3*"),
                (
                    '"in"\ntype = "float"\ncount = "N"',
                    f'"in"\ntype = "float3"\nfile = "in.npy"\n{count}',
                ),
            ],
        )

    def test_a_file_of_packed_triples_is_padded(self):
        flat = np.arange(768, dtype=np.float32)
        rows = flat.reshape(256, 3)
        for data, count in [
            (rows, ""),
            (flat, 'count = "N"'),
            (np.pad(rows, ((0, 0), (0, 1))), ""),
        ]:
            self.write_triples(data, count)
            self.assertEqual(self.own("run")["sizes"]["in[]"], 1024)
        self.write_triples(flat)
        self.refused("run", "--manifest", "k.toml", saying="Say which with 'count'")
        self.write_triples(rows)
        manifest = self.folder / "k.toml"
        manifest.write_text(manifest.read_text().replace("float3", "float4"))
        self.refused("run", "--manifest", "k.toml", saying="has rows of 3 values")

    def test_only_the_unused_lane_of_a_triple_goes_uncompared(self):
        body = "((global float4*)out)[i] = (float4)(in[i].xy, P == 2 ? 0 : in[i].z, P);"
        self.write(
            body,
            'expect = "in[i]"',
            "",
            "[parameters]\nP = [0, 1, 2]",
            [("float*", "float3*"), ('"float"', '"float3"')],
        )
        self.assertEqual(
            statuses(self.own("tune")), {0: "measured", 1: "measured", 2: "wrong_result"}
        )
        self.write(edits=[('"float"', '"float3"')])
        self.refused("run", "--manifest", "k.toml", saying='Write type = "float", not "float3"')

    def write_struct(self, declaration, body, fields):
        self.write(
            body,
            "expect = 7",
            edits=[
                ("kernel void", declaration + "\nkernel void"),
                ("int n)", "job j)"),
                ('"int"\nvalue = "N"', f'"struct"\nfields = [{fields}]'),
            ],
        )

    def test_a_struct_within_a_struct_is_laid_out_as_the_device_does(self):
        inner = '{ type = "float2", value = [1, 2] }, { type = "float", value = 3 }'
        rest = '{ type = "int", value = 7 }'
        nested = f'{{ type = "struct", fields = [{inner}] }}, {rest}'
        in_place = "typedef struct { struct { float2 p; float r; } circle; int count; } job;"
        hidden = "#define CIRCLE struct { float2 p; float r; }\ntypedef struct { CIRCLE c; int count; } job;"
        for declaration, fields in [(in_place, f"{inner}, {rest}"), (hidden, nested)]:
            self.write_struct(declaration, "out[i] = j.count;", fields)
            self.assertEqual(self.own("run")["check"], "expected")
        self.write_struct(hidden, "out[i] = j.count;", f"{inner}, {rest}")
        self.refused("run", "--manifest", "k.toml", saying="take 16 bytes")
        write_tree(
            self.folder,
            {"k.cl": in_place + kernel("out[i] = j.count;", "k", "job j, global int* out")},
        )
        draft = self.malibench("init", "k.cl").replace('# expect = "..."', 'expect = "N"')
        write_tree(self.folder, {"k.toml": draft})
        self.assertEqual(self.own("run", "--set=N=256")["check"], "expected")

    def test_a_large_struct_arrives_whole(self):
        fields = ", ".join(f'{{ type = "int", value = {k - 92} }}' for k in range(100))
        self.write_struct("typedef struct { int w[100]; } job;", "out[i] = j.w[99];", fields)
        self.assertEqual(self.own("run")["check"], "expected")

    def test_a_pointer_may_hold_another_type_than_it_says(self):
        as_ints = ('type = "float"\ncount = "N"', 'type = "int"\ncount = "N"')
        self.write("out[i] = in[i] + *(int*)&n;", 'expect = "in[i]"', edits=[as_ints])
        self.refused("run", "--manifest", "k.toml", saying="add cast = true")
        self.write(
            "out[i] = in[i];",
            'expect = "in[i]"',
            edits=[(as_ints[0], as_ints[1] + "\ncast = true")],
        )
        self.assertEqual(self.own("run")["check"], "expected")
        body = "((global T*)out)[i] = ((global const T*)in)[i] / 2;"
        self.write(body, 'expect = "in[i] / 2"', 'options = "-DT=int"', edits=[as_ints])
        self.assertEqual(self.own("run")["check"], "expected")

    def test_ints_that_are_declared_as_floats_are_still_checked(self):
        np.arange(256, dtype=np.int32).tofile(self.folder / "in.raw")
        self.write(
            "((global int*)out)[i] = ((global const int*)in)[i] / P;",
            "tolerance = 1e-5",
            tables="[parameters]\nP = [2, 3]",
            edits=[('name = "in"', 'name = "in"\nfile = "in.raw"')],
        )
        self.assertEqual(statuses(self.own("tune")), {2: "measured", 3: "wrong_result"})
