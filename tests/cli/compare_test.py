"""Reading results: compare, export, and other people's dashboards."""

import csv
import io
import json
import random
import subprocess
import sys

import jsonschema
import numpy
from made_up import FORMAT_1, row, write_run
from product import BRIEF, RUNFILES, ProductTest, Results
from scipy import stats

HOSTILE = '=cmd|"x", </script><b>'


def steady(time, rounds=10):
    return [time * (1 + 0.0004 * ((7 * i) % 10)) for i in range(rounds)]


class Verdicts(ProductTest):
    def compare(self, old, new, *arguments, code=0, **new_run):
        files = (
            write_run(self.folder / "old.json", old),
            write_run(self.folder / "new.json", new, **new_run),
        )
        self.report = json.loads(
            self.malibench("compare", *files, "--format", "json", *arguments, code=code)
        )
        return {case["name"]: case.get("verdict") for case in self.report["cases"]}

    def test_each_verdict(self):
        wild = [100, 150, 80, 120, 95, 170, 60, 110, 130, 90]
        old = [row(name, steady(100)) for name in "abcfg"] + [row("d", wild)]
        new = [
            row("a", steady(108)),
            row("b", steady(90)),
            row("c", steady(102)),
            row("d", [t * 1.1 for t in wild]),
        ]
        new += [
            row("e", steady(100)),
            row("f", steady(200), bytes=16000),
            row("g", steady(150), throttled=True),
        ]
        self.assertEqual(
            self.compare(old, new, code=1),
            {"a": "slower", "b": "faster", "c": "same", "d": "inconclusive",
             "e": "not comparable", "f": "not comparable", "g": "inconclusive"},
        )  # fmt: skip
        self.assertEqual(self.compare(old, new, "--threshold", "10", "--gate")["a"], "same")

    def test_a_case_that_is_now_wrong_or_missing_is_a_regression(self):
        old = [row("a", steady(100)), row("b", steady(100))]
        wrong = [{"name": "a", "status": "wrong_result", "reason": "out[3]"}]
        self.assertEqual(
            self.compare(old, [], code=1, not_measured=wrong), {"a": "broken", "b": "broken"}
        )

    def test_a_case_that_is_steady_by_luck_is_judged_by_the_noise_of_its_run(self):
        def run(time, noise, timer="device"):
            others = [row(name, steady(100), noise=noise, timer=timer) for name in "bc"]
            return [row("a", steady(time)), *others]

        self.assertEqual(self.compare(run(100, 0.002), run(115, 0.1))["a"], "inconclusive")
        self.assertEqual(self.compare(run(100, 0.002), run(150, 0.1), code=1)["a"], "slower")
        on_host = run(100, 0.1, "host"), run(115, 0.1, "host")
        self.assertEqual(self.compare(*on_host, code=1)["a"], "slower")

    def test_jitter_within_rounds_does_not_hide_five_percent(self):
        old, new = ([row("a", steady(time), noise=0.018)] for time in (100, 105))
        self.assertEqual(self.compare(old, new, "--threshold", "3", code=1), {"a": "slower"})

    def test_a_gate_that_cannot_decide_names_the_cure(self):
        old = [row("a", steady(100))]
        for new, cure in (
            (row("a", [110]), "--rounds 10"),
            (row("a", steady(120), noise=0.15), "a change of 30.0%"),
            (row("a", steady(120), throttled=True), "--cool-down"),
            (row("a", steady(200), bytes=16000), "--size"),
        ):
            self.compare(old, [new], "--gate", code=2)
            self.assertIn(cure, " ".join(self.errors.split()))

    def test_a_lost_timer_hides_no_slowdown_and_a_few_cases_do_not_pass_for_the_rest(self):
        def run(time, timer):
            timed = [row(name, steady(time), host_time=time, timer=timer) for name in "ab"]
            return [*timed, row("launch", steady(5), timer="host")]

        self.assertEqual(self.compare(run(100, "device"), run(900, "host"), code=1)["a"], "slower")
        self.assertEqual(self.report["changes"][0]["what"], "timer of a")
        self.compare(run(100, "device"), run(101, "host"), "--gate", code=2)
        self.assertIn("lost its timer", " ".join(self.errors.split()))

    def test_a_label_does_not_make_a_cpu_pass_for_the_gpu(self):
        rows = [row("a", steady(100))]
        gpu = write_run(self.folder / "gpu.json", rows, label="xu4")
        cpu = write_run(self.folder / "cpu.json", rows, {"type": "cpu"}, label="xu4")
        self.malibench("compare", gpu, gpu, "--gate")
        self.malibench("compare", gpu, cpu, "--gate", code=2)

    def test_one_round_proves_only_a_gross_change(self):
        self.assertEqual(
            self.compare([row("a", [100])], [row("a", [200])], code=1), {"a": "slower"}
        )
        self.assertEqual(self.compare([row("a", [100])], [row("a", [110])]), {"a": "inconclusive"})
        self.assertIn("--rounds 10", self.report["cases"][0]["reason"])
        self.compare([row("a", [100])], [row("a", [110])], "--gate", code=2)

    def test_a_renamed_device_needs_a_label_and_its_new_driver_is_shown(self):
        rows = [row("a", steady(100))]
        renamed = {"device": {"name": "Renamed"}, "driver": {"platform": "P", "version": "2"}}
        self.compare(rows, rows, "--gate", code=2, **renamed)
        self.assertEqual(
            self.compare(rows, rows, "--gate", "--label", "x", **renamed), {"a": "same"}
        )
        self.assertEqual(
            [change["what"] for change in self.report["changes"]], ["device", "driver"]
        )

    def test_different_devices_are_compared_by_what_carries_over(self):
        def device(scale, best, other):
            shapes = [
                {"shape": {"width": best}, "time": scale},
                {"shape": {"width": other}, "time": 3 * scale},
            ]
            return [
                row("copy/best", [scale], shape={"width": best}, shapes=shapes),
                row("g", [4 * scale], baseline="copy/best"),
            ]

        self.compare(device(1, 4, 1), device(500, 1, 4), device={"name": "Board"})
        copy, gather = self.report["cases"]
        self.assertEqual((copy["speed"], copy["new"]["cost_of_other_shape"]), (1 / 500, 3))
        self.assertEqual((gather["new"]["share_of_copy"], gather["new"]["slowdown"]), (0.25, 4))

    def test_the_statistics_agree_with_scipy(self):
        source = random.Random(6)
        samples, expected = [], []
        for count, digits, method in [
            (10, 9, "exact"),
            (14, 9, "exact"),
            (40, 0, "asymptotic"),
            (7, 0, None),
        ] * 2:
            a, b = (
                [round(source.gauss(mean, 2), digits) for _ in range(count)] for mean in (100, 102)
            )
            samples.append((a, b))
            if method:
                expected.append(stats.mannwhitneyu(a, b, method=method).pvalue)
            else:  # With ties, only a permutation test is exact.
                statistic = lambda x, y: stats.rankdata([*x, *y])[: len(x)].sum()  # noqa: E731
                expected.append(
                    stats.permutation_test((a, b), statistic, n_resamples=numpy.inf).pvalue
                )
        sides = [[row(str(i), sample[side]) for i, sample in enumerate(samples)] for side in (0, 1)]
        self.compare(*sides, "--threshold", "50")
        for case in self.report["cases"]:
            own = expected[int(case["name"])]
            holm = max(
                min(1, p * (len(expected) - rank))
                for rank, p in enumerate(sorted(expected))
                if p <= own
            )
            self.assertAlmostEqual(case["p_value"] / holm, 1, 9)
            a, b = samples[int(case["name"])]
            self.assertAlmostEqual(
                case["ratio"], numpy.exp(numpy.median(numpy.log(numpy.divide.outer(b, a)))), 9
            )


