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
        results = self.measure(f"^({'|'.join(wanted)})$", *SMALL)
        self.assertCountEqual(results.rows, wanted)
        self.assertEqual(len(self.malibench("export", ".").splitlines()), 1 + len(wanted))

    def test_a_pattern_counts_more_bytes_than_32_bits_hold(self):
        pattern = ["--pattern", "LAPLACIAN:2:1:100", "--kernel", "scatter", "--count", "4000000000"]
        (row,) = self.measure("spatter", *pattern, *SMALL).rows.values()
        self.assertEqual(row["bytes"], 8 * 5 * 4_000_000_000)
        self.assertLess(row["work"]["run"], row["work"]["nominal"])
        self.assertIn("scaled down", self.output)
        self.assertIn("overlapping writes", self.output)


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
