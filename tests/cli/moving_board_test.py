"""Conclusions on a simulated board whose true speeds are known. No time here is a Mali's."""

import re

from product import write_tree
from stand_in import UNSLICED, StandInTest

FLOOR_MS = 0.2
HOT_SEED = 39  # Its board starts cooling after about 6 s of load.
RANDOM_MOVES = "^(stream/output|(gather|scatter)/pattern:random)$"


class MovingBoard(StandInTest):
    def run_cases(self, cases, *arguments, code=0):
        return self.measure(cases, "--size", "64KiB", *UNSLICED, *arguments, code=code)

    def assert_takes(self, row, cost_ms, most=1.15):
        share = row["real_time"] / 1e6 / (cost_ms + FLOOR_MS)
        self.assertTrue(0.9 < share < most, f"{share:.2f} times the truth: {row}")

    def verdicts(self, results):
        """Of each question that was compared, by its subject and what that was held against."""
        return {
            (answer["subject"], answer["against"]): answer["verdict"]
            for answer in results.own["answers"]
        }

    def test_a_wandering_speed_makes_no_difference_between_equal_kernels(self):
        self.simulate("wander", costs={"*": 4})
        verdicts = self.verdicts(self.run_cases(RANDOM_MOVES))
        self.assertIn(("gather/pattern:random", "scatter/pattern:random"), verdicts)
        self.assertLessEqual(set(verdicts.values()), {"same", "open"}, verdicts)

    def test_a_governor_that_drops_the_clock_in_each_build_does_not_choose_the_shape(self):
        # At the idle clock the best width takes longer than the next best does at the top one.
        self.simulate("governor", "sensors", costs={"copy": 24, "copy:4": 12, "copy:16": 8})
        row = self.run_cases("^copy/best$").rows["copy/best"]
        self.assertEqual(row["shape"]["width"], 16)
        self.assert_takes(row, 8)
        self.assertFalse(row["throttled"])

    def test_a_passive_trip_that_slows_nothing_is_not_throttling(self):
        self.simulate("steady", costs={"*": 2, "scatter": 6})
        gpu = "/sys/class/devfreq/fb000000.gpu/"
        thermal = "/sys/class/thermal/"
        write_tree(
            self.root,
            {
                gpu + "cur_freq": "1000000000",
                gpu + "max_freq": "1000000000",
                gpu + "available_frequencies": "1000000000 300000000",
                thermal + "thermal_zone0/type": "soc-thermal",
                thermal + "thermal_zone0/temp": "76000",
                thermal + "thermal_zone0/trip_point_0_type": "passive",
                thermal + "thermal_zone0/trip_point_0_temp": "75000",
                thermal + "cooling_device0/type": "devfreq-fb000000.gpu",
                thermal + "cooling_device0/cur_state": "0",
            },
        )
        results = self.run_cases("^(gather|scatter)/pattern:random$")
        self.assertEqual(len(results.rows), 2)
        for row in results.rows.values():
            self.assertEqual(row["celsius"], 76)
            self.assertFalse(row["throttled"] or row.get("rested"), row)
        self.assertEqual(
            self.verdicts(results)["gather/pattern:random", "scatter/pattern:random"], "faster"
        )

    def test_a_driver_that_works_only_after_a_write_gets_no_number(self):
        self.simulate("steady", costs={"copy": 400})
        self.faults("work-once")
        results = self.run_cases("^copy/width:4$", code=1)
        self.assertEqual(results.rows, {})
        self.assertEqual(results.missing["copy/width:4"]["status"], "failed")
        self.assertIn("checked launch", results.missing["copy/width:4"]["reason"])

    def test_event_times_that_turn_short_give_way_to_the_hosts_clock(self):
        self.simulate("steady", costs={"copy": 20})
        self.faults("later-short-stamps")
        row = self.run_cases("^copy/width:4$").rows["copy/width:4"]
        self.assertEqual(row["timer"], "host")
        self.assert_takes(row, 20, most=2)

    def test_a_board_with_no_clock_sensor_is_warmed_up_too(self):
        # At the idle clock it would take 2.6 times as long, and so few launches would not raise it.
        self.simulate("governor", costs={"copy": 0.4})
        results = self.run_cases("^copy/width:4$", "--benchmark_min_time=3x")
        row = results.rows["copy/width:4"]
        self.assertNotIn("gpu_mhz", row)
        self.assert_takes(row, 0.4)

    def test_the_best_copy_is_not_beaten_by_a_row_of_the_same_kernel(self):
        self.simulate("wander", costs={"*": 3, "copy:4": 1})
        results = self.run_cases("^copy/(best|width:[14])$")
        (finding,) = [one for one in results.own["findings"] if " moves " in one]
        said = float(re.search(r"([\d.]+) GB/s", finding)[1]) * 1e9
        fastest = max(row["bytes_per_second"] for row in results.rows.values())
        self.assertAlmostEqual(said / fastest, 1, delta=0.01, msg=self.output)

    def test_cooling_that_slows_the_gpu_is_kept_in_the_file(self):
        self.simulate("heat", "sensors", seed=HOT_SEED, costs={"copy": 20})
        arguments = ["--benchmark_min_time=12s", "--cool-down", "1"]
        row = self.run_cases("^copy/width:4$", *arguments).rows["copy/width:4"]
        self.assertTrue(row["throttled"] or row.get("rested"), row)
