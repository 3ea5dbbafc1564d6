"""`--for` and `compile` with Mesa's real compiler for Mali."""

import json

from own_kernel import EXAMPLES, OwnKernelTest, argument, launch
from product import RUNFILES

# The other kernel's figures must not be taken for this one's.
LIVE = """
kernel void other(global int* out) { *out = 1; }
kernel void live(global const float4* in, global float4* out, int n) {
  const int i = get_global_id(0);
  float4 values[LIVE], sum = 0;
  #pragma unroll
  for (int k = 0; k < LIVE; ++k) values[k] = in[i * LIVE + k];
  for (int round = 0; round < n; ++round) {
    #pragma unroll
    for (int k = 0; k < LIVE; ++k) values[k] = values[k] * values[(k + 1) % LIVE] + 1.0f;
  }
  #pragma unroll
  for (int k = 0; k < LIVE; ++k) sum += values[k];
  out[i] = sum;
}
kernel void last(global int* out) { *out = 2; }"""


class MaliCompiler(OwnKernelTest):
    def setUp(self):
        super().setUp()
        self.env["MALIBENCH_BOARD_BINARIES"] = str(RUNFILES / "release")

    def live(self, values, source=LIVE):
        self.write_whole(
            source,
            f"[parameters]\nLIVE = {values}\n",
            argument("in", "float4", count=8192),
            argument("out", "float4", count=256, output=True, tolerance=1e-5),
            argument("n", "int", value=2),
            launch("live", 256, "in out n", local=[256]),
        )

    def figures(self, *arguments):
        self.result = json.loads(self.malibench(*arguments, "--manifest=k.toml", "--json"))
        return {one["config"]["LIVE"]: one["mali"] for one in self.result["kernels"]}

    def test_the_cliffs_of_a_loop_with_many_live_values(self):
        self.live([2, 4, 8])
        midgard = self.figures("compile", "--for=xu4")
        self.assertEqual((midgard[2]["occupancy"], midgard[2]["spills"]), (1, 0))
        self.assertEqual(midgard[8]["occupancy"], 0.5)
        self.assertGreater(midgard[8]["spills"], 0)
        self.assertIn(
            "live: at LIVE=8 it spills on a T628; 4 is the most that does not.",
            self.result["advice"],
        )
        valhall = self.figures("compile", "--for=rk3588")
        self.assertEqual(
            [(valhall[n]["occupancy"], valhall[n]["spills"]) for n in (2, 8)], [(1, 0), (0.5, 0)]
        )
        self.assertEqual(valhall[8]["bound_by"], "load/store")

        # A board that runs Panfrost gives the same.
        self.command = [
            RUNFILES / "toolchains/emulate.sh",
            "panfrost",
            RUNFILES / "release/malibench-arm64",
        ]
        self.assertEqual(self.figures("compile"), midgard)

    def test_a_check_tells_how_to_leave_a_default_that_spills(self):
        self.live([8, 4])
        self.output = self.malibench("check", "--manifest=k.toml", "--for=xu4")
        self.assertRegex(
            self.said(),
            "allows groups of only 128, and it is launched with 256.* Mesa's, and static.* 4 is the most that does not",
        )

    def test_the_budget_bounds_the_builds(self):
        self.live([2, 3, 4, 5])
        self.assertEqual(list(self.figures("compile", "--for=G52", "--budget=2")), [2, 3])
        self.assertEqual(self.result["for"]["builds_left"], 2)

    def test_what_mesa_alone_rejects_is_no_limit(self):
        self.live(
            [2],
            LIVE.replace("out[i] = sum;", "const double n2 = n; out[i] = sum * (float)sqrt(n2);"),
        )
        self.assertEqual(self.figures("compile", "--for=xu4"), {2: None})
        self.assertIn("says nothing of Arm's driver", self.result["kernels"][0]["reason"])

    def test_pipelines_and_built_in_kernels_have_figures(self):
        for arguments, kernels in [
            (["--manifest", EXAMPLES / "total.toml"], {"sum_groups", "sum_partials"}),
            (["--filter=^copy/best$"], {"copy"}),
        ]:
            result = json.loads(
                self.malibench("compile", "--for=xu4", "--budget=3", "--json", *arguments)
            )
            for one in result if isinstance(result, list) else [result]:
                self.assertEqual(
                    {build["kernel"] for build in one["kernels"] if build["mali"]}, kernels
                )
