"""Puts the stand-in driver where a board keeps Arm's, with no .icd file."""

from product import POCL, RUNFILES, ProductTest

LIBRARY = RUNFILES / "tests/stand_in/libmali.so"
# A busy host makes for more slices, and each would add a launch floor to a simulated time.
UNSLICED = ["--quirk", "job-timeout=off"]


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

    def simulate(self, *traits, seed=1, costs=None):
        """Gives kernels a simulated board's time; tests/stand_in/timing.h explains the values."""
        self.env.update(
            STAND_IN_BOARD=",".join(traits),
            STAND_IN_SEED=str(seed),
            STAND_IN_COSTS=",".join(f"{kernel}={ms}" for kernel, ms in (costs or {}).items()),
        )

    def rewrite_kernels(self, old, new):
        self.env.update(STAND_IN_FROM=old, STAND_IN_TO=new)
