"""What the report says of nightly runs, which must be safe to bisect from."""

import re

from made_up import row, write_night
from page_data import page_data
from product import ProductTest


def fault(name, status="wrong_result"):
    return {"name": name, "status": status, "reason": "out[3] is 0"}


class History(ProductTest):
    def night(self, night, times, **own):
        rows = [row(name, [time]) for name, time in times.items()]
        write_night(self.folder / "runs", night, rows, **own)

    def changes(self):
        """Each as its state, its cases and its text, without dates."""
        self.malibench("report", "runs")
        (device,) = page_data(self.folder / "report.html")["devices"]
        self.notes = [case["note"] for one in device["changes"] for case in one["cases"]]

        def undated(text):
            return re.sub(r"commit (\w+) \(.*?\)", r"\1", text)

        return [
            (
                one["state"],
                [f"{case['name']}: {case['what']}" for case in one["cases"]],
                undated(one["text"]),
            )
            for one in device["changes"]
        ]

    def test_two_steps_close_together_each_name_their_commit(self):
        for night in range(30):
            self.night(night, {"a": 100 if night < 20 else 110 if night < 22 else 220})
        self.assertEqual(self.changes(), [
            ("slower", ["a: 2.0× slower"],
             "First bad: c22. Before it: c21."),
            ("slower", ["a: 10% slower"], "First bad: c20. Last good: c19."),
        ])  # fmt: skip
        self.assertIn("The run before was already 10% slower than commit c19", self.notes[0])

    def test_what_still_stands_comes_first_and_the_largest_first(self):
        for night in range(40):
            times = {
                "creeping": 100 + 16 * night / 39,
                "mended": 500 if 30 <= night < 35 else 100,
                "stepped": 130 if night >= 10 else 100,
                "recent": 120 if night >= 38 else 100,
                "gained": 50 if night >= 5 else 100,
            }
            self.night(night, times)
        recent, step, creep, gain, mended = self.changes()
        self.assertEqual(
            recent,
            ("new", ["recent: 20% slower"], "First bad: c38. Last good: c37. Not yet confirmed."),
        )
        self.assertEqual(
            step, ("slower", ["stepped: 30% slower"], "First bad: c10. Last good: c9.")
        )
        self.assertRegex(creep[2], r"^A slow creep between c[0-4] and c3[5-9]. No one run can")
        self.assertEqual(gain, ("faster", ["gained: 2.0× faster"], "From c5. Before it: c4."))
        self.assertEqual(mended, (
            "past", ["mended: 5.0× slower"],
            "First bad: c30. Last good: c29. As fast as before again: c35.",
        ))  # fmt: skip

    def test_cases_that_one_commit_breaks_are_one_item_apart_from_known_failures(self):
        names = [f"case/{number:02}" for number in range(31)]
        settings = {"rounds": 1, "known_failures": ["old"]}
        for night in range(6):
            broken = names if night >= 4 else []
            times = {name: 100 for name in ["steady", *names] if name not in broken}
            faults = [fault(name) for name in ["old", *broken]]
            self.night(night, times, not_measured=faults, settings=settings)
        self.assertEqual(self.changes(), [
            ("broken", [f"{name}: wrong result" for name in names], "First bad: c4. Last good: c3."),
            ("known", ["old: wrong result"], "First seen in c0. No run before it has a time."),
        ])  # fmt: skip

    def test_a_case_that_a_new_driver_no_longer_supports_is_broken(self):
        for night in range(4):
            lost = ["never", "half"] if night >= 2 else ["never"]
            self.night(
                night,
                {name: 100 for name in ("steady", "half") if name not in lost},
                not_measured=[fault(name, "unsupported") for name in lost],
                driver={"platform": "p", "version": str(night // 2)},
            )
        self.assertEqual(
            self.changes(),
            [("broken", ["half: unsupported"], "First bad: c2, with a new driver. Last good: c1.")],
        )

    def test_a_run_at_another_size_neither_breaks_nor_mends_a_case(self):
        other = {"rounds": 1, "size": 2**40}
        self.night(0, {"a": 100, "b": 100, "c": 100})
        self.night(1, {"b": 100, "c": 100}, not_measured=[fault("a")])
        self.night(2, {"a": 100}, not_measured=[fault("b", "unsupported")], settings=other)
        self.assertEqual(
            self.changes(), [("broken", ["a: wrong result"], "First bad: c1. Last good: c0.")]
        )

    def test_a_fault_stands_under_a_driver_that_has_not_tried_the_case(self):
        self.night(0, {"a": 100})
        self.night(1, {}, not_measured=[fault("a", "failed")])
        self.night(2, {}, not_measured=[fault("a")])
        self.night(3, {"b": 100}, driver={"platform": "p", "version": "2"})
        text = "First bad: c1. Last good: c0. It has not been tried in that way since c2."
        self.assertEqual(self.changes(), [("broken", ["a: wrong result"], text)])
        self.assertRegex(self.notes[0], "since commit c2 .* 'failed'")

    def test_a_slowdown_of_an_earlier_revision_or_timer_is_out_of_date(self):
        for night in range(10):
            time = 200 if night == 5 else 100
            name, timer = ("a", "device") if night < 6 else ("a/rev:2", "host")
            rows = [row(name, [time]), row("b", [time], timer=timer)]
            write_night(self.folder / "runs", night, rows)
        ((state, cases, _),) = self.changes()
        self.assertEqual((state, len(cases)), ("past", 2))

    def test_runs_at_another_size_hide_no_step_of_the_nightly_ones(self):
        for night in range(8):
            self.night(night, {"a": 100 if night < 4 else 150, "b": 100})
        for night in (8, 9):
            small = [row("a", [5], size=4096)]
            write_night(self.folder / "runs", night, small, settings={"rounds": 1, "size": 4096})
        self.assertEqual(
            self.changes(), [("slower", ["a: 50% slower"], "First bad: c4. Last good: c3.")]
        )
