"""Puts the stand-in driver where a board keeps Arm's, with no .icd file."""

from product import POCL, RUNFILES, ProductTest

LIBRARY = RUNFILES / "tests/stand_in/libmali.so"


class StandInTest(ProductTest):
    def setUp(self):
        super().setUp()
        self.root = self.folder / "root"
        home = self.root / "usr/lib/arm-linux-gnueabihf/mali-egl"
        home.mkdir(parents=True)
        for name in ("libmali.so", "libOpenCL.so"):
            (home / name).symlink_to(LIBRARY)
        self.vendors = self.folder / "vendors"
        self.vendors.mkdir()
        self.env.update(
            OCL_ICD_VENDORS=str(self.vendors), MALIBENCH_SYSROOT=str(self.root), STAND_IN_ICD=POCL
        )

    def faults(self, *names):
        self.env["STAND_IN_FAULTS"] = ",".join(names)

    def rewrite_kernels(self, old, new):
        self.env.update(STAND_IN_FROM=old, STAND_IN_TO=new)
