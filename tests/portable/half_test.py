"""Half precision, which PoCL lacks, on Mesa's rusticl for the CPU. Its times mean nothing."""

from product import EXHAUSTIVE, RUNFILES, ProductTest


class HalfPrecision(ProductTest):
    def test_its_chains_come_out_exactly(self):
        self.command = [
            RUNFILES / "toolchains/emulate.sh",
            "llvmpipe",
            RUNFILES / "release/malibench-arm64",
        ]
        self.env["LP_NUM_THREADS"] = "1"
        widths = [1, 2, 4, 8, 16] if EXHAUSTIVE else [2]
        names = [f"compute/mad/type:half/width:{width}" for width in widths]
        results = self.measure(
            f"^({'|'.join(names)})$", "--benchmark_min_time=1x", "--timeout=3000"
        )
        self.assertCountEqual(results.rows, names)