class Files(ProductTest):
    def test_format_1_opens_whole_and_fits_the_schema(self):
        fixture = Results(FORMAT_1)
        jsonschema.validate(
            fixture.json, json.loads((RUNFILES / "docs/results.schema.json").read_text())
        )
        table = csv.DictReader(io.StringIO(self.malibench("export", FORMAT_1, "--format", "csv")))
        self.assertEqual(
            {line["case"]: float(line["time_ns"]) for line in table},
            {name: one["real_time"] for name, one in fixture.rows.items()},
        )

    def test_a_file_reads_the_same_however_it_was_saved_again(self):
        clean = self.malibench("export", FORMAT_1)
        text = json.dumps(Results(FORMAT_1).json, indent="\t", sort_keys=True, ensure_ascii=False)
        for encoding in ("utf-8-sig", "utf-16"):
            (self.folder / "saved.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
            self.assertEqual(self.malibench("export", "saved.json"), clean)

    def test_a_bad_file_is_refused_by_name_and_skipped_in_a_folder(self):
        good = write_run(self.folder / "runs/good.json", [row("a", [1])]).read_text()
        for text, cause in [
            ("", "empty"), (good[:500], "cut short"), ('{"benchmarks": []}', "not a malibench results file"),
            (good.replace('"format": 1', '"format": 2'), "Upgrade"), ("[" * 99, "nested deeper"),
            (good.replace('"round_times": [1]', '"round_times": [0]'), "above 0"),
            (good.replace('"bytes": 8000', '"bytes": "many"'), "'bytes'"),
        ]:  # fmt: skip
            (self.folder / "runs/bad.json").write_text(text)
            self.refused("compare", "runs/good.json", "runs/bad.json", saying=cause)
            self.assertIn("runs/bad.json", self.errors)
            self.assertEqual(len(self.malibench("export", "runs").splitlines()), 2)
            self.assertIn("skipped runs/bad.json", self.errors)
        for inputs in ("runs", "runs/good.json"):
            self.refused("report", inputs, "--out", "runs/good.json", saying="overwrite an input")

    def test_names_stay_text_and_an_incomplete_run_says_so(self):
        failed = [{"name": "b", "status": "failed", "reason": "x\ny"}]
        file = write_run(
            self.folder / "a.json",
            [row(HOSTILE, [1])],
            {"name": HOSTILE},
            complete=False,
            not_measured=failed,
        )
        first, second = csv.DictReader(io.StringIO(self.malibench("export", file)))
        self.assertEqual((first["case"], first["complete"]), ("'" + HOSTILE, "false"))
        self.assertEqual((second["time_ns"], second["remarks"]), ("", "x y"))
        markdown = self.malibench("compare", file, file, "--format", "markdown")
        self.assertIn('| =cmd\\|"x", &lt;/script&gt;&lt;b&gt; |', markdown)
        self.assertIn("incomplete", markdown)

    def test_google_benchmarks_compare_script_reads_results_and_rounds(self):
        def script(*files):
            program = RUNFILES / "external/benchmark/tools/compare.py"
            command = [sys.executable, "-B", program, "--no-color", "benchmarks", *files]
            return subprocess.check_output(command, cwd=self.folder, text=True)

        time = self.measure("^copy/width:4$", *BRIEF).rows["copy/width:4"]["real_time"]
        halved = write_run(self.folder / "halved.json", [row("copy/width:4", [time / 2])])
        self.assertRegex(script(halved, "out.json"), r"copy/width:4 +\+1\.0000 +\+1\.0000")
        for name, time in [("old", 100), ("new", 150)]:
            file = write_run(self.folder / f"{name}.json", [row("copy/best", steady(time))])
            self.malibench("export", file, "--format", "rounds", "--out", f"{name}-rounds.json")
        self.assertRegex(
            script("old-rounds.json", "new-rounds.json"), r"copy/best_pvalue +0\.0002 .*10 vs 10"
        )
