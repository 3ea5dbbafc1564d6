"""capture, and check on what it wrote."""

import json
import shutil

from own_kernel import FEW
from product import Results, write_tree
from programs import OPENS, PROGRAMS, ProgramTest
from stand_in import StandInTest

TEN_STEPS = {f"step{n}": f"in[i] * 1.0{n}f + {n}" for n in range(1, 11)}


def reasons(capture):
    return {(row["kernel"], row["launch"]): row["reason"] for row in capture["not_captured"]}


class CaptureTest(ProgramTest):
    def check(self, *options, code=0, folder="app"):
        """Returns the verdict on the whole capture."""
        printed = self.malibench("check", "--manifest", folder, "--json", *options, code=code)
        self.checks = json.loads(printed)
        return (self.checks[-1] if isinstance(self.checks, list) else self.checks)["capture"]


class Capturing(CaptureTest):
    def test_every_kind_of_argument_replays_from_a_folder_that_has_moved(self):
        capture = self.capture(OPENS, "arguments")
        self.assertIn(self.plainly(OPENS, "arguments"), self.errors)
        self.assertEqual(sorted(row["launch"] for row in capture["captured"]), [1, 2, 3, 4, 5, 6])
        self.assertIn("a kernel that did nothing would pass", reasons(capture)["idle", 7])
        times = [row["seconds"] for row in capture["captured"]]
        self.assertEqual(times, sorted(times, reverse=True))
        shutil.move(self.folder / "app", self.folder / "moved")
        self.malibench("run", "--manifest", "moved", "--filter=^user/", "--out", "out.json", FEW)
        rows = Results(self.folder / "out.json").rows.values()
        self.assertEqual([row["check"] for row in rows], ["recorded"] * 6)

    def test_headers_and_options_go_with_it(self):
        headers = {"inc/a/f.h": '#include "../b/f.h"\n', "inc/b/f.h": "#define F (G + 1)\n"}
        write_tree(self.folder, headers)
        chain = self.write_steps('#include "a/f.h"\n', twice="F * in[i] + (int[])LIST[1]")
        self.capture(OPENS, *chain, f"options=-I {self.folder}/inc -DG=2 -DLIST={{4,5}}")
        shutil.rmtree(self.folder / "inc")
        self.assertIn("1 gave the recorded output", self.check()["verdict"][0])

    def test_a_macro_may_name_a_header(self):
        write_tree(self.folder, {"inc/f.h": "#define F 3\n", "inc/g.h": "#define G 4\n"})
        start = '#define SECOND "g.h"\n#include FIRST\n#include SECOND // Why not.\n'
        self.capture(
            OPENS, *self.write_steps(start, twice="F * in[i] + G"), "options=-Iinc -DFIRST=<f.h>"
        )

    def test_an_array_that_the_kernel_reads_is_never_poisoned(self):
        self.write_with_value(
            "while (out[i] < 0.5f) ((volatile global float*)out)[i] -= 1; out[i] += 1;"
        )
        self.capture(OPENS, "values", "values=1", options=["--timeout", 3000])

    def test_a_write_through_a_const_pointer(self):
        self.write_with_value("((global float*)in)[i] = value;")
        self.assertEqual(self.capture(OPENS, "values", "values=7")["share_of_time"], 1)

    def test_a_warm_up_on_zeros_gives_way_to_a_real_launch(self):
        self.write_with_value("out[i] = 2 * in[i];")
        self.capture(OPENS, "values", "values=0,0,0", "warms")
        manifest = (self.folder / "app/001-with_value.toml").read_text()
        self.assertRegex(manifest, r"\nlaunch = 2 .*\nlaunches = 4 ")

    def test_variants_past_the_limit_share_a_manifest_of_their_own(self):
        self.write_with_value("out[i] = in[i] + value;")
        values = ",".join(map(str, range(1, 21)))
        rows = self.capture(OPENS, "values", f"values={values}", options=["--count", 17])[
            "captured"
        ]
        further = [(row["launch"], row["launches"]) for row in rows if row["stands_for_others"]]
        self.assertEqual((len(rows), further), (17, [(17, 4)]))

    def test_the_folder_is_private_and_equal_arrays_are_stored_once(self):
        chain = self.write_steps(a="in[i] + 1", b="in[i] + 2", c="in[i] - 3")
        printed = self.malibench("capture", "--out", "app", "--", OPENS, *chain)
        self.assertIn("your data", printed)
        self.assertEqual(len(list(self.folder.glob("app/data/*"))), 3)
        paths = [self.folder / "app", *self.folder.glob("app/**/*")]
        self.assertEqual({path.stat().st_mode & 0o077 for path in paths}, {0})

    def test_an_open_group_has_every_size_that_divides_the_range(self):
        self.capture(OPENS, "chain", "items=45", "rows=7")
        manifest = (self.folder / "app/001-twice.toml").read_text()
        self.assertIn("GROUP_X = [0, 1, 3, 5, 9, 15, 45]\nGROUP_Y = [0, 1, 7]", manifest)
        (row,) = self.capture(OPENS, "chain", "group=10", out="given")["captured"]
        self.assertFalse(row["tunable"])

    def test_selection_and_the_budget(self):
        command = [OPENS, *self.write_steps(**TEN_STEPS)]
        named = self.capture(*command, options=["--kernel", "step1*", "--kernel", "step4"])
        self.assertEqual({row["kernel"] for row in named["captured"]}, {"step1", "step4", "step10"})
        self.assertIn("--kernel does not name it", reasons(named)["step2", 2])
        few = self.capture(*command, options=["--count", 2], out="few")
        self.assertEqual((len(few["captured"]), len(few["not_captured"])), (2, 8))
        small = self.capture(*command, options=["--max-size", "40KiB"], out="small")
        self.assertTrue(small["captured"] and small["bytes"] < 48 * 1024)
        self.assertIn("--max-size", reasons(small)["step10", 10])

    def test_what_cannot_be_captured_is_listed_and_the_program_goes_on(self):
        why = reasons(self.capture(OPENS, "events"))
        self.assertIn("sum 501100", self.errors)
        self.assertIn("user event", why["add_one", 1])
        self.assertIn("callback", why["add_one", 3])
        why = reasons(self.capture(OPENS, "chain", "binary", out="binary", code=2))
        self.assertIn("came from a binary", why["twice", 1])

    def test_a_launch_that_does_not_replay_alike_is_not_kept(self):
        chain = self.write_steps(sound="in[i] + 1", by_address="(size_t)out >> 7 & 0xffffff")
        capture = self.capture(OPENS, *chain)
        self.assertIn("its replay differs", reasons(capture)["by_address", 2])
        self.assertEqual(len(list(self.folder.glob("app/*.toml"))), 1)
        self.assertEqual(len(list(self.folder.glob("app/data/*"))), 2)

    def test_threads_children_and_a_crash(self):
        for scenario, launches, code in [
            (["threads", "repeats=50"], [200], 0),
            (["children"], [2, 3], 0),
            (["chain", "crashes"], [1], 1),
        ]:
            capture = self.capture(OPENS, *scenario, out=scenario[0], code=code)
            self.assertEqual(sorted(row["launches"] for row in capture["captured"]), launches)

    def test_the_known_caches_are_off(self):
        self.capture("sh", "-c", "echo $OPENCV_OPENCL_CACHE_ENABLE $PYOPENCL_NO_CACHE", code=2)
        self.assertEqual(self.errors, "0 1\n")

    def test_a_folder_in_use_is_refused_before_the_program_runs(self):
        self.refused("capture", "--out", ".", "--", "touch", "ran", saying="is there already")
        self.assertFalse((self.folder / "ran").exists())


