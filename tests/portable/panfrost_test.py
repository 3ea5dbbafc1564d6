"""Every kernel through Mesa's compiler for real Mali machine code. Nothing can be launched."""

import json
import re
from collections import defaultdict

from product import EXHAUSTIVE, RUNFILES, ProductTest

GPUS = {"620": "T62", "7212": "G52", "a867": "G610"} if EXHAUSTIVE else {"620": "T62"}


class Panfrost(ProductTest):
    def test_every_kernel_compiles_and_has_a_seed_shape_that_does_not_spill(self):
        self.command = [
            RUNFILES / "toolchains/emulate.sh",
            "panfrost",
            RUNFILES / "release/malibench-arm64",
        ]
        for gpu, model in GPUS.items():
            self.env.update(PAN_GPU_ID=gpu, RUSTICL_FEATURES="fp16")
            report = json.loads(self.malibench("compile", "--json", "--timeout", "600"))
            self.assertIn(model, report["device"])
            kernels = defaultdict(list)
            for build in report["kernels"]:
                if "_chain" in build["kernel"] and re.search("=(8|16) -DITEMS=8", build["options"]):
                    self.assertIn("too few registers", build["reason"])
                    continue
                if re.search("ELEMENT=double|KHRONOS_DOT|ARM_DOT", build["options"]):
                    self.assertIn(build["status"], ("built", "unsupported"), build)
                    if build["status"] == "unsupported":
                        print(f"Not built, since {build['reason']}: {build['options']}")
                        continue
                self.assertEqual(build["status"], "built", build)
                kernels[
                    build["kernel"] + re.sub(r"-DWIDTH=\d+ -DITEMS=\d+", "", build["options"])
                ].append(build)
            print(
                f"{report['device']}: {len(report['kernels'])} builds. These spill (width x items):"
            )
            for kernel, builds in kernels.items():
                spills = [build["options"] for build in builds if build["private_bytes"] > 0]
                if spills:
                    print(
                        f"  {kernel}:", *("x".join(re.findall(r"\d+", one)[:2]) for one in spills)
                    )
                with self.subTest(gpu=model, kernel=kernel):
                    self.assertTrue(
                        any(build["seed"] and build["private_bytes"] == 0 for build in builds)
                    )
