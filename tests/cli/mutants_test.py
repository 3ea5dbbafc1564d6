"""No small mistake gets a time under the settings that `init` writes, whatever the magnitude."""

import json
import random
import re

from mutants import KERNELS, mutants, source
from own_kernel import FEW
from pipeline_mutants import PIPELINES, pipeline_mutants, pipeline_source
from product import EXHAUSTIVE, ProductTest, write_tree

SCALES = ["1e-6", "1.0", "1e6"]
# Mutants that compute the same function, each with the reason.
EQUIVALENT = {
    ("leaky_relu", "if (v <= 0.0f) v = 0.01f * v;"): "0 stays 0",
    ("softmax", "total += exp(2.0f * in[row + k ^ 1]);"): "the same sum",
    ("layer_norm", "mean += in[row + k ^ 1] / 16.0f;"): "the same sum",
    ("group_sum", "part[own] = in[i ^ 1];"): "the same sum",
    ("group_sum", "part[own ^ 1] = in[i];"): "the same sum",
    ("product", "for (int k = 0; k < -1 + n; k += 2) {"): "n is even",
}
# These are races, whose output is right where work-items go in order. No check of outputs shows them.
RIGHT_IN_ORDER = {
    ("group_sum", "if (own == (0 + 1)) out[i / 64] = scale * part[0];"),
    ("group_sum", "if (own <= half_of) part[own] += part[own + half_of];"),
}
EQUIVALENT_IN_PIPELINES = {
    ("two_pass_sum", "partial[i ^ 1] = 0.5f * sum;"): "the same sum",
    ("two_pass_sum", "sum += partial[k ^ 1];"): "the same sum",
    ("partial_sums", "partial[i + 1] = sum;"): "the same sum, and there is room",
    ("partial_sums", "partial[i ^ 1] = sum;"): "the same sum",
    ("counts", "partial[i ^ 1] = count;"): "the same sum",
}
# These are wrong only on inputs that the manifest does not give them.
RIGHT_ON_THESE_INPUTS = {
    ("append", "found[place ^ 1] = (float2)(i, 3.0f * level - 1.5f);"): "both totals are even",
    ("append", "if (level <= 0.5f) return;"): "no input is exactly 0.25",
}


class Mutants(ProductTest):
    def draft(self, name, scale):
        """What `init` prints for the right kernel, with only the scale and a reference added."""
        kernel = KERNELS[name]
        write_tree(
            self.folder,
            {
                "k.cl": source(name, kernel.body, name),
                "plain.cl": source(name, kernel.reference, "plain"),
            },
        )
        manifest, count = re.subn(
            r'(name = "scale"\ntype = "float"\nvalue = )\S+',
            rf"\g<1>{scale}",
            self.malibench("init", "k.cl"),
        )
        self.assertEqual(count, 1)
        manifest += '[reference]\nsource = "plain.cl"\nkernel = "plain"\n'
        write_tree(self.folder, {"k.toml": manifest})
        return ["--set=W=64", "--set=H=64"] if "\nW =" in manifest else ["--set=N=4096"]

    def outcome(self, sizes, timeout=30):
        process = self.start(
            "run",
            "--manifest=k.toml",
            "--json",
            "--out=out.json",
            f"--timeout={timeout}",
            FEW,
            *sizes,
        )
        printed, errors = process.communicate()
        self.assertIn(process.returncode, (0, 1), errors)
        results = json.loads(printed)
        (row,) = results["benchmarks"] + results["malibench"]["not_measured"]
        return row

    def assert_passes(self, row):
        self.assertEqual(row.get("check"), "reference", row)
        self.assertNotIn("second_inputs_fault", row)

    def test_the_right_kernels_pass(self):
        for name in KERNELS:
            for scale in SCALES:
                with self.subTest(name=name, scale=scale):
                    self.assert_passes(self.outcome(self.draft(name, scale)))

    def test_a_long_sum_passes_in_another_order(self):
        self.draft("product", "1.0")
        sizes = [] if EXHAUSTIVE else ["--set=W=256", "--set=H=256"]
        # The usual time-out is for a mutant that loops. A busy host needs longer for this product.
        self.assert_passes(self.outcome(sizes, timeout=600))

    def test_no_mutant_gets_a_time(self):
        every = [(mutant, scale) for mutant in mutants() for scale in SCALES]
        self.assertGreaterEqual(len(every), 300 * len(SCALES))
        for (name, kind, line, body), scale in (
            every if EXHAUSTIVE else random.Random(21).sample(every, 36)
        ):
            with self.subTest(name=name, kind=kind, line=line, scale=scale):
                sizes = self.draft(name, scale)
                write_tree(self.folder, {"k.cl": source(name, body, name)})
                row = self.outcome(sizes)
                if (name, line) in {*EQUIVALENT, *RIGHT_IN_ORDER}:
                    self.assert_passes(row)
                else:
                    # One that does not build would show nothing of the check.
                    self.assertNotIn("CL_BUILD_PROGRAM_FAILURE", row.get("reason", ""))
                    self.assertIn(row.get("status"), ("wrong_result", "failed"))

    def pipeline_outcome(self, name, bodies):
        files = {
            "k.cl": pipeline_source(name, bodies),
            "plain.cl": pipeline_source(name, PIPELINES[name].bodies),
            "k.toml": 'name = "k"\nsource = "k.cl"\n' + PIPELINES[name].manifest,
        }
        write_tree(self.folder, files)
        return self.outcome([])

    def test_the_right_pipelines_and_loose_matches_pass(self):
        for name, pipeline in PIPELINES.items():
            with self.subTest(name=name):
                row = self.pipeline_outcome(name, pipeline.bodies)
                self.assertIn("real_time", row, row)
                self.assertNotIn("second_inputs_fault", row)

    def test_no_mutant_of_those_gets_a_time(self):
        every = list(pipeline_mutants())
        self.assertGreaterEqual(len(every), 100)
        for name, kind, line, bodies in (
            every if EXHAUSTIVE else random.Random(24).sample(every, 16)
        ):
            with self.subTest(name=name, kind=kind, line=line):
                row = self.pipeline_outcome(name, bodies)
                if (name, line) in EQUIVALENT_IN_PIPELINES | RIGHT_ON_THESE_INPUTS:
                    self.assertIn("real_time", row, row)
                else:
                    self.assertNotIn("CL_BUILD_PROGRAM_FAILURE", row.get("reason", ""))
                    self.assertIn(row.get("status"), ("wrong_result", "failed"))
