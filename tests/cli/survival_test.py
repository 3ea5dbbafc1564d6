"""Crashes, hangs, kills and resuming."""

import json
import os
import random
import re
import shlex
import shutil
import signal
import time

import stand_in
from product import BRIEF, POCL, Results, processes_with, wait_until, write_tree

THREE = "copy/driver|gather/element/bytes:16|launch/round-trip"


class Survival(stand_in.StandInTest):
    def nothing_is_left_running(self):
        wait_until(lambda: not processes_with(f"MALIBENCH_SYSROOT={self.root}"), 30)

    def test_a_crash_or_a_hang_costs_only_its_case(self):
        self.measure(THREE, *BRIEF)  # Fills the kernel cache, so that a short time-out is enough.
        for fault, reason in [
            ("crash:gather", "signal 11"),
            ("hang:gather", "timed out after 8 s"),
        ]:
            self.faults(fault)
            results = self.measure(THREE, "--timeout", "8", *BRIEF, code=1)
            self.assertEqual(list(results.rows), ["copy/driver", "launch/round-trip"])
            self.assertIn(reason, results.missing["gather/element/bytes:16"]["reason"])
            self.assertTrue(results.own["complete"])
        self.nothing_is_left_running()

    def test_a_crash_beside_others_costs_only_its_case_and_their_question_is_still_weighed(self):
        self.faults("crash:gather")
        results = self.measure("^(stream/output|(gather|scatter)/pattern:random)$", *BRIEF, code=1)
        self.assertEqual(list(results.rows), ["stream/output", "scatter/pattern:random"])
        self.assertIn("signal 11", results.missing["gather/pattern:random"]["reason"])
        (contrast,) = results.rows["scatter/pattern:random"]["contrasts"]
        self.assertEqual(contrast["against"], "stream/output")

    def test_cases_that_do_not_fit_together_meet_in_pairs(self):
        cases = "^(stream/output|(gather|scatter)/pattern:random)$"
        write_tree(self.root, {"/proc/meminfo": "MemTotal: 2097152 kB\nMemAvailable: 320 kB\n"})
        results = self.measure(cases, *BRIEF)
        self.assertIn("Comparing gather/pattern:random with scatter/pattern:random", self.errors)
        self.assertEqual(sum(len(row["contrasts"]) for row in results.rows.values()), 3)
        self.assertEqual({len(row["round_times"]) for row in results.rows.values()}, {1})

    def test_a_crash_in_the_compiler_costs_only_its_build(self):
        self.faults("crash:compiler")
        builds = json.loads(self.malibench("compile", "--filter", "copy/width", "--json", code=1))[
            "kernels"
        ]
        self.assertEqual([build["status"] for build in builds], ["built"] * 3 + ["failed", "built"])

    def test_a_device_that_keeps_failing_ends_the_run(self):
        self.faults("hang:map")
        results = self.measure("copy/width", "--timeout", "0.5", *BRIEF, code=1)
        self.assertEqual((len(results.missing), results.own["complete"]), (3, False))
        self.assertIn("failed 3 cases in a row", results.own["stopped"])

    def test_a_platform_that_dies_hides_no_other(self):
        for fault, reason in [("crash", "crashed with signal 11"), ("hang", "timed out")]:
            self.faults("first-platform", f"{fault}:first-platform")
            self.assertEqual(
                len(json.loads(self.malibench("devices", "--json", "--timeout", "5"))), 2
            )
            self.assertIn(f"rusticl: the driver {reason}", self.errors)

    def test_a_driver_that_kills_the_loader_hides_no_other(self):
        (self.vendors / "bad.icd").write_text(str(stand_in.LIBRARY))
        shutil.copy(POCL, self.vendors)
        self.faults("crash:load")
        self.assertIn("copy/driver", self.measure("copy/driver", *BRIEF).rows)

    def test_ctrl_c_keeps_what_is_done_and_resume_does_the_rest(self):
        self.faults("hang:gather")
        process = self.start("--filter", THREE, "--out", "out.json", *BRIEF)
        wait_until(self.saved_cases)
        process.send_signal(signal.SIGINT)
        self.finish(process, 130)
        self.nothing_is_left_running()
        partial = Results(self.folder / "out.json")
        self.assertEqual((list(partial.rows), partial.own["complete"]), (["copy/driver"], False))

        self.faults("new-release")
        self.refused("run", "--resume", "out.json", saying="another driver")
        self.faults()
        self.refused("run", "--resume", "out.json", "--device", "1", saying="another device")
        self.refused(
            "run", "--resume", "out.json", "--size", "1MiB", saying="another setting for size"
        )
        self.malibench("run", "--resume", "out.json")
        whole = Results(self.folder / "out.json")
        self.assertEqual((len(whole.rows), whole.own["complete"]), (3, True))
        self.assertEqual(whole.rows["copy/driver"], partial.rows["copy/driver"])

    def edit_run(self, **changes):
        run = Results(self.folder / "out.json")
        for key, value in changes.items():
            (run.own if key in run.own else run.own["settings"])[key] = value
        write_tree(self.folder, {"edited.json": json.dumps(run.json)})

    def test_resume_tries_failed_cases_again_and_records_that_and_another_build(self):
        self.faults("crash:gather")
        before = self.measure(THREE, "--rounds", 2, *BRIEF, code=1)
        self.edit_run(commit="0ld")
        self.malibench("run", "--resume", "edited.json", code=1)
        self.faults()
        self.malibench("run", "--resume", "edited.json")
        self.assertIn("Trying gather/element/bytes:16 again", self.errors)
        after = Results(self.folder / "edited.json")
        self.assertEqual([len(row["round_times"]) for row in after.rows.values()], [2, 2, 2])
        self.assertEqual(after.rows["copy/driver"], before.rows["copy/driver"])
        self.assertRegex("\n".join(after.own["warnings"]), "(?s)by build 0ld.*again.*signal 11")

        (failure,) = before.missing.values()
        self.edit_run(not_measured=[failure | {"status": "wrong_result"}])
        self.malibench("run", "--resume", "edited.json", code=1)
        self.assertIn("gave a wrong result, which stands", self.errors)

    def test_resume_gets_past_the_failures_that_ended_the_run(self):
        self.faults("hang:map")
        self.measure("copy/width", "--timeout", "0.2", *BRIEF, code=1)
        self.malibench("run", "--resume", "out.json", code=1)
        self.assertEqual(len(Results(self.folder / "out.json").missing), 5)

    def test_settings_that_cannot_work_are_refused_from_a_flag_or_a_file(self):
        for flag in ("--benchmark_min_time", "--cool-down"):
            self.refused("run", f"{flag}=9", "--timeout", 5, saying=f"{flag} of 9 s does not fit")
        self.measure("copy/driver", *BRIEF)
        edits = {"timeout": -1, "cool_down": 1e9, "min_time": -2, "grid": [0, 4], "size": 0}
        for key, value in edits.items():
            self.edit_run(**{key: value})
            self.refused("run", "--resume", "edited.json", saying=f"its setting '{key}'")

    def test_a_pause_is_no_hang(self):
        self.measure("copy/driver", *BRIEF)
        product = f'#!/bin/sh\nexec {shlex.join(map(str, self.command))} "$@"'
        programs = {"ssh": "exec sh", "malibench-x86_64": product, "malibench-arm64": product}
        write_tree(self.folder, programs)
        self.env.update(
            MALIBENCH_SSH=f"sh {self.folder}/ssh",
            MALIBENCH_BOARD_BINARIES=str(self.folder),
            MALIBENCH_BOARD_FOLDER=str(self.folder / "board"),
        )
        case = ["--filter", "copy/driver", "--size", "64KiB", "--benchmark_min_time=1s"]
        # Side by side, to wait only once: all of a run, its worker alone, and all with an agent.
        paused, runs = [], []
        for name, board in [("all", []), ("worker", []), ("agent", ["--on", "board"])]:
            self.env["PAUSED"] = mark = f"{self.folder}/{name}"
            process = self.start(*case, *board, "--timeout", 6, "--out", f"{name}.json")
            next(line for line in process.stderr if line.startswith("["))
            time.sleep(0.2)
            for pid in map(int, processes_with(f"PAUSED={mark}")):
                if name != "worker" or pid != process.pid:
                    os.kill(pid, signal.SIGSTOP)
                    paused.append(pid)
            runs.append(process)
        time.sleep(6.5)
        for pid in paused:
            os.kill(pid, signal.SIGCONT)
        for process in runs:
            self.finish(process)

    def test_rounds_are_shuffled_by_the_recorded_seed_each_in_a_fresh_worker(self):
        self.env["STAND_IN_PROFILE"] = "g610"  # It prints a banner whenever it starts.
        results = self.measure("launch/interval", "--rounds", "6", *BRIEF)
        order = re.findall(r"round \d: (\S+)", self.errors)
        self.assertGreater(len({tuple(order[i : i + 4]) for i in range(0, 24, 4)}), 1)
        self.assertEqual(len(re.findall(r"round [2-6]: \S+\narm_release_ver", self.errors)), 5)
        self.assertIn("6 rounds should take about", self.errors)
        self.assertEqual({len(row["round_times"]) for row in results.rows.values()}, {6})
        self.measure(
            "launch/interval", "--rounds", "6", "--seed", results.own["settings"]["seed"], *BRIEF
        )
        self.assertEqual(re.findall(r"round \d: (\S+)", self.errors), order)

    def test_fifty_kills_never_spoil_the_file_or_lose_a_case(self):
        moments = random.Random(50)
        arguments = [
            "--filter",
            "launch/|transfer/|copy/driver",
            # These are unsupported whenever a busy host makes the event timer look wrong.
            "--exclude=interval",
            "--out",
            "out.json",
            "--rounds",
            "900",
            *BRIEF,
        ]
        kept = {}
        for _ in range(50):
            process = self.start(*arguments)
            # A case is announced only when all before it are finished.
            announced, wanted = 0, moments.randint(1, 8)
            while announced < wanted:
                line = process.stderr.readline()
                self.assertNotEqual(line, "")
                announced += line.startswith("[")
            time.sleep(moments.uniform(0, 0.02))
            process.kill()
            announced += len(re.findall(r"^\[", process.stderr.read(), re.MULTILINE))
            self.finish(process, -signal.SIGKILL)
            results = Results(self.folder / "out.json")
            self.assertEqual((results.own["complete"], results.missing), (False, {}))
            # One round that a busy host timed puts them all on its clock, which every round has.
            times = {
                name: row["round_host_times"] or [row["host_time"]]
                for name, row in results.rows.items()
            }
            for name, earlier in kept.items():
                self.assertEqual(times[name][: len(earlier)], earlier)
                self.assertEqual(len(results.rows[name]["round_times"]), len(times[name]))
            self.assertGreaterEqual(
                sum(map(len, times.values())), sum(map(len, kept.values())) + announced - 1
            )
            kept, arguments = times, ["--resume", "out.json"]
        self.nothing_is_left_running()
