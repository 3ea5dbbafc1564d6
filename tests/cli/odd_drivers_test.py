"""Drivers that answer wrongly, lack a feature, or cannot take a call."""

import json
import re
import sysconfig
from pathlib import Path

from product import BRIEF, POCL, ProductTest
from stand_in import UNSLICED, StandInTest

COPY = "^copy/width:4$"
LIBRARIES = Path("/usr/lib") / sysconfig.get_config_var("MULTIARCH")


class Answers(StandInTest):
    def group_with(self, fault):
        self.faults(fault)
        self.results = self.measure("^gather/element/bytes:16$", *BRIEF)
        (row,) = self.results.rows.values()
        return max(trial["shape"]["group"] for trial in row["shapes"])

    def test_an_empty_or_absurd_answer_is_not_believed(self):
        for fault in ["no-sizes", "no-kernel-answers", "absurd-device"]:
            self.assertEqual(self.group_with(fault), 256, fault)
            self.assertEqual(self.results.own["device"]["name"], "Mali-T628 stand-in")
        self.assertIn("its largest group as 0, which cannot be", " ".join(self.output.split()))

    def test_a_crash_in_a_query_that_measuring_does_not_need_costs_no_device(self):
        self.assertEqual(self.group_with("crash:needless-query"), 256)
        self.assertEqual(len(json.loads(self.malibench("devices", "--json"))), 2)


class Features(StandInTest):
    def test_a_compiler_that_rejects_or_crashes_on_wide_vectors_costs_only_those_shapes(self):
        for fault, why in [("narrow", "CL_OUT_OF_RESOURCES"), ("crash:wide-compiler", "crashed")]:
            self.faults(fault)
            row = self.measure("^copy/best$", *BRIEF).rows["copy/best"]
            self.assertNotIn(16, [trial["shape"]["width"] for trial in row["shapes"]])
            self.assertRegex(" ".join(row["warnings"]), f"would not build.*{why}")

    def test_without_64_bit_integers_only_the_cases_that_need_them_are_unsupported(self):
        self.faults("embedded")
        cases = ["gather/element/bytes:(8|16)$|spatter", "--preset", "full", "--pattern", "3,0,7"]
        results = self.measure(*cases, *BRIEF)
        self.assertEqual(list(results.rows), ["gather/element/bytes:16"])
        self.assertEqual(
            [(row["status"], "64-bit" in row["reason"]) for row in results.missing.values()],
            [("unsupported", True)] * 2,
        )

    def test_local_memory_is_bounded_where_each_group_gets_its_own(self):
        self.env["STAND_IN_PROFILE"] = "panfrost"
        tile = ["stencil/local-tile", "--size", "16MiB", "--benchmark_min_time=1x", *UNSLICED]
        tile += ["--quirk", "panfrost-timeout=off"]
        self.assertIn("in slices", self.measure(*tile).rows[tile[0]]["warnings"][0])
        self.measure(*tile, "--quirk", "local-memory-per-group=off", code=1)

    def test_a_users_kernel_is_warned_of_it(self):
        self.env["STAND_IN_PROFILE"] = "panfrost"
        (self.folder / "k.cl").write_text(
            "kernel void k(global uint* out, local uint* tile) {"
            "  tile[0] = 7; out[get_global_id(0)] = tile[0]; }"
        )
        (self.folder / "k.toml").write_text(
            'name = "k"\nsource = "k.cl"\nkernel = "k"\nglobal = [9000]\nlocal = [1]\n'
            '[[argument]]\nname = "out"\ntype = "uint"\ncount = 9000\noutput = true\nexpect = "7"\n'
            '[[argument]]\ntype = "uint"\ncount = 1024\nlocal = true\n'
        )
        row = self.measure("user", "--manifest", "k.toml", "--benchmark_min_time=1x").rows["user/k"]
        self.assertIn("may take 384 MiB", row["warnings"][0])


class Leads(StandInTest):
    def reason(self, *arguments):
        return self.measure(COPY, *arguments, code=1).missing["copy/width:4"]["reason"]

    def test_a_refused_auxiliary_call_has_another_way_that_still_checks(self):
        self.faults("no-auxiliaries")
        self.assertEqual(len(self.measure(COPY, *BRIEF).rows), 1)
        self.rewrite_kernels("if (ALL_SLOTS_WHOLE", "out[count] = 0; if (ALL_SLOTS_WHOLE")
        self.assertRegex(self.reason(*BRIEF), r"out\[\d+\] was written, outside")

    def test_a_crash_names_the_call_and_the_quirk_that_avoids_it(self):
        for place, call in [
            ("fill", "clEnqueueFillBuffer"),
            ("sub-buffer", "clCreateSubBuffer"),
            ("map", "clEnqueueMapBuffer"),
            ("stamps", "clGetEventProfilingInfo"),
        ]:
            self.faults(f"crash:{place}")
            plain = [*BRIEF, "--quirk", "zero-copy=off"]
            cure = re.search(f"in {call}, which (--quirk) (\\S+) avoids", self.reason(*plain))
            self.assertEqual(len(self.measure(COPY, *plain, *cure.groups()).rows), 1)

    def test_a_failed_allocation_names_a_size_that_fits(self):
        for fault in ["little-memory", "late-allocation"]:
            self.faults(fault)
            cure = re.search(r"(--size) (\S+) fits", self.reason("--size", "1MiB", *UNSLICED))
            self.assertEqual(cure[2], "256KiB")


class Loaders(ProductTest):
    def setUp(self):
        super().setUp()
        self.libraries = self.folder / "lib/own"
        self.libraries.mkdir(parents=True)
        self.env.update(LD_LIBRARY_PATH=str(self.libraries), OCL_ICD_VENDORS=str(self.libraries))

    def test_a_driver_on_the_library_path_is_found_without_its_icd_file(self):
        # PoCL looks for its modules and headers beside itself.
        (self.libraries / "libnvidia-opencl.so.1").symlink_to(
            LIBRARIES / Path(POCL).read_text().strip()
        )
        (self.libraries / "pocl").symlink_to(LIBRARIES / "pocl")
        (self.folder / "share").symlink_to("/usr/share")
        self.assertEqual(len(self.measure(COPY, *BRIEF).rows), 1)

    def test_an_old_loader_is_not_blamed_on_the_driver(self):
        for name in ["libOpenCL.so.1", "libOpenCL.so"]:
            (self.libraries / name).symlink_to(LIBRARIES / "libz.so.1")
        self.refused("run", saying="It is usually the ICD loader and not the driver", code=3)
        self.assertNotIn("Install your GPU's OpenCL driver", self.errors)
