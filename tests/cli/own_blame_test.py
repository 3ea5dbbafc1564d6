"""What is not a user's kernel's fault is not charged to it, and no figure is of other work."""

import json

import numpy as np
from own_kernel import FEW, TWICE, OwnKernelTest
from product import BRIEF, Results, wait_until, write_tree
from stand_in import StandInTest

SLOW = "for (volatile int step = 0; step < P; ++step) {}" + TWICE


class Sources(OwnKernelTest):
    def test_a_header_that_a_macro_names_is_tracked_or_refused(self):
        write_tree(self.folder, {"my inc/two.h": "#define TWO 2\n"})
        include = ("kernel void", '#define HEADER "two.h"\n#include HEADER\nkernel void')
        self.write("out[i] = TWO * in[i];", top="""options = '-I "my inc"'""", edits=[include])
        self.own("run")
        files = self.results.own["settings"]["selection"]["manifest"]["files"]
        self.assertEqual(files[-1]["name"], "my inc/two.h")
        self.write(edits=[("kernel void", "#define NAME(x) #x\n#include NAME(a.h)\nkernel void")])
        self.refused("run", "--manifest", "k.toml", saying="k.cl:2: the file that this line names")
        self.write(edits=[("kernel void", '#import "my inc/two.h"\nkernel void')])
        self.refused("run", "--manifest", "k.toml", saying="cannot be followed")
        self.write(top='options = "-include two.h"')
        self.refused("run", "--manifest", "k.toml", saying="cannot be followed")

    def test_a_header_that_only_the_compiler_would_find_is_not_used(self):
        self.write(edits=[("kernel void", '#include "here.h"\nkernel void')])
        write_tree(
            self.folder,
            {f"sub/{name}": (self.folder / name).read_text() for name in ("k.cl", "k.toml")},
        )
        write_tree(self.folder, {"here.h": ""})
        row = self.own("run", manifest="sub/k.toml", code=1)
        self.assertRegex(row["reason"], "k.cl:1:.*this file was not found")

    def test_a_reference_is_called_what_it_is(self):
        for options, check, remark in [
            ('options = "-DPLAIN"', "reference", "checked against the reference kernel"),
            ('options = "-cl-mad-enable"', "reference", "same code with other compiler options"),
            ('global = ["N"]', "consistent", "the weakest check"),
        ]:
            self.write(output="", tables="[reference]\n" + options)
            self.assertEqual(self.own("run")["check"], check)
            self.assertIn(remark, " ".join(self.output.split()))

    def test_a_missing_extension_is_named_and_a_mistake_is_not_taken_for_one(self):
        enable = ("kernel void", "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void")
        self.write("const half h = in[i]; out[i] = 2 * h;", edits=[enable])
        row = self.own("run", code=2)
        self.assertEqual(row["status"], "unsupported")
        self.assertRegex(row["reason"], r"\Athe device lacks cl_khr_fp16[^\n]*\Z")
        for typo in ("sub_group_count", "cl_float_t"):
            self.write(f"out[i] = {typo};", edits=[enable])
            self.assert_fault("failed", typo)

    def test_a_copy_is_not_said_to_spill(self):
        self.write()
        self.assertNotIn("spill", self.malibench("compile", "--manifest", "k.toml"))

    def test_a_data_file_that_is_rewritten_stops_the_run_and_blames_no_kernel(self):
        data = np.arange(256, dtype=np.float32)
        np.save(self.folder / "in.npy", data)
        from_file = [('name = "in"', 'name = "in"\nfile = "in.npy"')]
        self.write(SLOW, tables=f"[parameters]\nP = {list(range(200))}", edits=from_file)
        process = self.start("tune", "--manifest", "k.toml", "--out", "out.json", FEW)
        wait_until(self.saved_cases)
        np.save(self.folder / "in.npy", data + 1)
        printed = self.finish(process, 2)
        self.assertIn("in.npy has changed", " ".join((printed + self.errors).split()))
        trials = self.saved_cases()["user/twice"]["trials"]
        self.assertEqual({trial["status"] for trial in trials}, {"measured"})


