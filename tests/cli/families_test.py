"""Every family, from the command line to the results file."""

import json

import stand_in
from product import EXHAUSTIVE, ProductTest

# Each has few shapes to search, since an emulated compiler takes seconds over each.
# A family that is not here is tried by its first case.
ONE_OF_EACH = [
    "copy/width:4",
    "stream/output",
    "gather/element/bytes:16",
    "scatter/atomic/contention:high",
    "branch/switch/ways:32",
    "stencil/local-tile",
    "fanout/separate/outputs:2",
    "domain/kernel/area:column",
    "image/gather/storage:image",
    "transfer/map/memory:alloc-host-ptr",
    "launch/printf",
]
SMALL = ["--size", "40028", "--benchmark_min_time=3x", "--timeout", "3000"]


class Families(ProductTest):
    def test_each_is_measured_at_a_prime_size(self):
        names = self.malibench("list", "--preset", "full").split()
        chosen = {name.split("/")[0]: name for name in [*reversed(names), *ONE_OF_EACH]}
        wanted = (
            [name for name in names if "/sweep/" not in name] if EXHAUSTIVE else chosen.values()
        )
        results = self.measure("-/sweep/" if EXHAUSTIVE else f"^({'|'.join(wanted)})$", *SMALL)
        self.assertCountEqual([*results.rows, *results.missing], wanted)
        self.assertLessEqual(set(chosen.values()), results.rows.keys())
        for row in results.missing.values():
            self.assertRegex(row["reason"], "^(the device lacks cl_|larger than this run's arrays)")
        self.assertEqual(len(self.malibench("export", ".").splitlines()), 1 + len(wanted))

    def test_a_pattern_counts_more_bytes_than_32_bits_hold(self):
        pattern = ["--pattern", "LAPLACIAN:2:1:100", "--kernel", "scatter", "--count", "4000000000"]
        (row,) = self.measure("spatter", *pattern, *SMALL).rows.values()
        self.assertEqual(row["bytes"], 8 * 5 * 4_000_000_000)
        self.assertLess(row["work"]["run"], row["work"]["nominal"])
        self.assertIn("scaled down", self.output)
        self.assertIn("overlapping writes", self.output)


class Steps(stand_in.StandInTest):
    def test_a_time_that_ignores_the_steps_is_no_result(self):
        self.simulate("steady", costs={"chase_local": 3000})
        results = self.measure("latency/local", *stand_in.UNSLICED, code=1)
        self.assertIn("twice the steps took", results.missing["latency/local"]["reason"])

    def test_steps_are_added_until_they_outweigh_a_kernels_set_up(self):
        # The set-up takes 3 ms, which looks like enough steps, and a load 1,250 ns.
        self.simulate("steady", costs={"chase": 192, "chase/step": 0.01})
        (row,) = self.measure("latency/line/distance:64$", *stand_in.UNSLICED).rows.values()
        self.assertAlmostEqual(row["real_time"] / 1250, 1, delta=0.25)

    def test_a_small_gpu_is_spared_chains_that_overflow_its_registers(self):
        (row,) = self.measure("mad/type:int/width:16$", *SMALL).rows.values()
        self.assertEqual({one["shape"]["items"] for one in [row, *row["shapes"]]}, {2})

    def test_what_the_device_lacks_is_named(self):
        results = self.measure("latency/local|dot8/via:arm|type:half$", *SMALL)
        self.assertIn("doubled_steps", results.rows["latency/local"])
        self.assertEqual(
            [(row["status"], row["reason"].split()[-1]) for row in results.missing.values()],
            [("unsupported", "cl_khr_fp16"), ("unsupported", "cl_arm_integer_dot_product_int8")],
        )


class WordSizes(stand_in.StandInTest):
    """A 32-bit host must ask a 64-bit device for each property at its own width."""

    def test_properties_are_read_whole(self):
        self.env["STAND_IN_PROFILE"] = "g610"
        device = json.loads(self.malibench("devices", "--json"))[-1]
        self.assertEqual(device["memory_bytes"], 33327280128)
        self.assertEqual(device["timer_resolution_ns"], 1000)
        self.assertEqual(device["max_item_sizes"], [1024] * 3)

    def test_the_printf_callback_is_called(self):
        self.assertIn("launch/printf", self.measure("launch/printf", *SMALL).rows)
