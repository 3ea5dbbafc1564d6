"""Tuning a user's own kernel, among configurations that fail in every way."""

import json
import signal

from own_kernel import FEW, TWICE, OwnKernelTest
from product import Results, processes_with, wait_until

# A configuration takes time in proportion to STEPS. The faulty ones would be the fastest.
BODY = """
#if STEPS == 1
#error will not build
#elif STEPS == 2
  *(volatile global int*)8 = 0;
#elif STEPS == 3
  while (((volatile global const float*)in)[0] > 0) {}
#elif STEPS == 4
  if (i == 9) return;
#endif
  for (volatile int step = 0; step < STEPS; ++step) {}
  out[i] = 2 * in[i];
"""


class Tuning(OwnKernelTest):
    def write_steps(self, steps):
        self.write(BODY, tables=f"[parameters]\nSTEPS = {steps}")

    def statuses(self, row):
        return {trial["config"]["STEPS"]: trial["status"] for trial in row["trials"]}

    def test_each_fault_costs_only_its_configuration(self):
        self.write_steps([90000, 1, 2, 3, 4, 1000, 30000])
        row = self.own("tune", "--cool-down=0")
        self.assertEqual(row["config"], {"STEPS": 1000})
        measured = dict.fromkeys([90000, 1000, 30000], "measured")
        failed = dict.fromkeys([1, 2, 3], "failed")
        self.assertEqual(self.statuses(row), {**measured, **failed, 4: "wrong_result"})
        self.assertRegex(self.output, r"(?s)-DSTEPS=1000.*WRONG RESULTS: 1 of 7.*STEPS=4: out\[9\]")
        self.assertEqual(self.malibench("show", "out.json"), self.output)
        (answer,) = self.results.own["answers"]
        self.assertIn("STEPS=1000 is", answer["text"])
        self.assertTrue(answer["interval"][0] < answer["ratio"] < min(1, answer["interval"][1]))
        exported = json.loads(self.malibench("export", "out.json", "--format", "t4"))
        self.assertEqual(
            {one["configuration"]["STEPS"]: one["invalidity"] for one in exported["results"]},
            {1: "compile", 2: "runtime", 3: "timeout", 4: "correctness"}
            | dict.fromkeys(measured, "correct"),
        )
        self.malibench("report", "out.json", "--out", "page.html")
        self.assertIn("STEPS=30000", (self.folder / "page.html").read_text())

    def test_with_no_right_configuration_there_is_no_number(self):
        self.write_steps([1, 4])
        row = self.own("tune", code=1)
        self.assertEqual((row["status"], len(row["trials"])), ("wrong_result", 2))

    def test_resume_goes_on_from_the_last_trial_and_only_with_the_same_files(self):
        self.write_steps([1000, 3])
        process = self.start("tune", "--manifest", "k.toml", "--out", "out.json", FEW)
        wait_until(self.saved_cases)
        process.send_signal(signal.SIGINT)
        self.assertIn("so far", self.finish(process, 130))
        before = self.saved_cases()["user/twice"]
        self.assertEqual(self.statuses(before), {1000: "measured"})

        self.write(TWICE, tables="[parameters]\nSTEPS = [1000, 3]")
        self.refused("run", "--resume", "out.json", saying="k.cl has changed")
        self.write_steps([1000, 3])
        self.malibench("run", "--resume", "out.json", "--timeout", 10)
        self.assertNotIn("user/twice STEPS=1000", self.errors)
        after = Results(self.folder / "out.json")
        self.assertTrue(after.own["complete"])
        self.assertEqual(self.statuses(after.rows["user/twice"]), {1000: "measured", 3: "failed"})

    def test_other_processes_build_ahead_and_leave_when_it_ends(self):
        self.env.update(MALIBENCH_BUILDERS="2", MARK=str(self.folder))
        self.write_steps([90000, 1, 4, 1000, 30000])
        row = self.own("tune", "--rounds", 2)
        self.assertEqual((row["config"], len(row["round_times"])), ({"STEPS": 1000}, 2))
        self.assertEqual(
            [self.statuses(row)[steps] for steps in (1, 4)], ["failed", "wrong_result"]
        )
        wait_until(lambda: not processes_with(f"MARK={self.folder}"), 30)

    def test_a_budget_limits_the_trials_of_any_case(self):
        self.write_steps([1000, 30000, 90000])
        self.assertEqual(len(self.own("tune", "--budget", "0.001s")["trials"]), 1)
        self.refused("tune", "--budget", "soon", saying="such as 100, 90s, 5m")
        built_in = ["--filter", "^copy/best$", "--size", "64KiB", "--budget", 5, "--json", FEW]
        (row,) = json.loads(self.malibench("tune", *built_in))["benchmarks"]
        self.assertEqual(len(row["shapes"]), 5)

    def test_a_change_of_source_shows_in_a_comparison(self):
        self.write()
        self.own("run")
        (self.folder / "out.json").rename(self.folder / "old.json")
        self.write("out[i] = in[i] + in[i];")
        self.own("run")
        process = self.start("compare", "old.json", "out.json", "--format", "json")
        changes = [change["what"] for change in json.loads(process.communicate()[0])["changes"]]
        self.assertIn("source or data k.cl", changes)
        self.assertNotIn("manifest", changes)