class Drivers(OwnKernelTest, StandInTest):
    def statuses(self, row):
        return {trial["config"]["P"]: trial["status"] for trial in row["trials"]}

    def test_only_the_device_says_whether_part_of_a_group_may_be_launched(self):
        self.write(top="local = [48]")
        row = self.own("run", code=2)
        self.assertEqual(row["status"], "unsupported")
        self.assertIn("never rounded", row["reason"])
        self.faults("partial-groups")
        self.assertEqual(self.own("run")["launch"]["local_size"], [48])

    def test_a_crash_of_the_best_so_far_is_its_own(self):
        self.write(SLOW, tables="[parameters]\nP = [1, 90000]")
        self.env.update(STAND_IN_CRASHES="-DP=1", STAND_IN_CRASHES_AFTER="-DP=90000")
        row = self.own("tune")
        self.assertEqual(self.statuses(row), {1: "failed", 90000: "measured"})
        self.assertEqual(row["config"], {"P": 90000})

    def test_a_trial_that_meets_a_worn_out_driver_gets_a_new_worker(self):
        self.write(SLOW, tables="[parameters]\nP = [1, 2, 3, 4, 5, 6]")
        self.env["STAND_IN_MOST_KERNELS"] = "3"
        for fault in ("", "crash:worn-out"):
            self.faults(fault)
            self.assertEqual(set(self.statuses(self.own("tune")).values()), {"measured"})
        del self.env["STAND_IN_MOST_KERNELS"]
        self.faults("worn-out-compiler")
        self.assertEqual(set(self.statuses(self.own("tune")).values()), {"measured"})

    def test_so_does_a_built_in_case(self):
        cases = ["copy/width:4", "branch/uniform", "stencil/branching", "gather/pattern:identity"]
        self.env["STAND_IN_MOST_KERNELS"] = "2"
        results = self.measure(f"^({'|'.join(cases)})$", *BRIEF)
        self.assertCountEqual(results.rows, cases)
        self.assertIn("in a new worker", " ".join(results.own["warnings"]))


class Comparing(OwnKernelTest):
    def saved(self, name, *edits, as_release_0_2=False):
        self.write(edits=edits)
        self.own("run")
        if as_release_0_2:
            del self.results.json["benchmarks"][0]["sizes"]
        write_tree(self.folder, {name: json.dumps(self.results.json)})

    def compared(self):
        process = self.start("compare", "old.json", "new.json", "--gate", "--format", "json")
        return json.loads(process.communicate()[0])["cases"], process.returncode

    def test_a_changed_size_is_never_comparable(self):
        literal = [('"N"', "64")]
        renamed = [('"in"\ntype = "float"\ncount = "N"', '"x"\ntype = "float"\ncount = 999')]
        renamed.append(('"2 * in[i]"', '"2 * x[i]"'))
        faster = ("2 * in[i];", "in[i] + in[i];")
        for old in (False, True):
            self.saved("old.json", as_release_0_2=old)
            for edits in ([("N = 256", "N = 64")], literal, renamed):
                self.saved("new.json", *edits)
                (case,), code = self.compared()
                self.assertEqual((case["verdict"], code), ("not comparable", 2))
            self.saved("new.json", faster, *[] if old else [("N = 256", "N = 256\nM = 1")])
            self.assertNotIn("differ,", self.compared()[0][0]["reason"] + ",")

    def test_nor_is_it_between_two_devices(self):
        self.saved("old.json")
        self.saved("new.json", ("N = 256", "N = 64"))
        other = Results(self.folder / "new.json")
        other.own["device"]["name"] = "Another"
        write_tree(self.folder, {"new.json": json.dumps(other.json)})
        self.assertEqual(self.compared()[0], [])

    def test_trials_of_release_0_2_are_checked_again_on_resuming(self):
        self.write("out[i] = P * in[i];", tables="[parameters]\nP = [2, 0]")
        row = self.own("tune")
        row["search"].update(finished=False)
        del row["search"]["check_revision"]
        row["trials"][1] = {"config": {"P": 0}, "status": "measured", "time": 1e9, "noise": 0}
        self.results.own["complete"] = False
        write_tree(self.folder, {"out.json": json.dumps(self.results.json)})
        self.malibench("run", "--resume", "out.json")
        trials = self.saved_cases()["user/twice"]["trials"]
        self.assertEqual([trial["status"] for trial in trials], ["measured", "wrong_result"])