class OnAnotherDevice(StandInTest, CaptureTest):
    def capture_steps(self, **steps):
        return self.capture(PROGRAMS / "links_mali", *self.write_steps(**steps), "items=64")

    def test_a_planted_fault_is_named_and_rounding_is_not(self):
        self.capture_steps(**TEN_STEPS)
        self.rewrite_kernels("1.07f + 7", "1.07f + (i == 60 ? 7.1f : 7)")
        verdict = self.check(code=1)
        self.assertRegex(verdict["first_to_differ"], r"^user/\d+-step7$")
        self.assertIn("9 gave the recorded output", verdict["verdict"][0])
        self.assertEqual([one["launch"] for one in self.checks], list(range(1, 11)))
        self.rewrite_kernels("1.07f + 7", "1.0700002f + 7")
        verdict = self.check()
        self.assertIsNone(verdict["first_to_differ"])
        self.assertIn("1 differed only by rounding", verdict["verdict"][0])

    def test_the_sign_of_a_zero_is_no_fault(self):
        self.capture_steps(clamped="i % 2 ? in[i] : 0.0f")
        self.rewrite_kernels("0.0f", "-0.0f")
        self.assertIsNone(self.check()["first_to_differ"])

    def test_lazy_kernels_are_no_rounding(self):
        self.capture_steps(tiny="in[i] * 1e-20f")
        for wrong in ["0", "in[i]", "i < 63 ? in[i] * 1e-20f : out[i]", "in[i] * 1.001e-20f"]:
            self.rewrite_kernels("in[i] * 1e-20f", wrong)
            self.assertEqual(self.check(code=1)["first_to_differ"], "user/001-tiny", wrong)

    def test_the_first_to_make_an_infinity_from_finite_inputs(self):
        capture = self.capture_steps(a="in[i] * 1e30f", b="in[i] * 1e7f", c="in[i] - in[i]")
        self.assertEqual(
            [row["kernel"] for row in capture["captured"] if "non_finite" in row], ["b"]
        )
        self.assertRegex(self.check()["first_non_finite"], r"-b$")
        self.rewrite_kernels("1e30f", "NAN")
        self.assertRegex(self.check(code=1)["first_non_finite"], r"-a$")

    def capture_layers(self, *words):
        """The third layer overflows."""
        self.write_steps(layer="(out[i] + in[i] + 1) * 1e15f", next="isinf(in[i]) ? -1 : in[i]")
        return " ".join(
            self.malibench(
                "capture", "--out=app", "--", PROGRAMS / "links_mali", "layers", *words
            ).split()
        )

    def test_layers_that_differ_only_in_their_weights_are_each_examined(self):
        self.assertRegex(
            self.capture_layers(), r"Launch 3, \S+, is the first .* \(1000 of 1000 elements\)"
        )
        self.assertRegex(self.check()["verdict"][1], "^Launch 3, ")

    def test_an_infinity_from_a_launch_that_was_not_captured_is_not_passed_over(self):
        said = self.capture_layers("late")
        self.assertIn("holds 2 of 2 distinct launches", said)
        given = r"Launch 4, \S+, is given a NaN or an infinity in in\."
        self.assertRegex(said, given)
        self.assertRegex(self.check()["verdict"][1], given)


class ForAMali(CaptureTest):
    def test_a_group_that_the_xu4_lacks(self):
        self.capture(OPENS, "chain", "items=1024", "group=512")
        self.env["MALIBENCH_CACHE"] = str(self.folder)  # It has no Mali compiler to wait for.
        self.assertIn("A limit of the Mali", " ".join(self.check("--for=xu4", code=1)["verdict"]))
