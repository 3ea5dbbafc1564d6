"""soak and run --energy, on the stand-in. No time or power here is a Mali's."""

import json
import signal

from product import Results, wait_until, write_tree
from stand_in import UNSLICED, StandInTest

COPY = ["--filter", "^copy/width:4$", "--size", "64KiB", "--out", "out.json", *UNSLICED]
INA231 = "/sys/bus/i2c/drivers/INA231/3-0044/sensor_W"


class Soak(StandInTest):
    def soaks(self):
        path = self.folder / "out.json"
        return Results(path).own.get("soak", []) if path.exists() else []

    def test_a_board_that_heats_is_seen_to_fall(self):
        self.simulate("heat", "sensors", seed=39, costs={"*": 20})
        write_tree(self.root, {INA231: "1.5"})
        output = " ".join(self.malibench("soak", "--for", "14s", "--cool-down", 3, *COPY).split())
        (soak,) = self.soaks()
        slowed = next(point for point in soak["series"] if point["gpu_mhz"] < 600)
        self.assertAlmostEqual(soak["held_seconds"], slowed["seconds"], delta=1)
        self.assertIsNone(soak["sustained_share"])
        self.assertRegex(output, r"averages [5-8]\d%.* too short to tell where it settles")
        self.assertRegex(output, r"holds full speed for [\d.]+ s, then .* °C, \d+ MHz, 1.50 W")
        self.assertRegex(self.errors, r"\[\d s of 14 s\] copy/width:4 at \d+%, 600 MHz")
        self.assertIn(soak["text"], " ".join(self.malibench("show", "out.json").split()))

    def test_a_few_seconds_are_too_short_to_tell(self):
        self.simulate("steady", costs={"*": 20})
        self.assertIn(
            "too short to tell", " ".join(self.malibench("soak", "--for", "4s", *COPY).split())
        )
        (soak,) = self.soaks()
        self.assertEqual((soak["held_seconds"], soak["sustained_share"]), (None, None))
        self.assertGreater(soak["checked_seconds"], 3.9)

    def test_the_default_cases_take_turns_and_ctrl_c_keeps_what_was_checked(self):
        process = self.start("soak", "--size", "64KiB", "--out", "out.json", "--cool-down", 0)
        wait_until(lambda: any(soak["series"] for soak in self.soaks()))
        process.send_signal(signal.SIGINT)
        self.finish(process, 130)
        self.assertEqual(
            [soak["name"] for soak in self.soaks()], ["copy/best", "compute/mad/type:float"]
        )
        for soak in self.soaks():
            last = soak["series"][-1]
            self.assertAlmostEqual(last["seconds"] + last["span"] / 2, soak["checked_seconds"])
        self.refused("run", "--resume", "out.json", saying="is a soak")

    def test_ctrl_c_between_checks_keeps_no_unchecked_point(self):
        process = self.start("soak", *COPY)
        next(line for line in process.stderr if "of 10 min]" in line)
        process.send_signal(signal.SIGINT)
        self.finish(process, 130)
        (soak,) = self.soaks()
        self.assertEqual([p for p in soak["series"] if p["seconds"] > soak["checked_seconds"]], [])

    def test_a_file_with_points_after_its_last_check_opens_with_a_warning(self):
        self.malibench("soak", "--for", "2s", *COPY)
        warning = "no check of the output followed its last"
        self.assertNotIn(warning, " ".join(self.malibench("show", "out.json").split()))
        results = Results(self.folder / "out.json")
        results.own["soak"][0]["checked_seconds"] = 0
        (self.folder / "old.json").write_text(json.dumps(results.json))
        self.assertIn(warning, " ".join(self.malibench("show", "old.json").split()))
        self.malibench("report", "old.json")
        self.assertIn(warning, (self.folder / "report.html").read_text())

    def test_the_hosts_clock_is_named_where_events_fail(self):
        self.simulate("steady", costs={"*": 20})
        self.faults("short-stamps")
        output = " ".join(self.malibench("soak", "--for", "1s", *COPY).split())
        self.assertIn("Every time is by the host's clock", output)
        (soak,) = self.soaks()
        self.assertEqual(soak["timer"], "host")
        self.assertGreater(min(point["time"] for point in soak["series"]), 19e6)

    def test_a_result_that_goes_wrong_later_costs_the_case_its_figure(self):
        marker = self.folder / "hot"
        self.env["STAND_IN_IDLE_AFTER"] = str(marker)
        both = ["--filter", "^copy/width:[48]$", *COPY[2:]]
        process = self.start("soak", "--for", "9s", *both)
        next(line for line in process.stderr if "of 9 s]" in line)
        marker.touch()
        self.assertIn("did not last the soak", self.finish(process, 1))
        results = Results(self.folder / "out.json")
        (blamed,) = results.missing.values()
        self.assertIn("after a soak of", blamed["reason"])
        # The other case keeps its row, but no check followed its points either.
        self.assertEqual(len(results.rows), 1)
        self.assertEqual([soak["series"] for soak in self.soaks()], [[], []])

    def test_what_cannot_be_soaked_is_refused(self):
        self.refused("soak", "--for", "10", saying="such as 90s, 10m or 2h")
        self.refused("soak", "--for", "49h", saying="from 1s to 48h")
        self.refused("soak", "--preset", "quick", saying="at most 8 cases")


class Energy(StandInTest):
    def row(self, *arguments):
        output = self.malibench("run", "--json", *COPY, *arguments)
        return json.loads(output)["benchmarks"][0]

    def test_a_sensor_gives_joules_and_names_its_rail(self):
        self.simulate("steady", costs={"*": 20})
        chip = "/sys/class/hwmon/hwmon3/"
        write_tree(
            self.root,
            {chip + "name": "ina226", chip + "label": "VDD_GPU", chip + "power1_input": "2000000"},
        )
        self.assertNotIn("gpu_watts", self.row())
        row = self.row("--energy")
        self.assertAlmostEqual(row["gpu_watts"], 2, places=2)
        self.assertGreater(row["joules"], 0.99 * 2 * row["real_time"] / 1e9)
        self.assertAlmostEqual(row["bytes_per_joule"], row["bytes"] / row["joules"])
        self.assertIn("the rail VDD_GPU (ina226)", self.malibench("show", "out.json"))

    def test_without_a_sensor_it_says_so(self):
        self.assertNotIn("joules", self.row("--energy"))
        self.assertIn("no power sensor was found", self.malibench("show", "out.json"))
        self.env["MALIBENCH_POWER_SENSOR"] = "/sys/none/power1_input"
        self.refused("run", "--energy", *COPY, saying="gives no power")
