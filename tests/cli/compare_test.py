"""Reading results: compare, export, and other people's dashboards."""

import csv
import io
import json
import math
import random
import statistics
import subprocess
import sys
from xml.etree import ElementTree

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
        self.assertEqual(self.compare(old, new, "--threshold", "10")["a"], "same")

    def test_a_known_failure_passes_the_gate_but_no_other_fault_of_a_listed_case(self):
        (self.folder / "known").write_text("b\n")
        flags = ["--gate", "--expect", "known"]
        good = [row("a", steady(100)), row("b", steady(100))]
        wrong = [{"name": "b", "status": "wrong_result", "reason": "out[3]"}]
        verdicts = self.compare(good, good[:1], *flags, not_measured=wrong)
        self.assertEqual(verdicts, {"a": "same", "b": "known failure"})
        mended = self.malibench("compare", "new.json", "old.json", *flags)
        self.assertIn("b passes again", mended)
        self.assertEqual(self.compare(good, good[:1], *flags, code=1)["b"], "broken")
        slower = [good[0], row("b", steady(150))]
        self.assertEqual(self.compare(good, slower, *flags, code=1)["b"], "slower")
        self.compare(good[1:], [], *flags, not_measured=wrong, code=2)

    def test_a_list_of_known_failures_is_read_as_people_save_it(self):
        good = [row("a", steady(100)), row("copy/best/rev:2", steady(100)), row("é", steady(9))]
        wrong = [{"name": one["name"], "status": "failed", "reason": "-5"} for one in good[1:]]
        text = "copy/best \t\n\n# Since r17\n  é\u00a0# bug 12"
        for encoding in ("utf-8", "utf-8-sig"):
            for ending in ("\n", "\r\n", "\r"):
                saved = text.replace("\n", ending).encode(encoding)
                (self.folder / "known").write_bytes(saved)
                self.compare(good, good[:1], "--gate", "--expect", "known", not_measured=wrong)
                self.assertEqual(self.errors, "")
        command = ["compare", "old.json", "new.json", "--expect"]
        (self.folder / "known").write_text("é\ncopy/bset\n")
        self.malibench(*command, "known", code=1)
        self.assertIn("known, line 2: no case is named 'copy/bset'", self.errors)
        self.assertIn("Did you mean 'copy/best'?", self.errors)
        (self.folder / "known").write_bytes(text.encode("utf-16"))
        self.refused(*command, "known", saying="known is not UTF-8 text. If it is UTF-16")
        self.refused(*command, "old.json", saying="looks like JSON")
        self.refused(*command, "absent", saying="absent")

    def test_a_case_that_the_new_run_excludes_is_not_broken(self):
        good = [row("a", steady(100)), row("b", steady(100))]
        verdicts = self.compare(good, good[:1], "--gate", inquiry={"excluded": ["b"]})
        self.assertEqual(verdicts, {"a": "same", "b": "excluded"})

    def test_a_variable_that_differs_is_among_the_changes(self):
        good = [row("a", steady(100))]
        self.compare(good, good, settings={"rounds": 10, "environment": {"DEBUG": "1"}})
        self.assertIn({"what": "env DEBUG", "old": "not set", "new": "1"}, self.report["changes"])

    def test_junit_is_valid_whatever_a_driver_says_and_agrees_with_the_verdicts(self):
        def results(*command, code=0):
            (suite,) = ElementTree.fromstring(
                self.malibench(*command, "--format", "junit", code=code)
            )
            tags = {"failures": "failure", "errors": "error", "skipped": "skipped"}
            for key, tag in tags.items():
                self.assertEqual(int(suite.get(key)), len(suite.findall(f"testcase/{tag}")))
            self.assertIn("]]><&\"'", suite.find("testcase/failure").get("message"))
            return {
                test.get("name"): "".join(one.tag for one in test if one.tag in tags.values())
                for test in suite.iter("testcase")
            }

        said = "]]><&\"' \x00\x1b\x85\uffff\n" + HOSTILE
        statuses = {"c": "wrong_result", "d": "failed", said: "unsupported"}
        missing = [{"name": name, "status": statuses[name], "reason": said} for name in statuses]
        old = [row(name, steady(100)) for name in "abc"]
        new = [old[0], row("b", steady(150))]
        write_run(self.folder / "old.json", old, label=said)
        write_run(self.folder / "new.json", new, not_measured=missing, label=said, complete=False)
        self.assertEqual(
            list(results("export", "new.json").values()),
            ["", "", "failure", "error", "skipped", "error"],
        )
        judged = results("compare", "old.json", "new.json", "--gate", code=1)
        self.assertEqual([judged[name] for name in [*"abcd", "gate"]], ["", *["failure"] * 4])
        undecided = self.malibench(
            "compare", "new.json", "new.json", "--gate", "--format=junit", code=2
        )
        self.assertEqual(
            ElementTree.fromstring(undecided).find(".//error").get("type"), "undecided"
        )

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


class Gate(ProductTest):
    """A real H200 run, drawn out to ten rounds with each case's own noise, and then edited."""

    def setUp(self):
        super().setUp()
        self.random = random.Random(12)
        self.old, self.new = self.ten_rounds(), self.ten_rounds()

    def ten_rounds(self):
        run = Results(RUNFILES / "tests/fixtures/h200-0.1.json")
        run.own["settings"]["rounds"] = 10
        for case in run.rows.values():
            case["round_times"] *= 10
            self.scale(case, self.jitter(case["noise"] / 2))
        return run

    def jitter(self, spread):
        """Ten factors around 1 in a random order, whose interquartile range is `spread`."""
        normal = statistics.NormalDist(0, spread / 1.349 + 1e-4)
        factors = [math.exp(normal.inv_cdf((i + 0.5) / 10)) for i in range(10)]
        return self.random.sample(factors, 10)

    @staticmethod
    def scale(case, factors, **more):
        times = [time * factor for time, factor in zip(case["round_times"], factors, strict=True)]
        middle = statistics.median(times)
        case.update(round_times=times, real_time=middle, cpu_time=middle, **more)

    @staticmethod
    def drop(run, names, status=None):
        run.json["benchmarks"] = [row for row in run.json["benchmarks"] if row["name"] not in names]
        if status:
            run.own["not_measured"] += [{"name": n, "status": status, "reason": "x"} for n in names]

    def gate(self, code, saying=""):
        """Returns the cases by name."""
        for name, run in (("old.json", self.old), ("new.json", self.new)):
            (self.folder / name).write_text(json.dumps(run.json))
        command = "compare", "old.json", "new.json", "--gate"
        self.text = " ".join(self.malibench(*command, code=code).split())
        self.assertEqual("No regression" in self.text, code == 0)
        self.assertIn(saying, self.text)
        self.report = json.loads(self.malibench(*command, "--format", "json", code=code))
        self.assertEqual(self.report["gate"], ["passed", "regression", "undecided"][code])
        return {case["name"]: case for case in self.report["cases"]}

    def assert_only_regression(self, name, verdict):
        cases = self.gate(1)
        found = {n: c["verdict"] for n, c in cases.items() if c["verdict"] in ("slower", "broken")}
        self.assertEqual(found, {name: verdict})

    def test_an_unchanged_run_passes(self):
        self.gate(0)
        self.assertEqual(self.report["changes"], [])

    def test_most_cases_three_times_slower_and_throttled(self):
        for case in list(self.new.rows.values())[:53]:
            self.scale(case, [3] * 10, throttled=True)
        self.gate(2, "53 of 60 cases")

    def test_one_case_slower_and_throttled(self):
        self.scale(self.new.rows["copy/best"], [1.2] * 10, throttled=True)
        self.gate(2, "--cool-down")

    def test_a_throttled_baseline_shows_nothing(self):
        for case in list(self.old.rows.values())[:53]:
            self.scale(case, [3] * 10, throttled=True)
        self.gate(2, "Make a new baseline")

    def test_an_incomplete_run(self):
        self.new.own["complete"] = False
        self.gate(2, "The new run is incomplete")
        self.drop(self.new, list(self.new.rows)[7:])
        self.gate(2, "The new run is incomplete")
        self.assertIn("Undecided", self.malibench("compare", "old.json", "new.json"))
        self.scale(self.new.rows["copy/best"], [2] * 10)
        self.assert_only_regression("copy/best", "slower")

    def test_a_baseline_cut_short_after_one_case(self):
        self.drop(self.old, list(self.old.rows)[1:])
        self.gate(2, "59 of 60 cases")
        self.old.own["complete"] = False
        self.gate(2, "The old run is incomplete")

    def test_a_regression_does_not_hide_behind_its_own_jitter(self):
        for name in ("copy/best", "domain/kernel/area:column", "transfer/write"):
            for edit, factors, more in (
                ("2x or 5x", [2, 5] * 5, {}),
                ("55% within rounds", [2] * 10, {"noise": 0.55}),
                ("55% between rounds too", [2 * x for x in self.jitter(0.55)], {"noise": 0.55}),
            ):
                with self.subTest(name=name, edit=edit):
                    self.new = self.ten_rounds()
                    self.scale(self.new.rows[name], factors, **more)
                    self.assert_only_regression(name, "slower")

    def test_nor_behind_jitter_that_the_case_always_had(self):
        for run, factor in ((self.old, 1), (self.new, 2)):
            self.scale(run.rows["copy/best"], [factor] * 10, noise=0.55)
        self.assert_only_regression("copy/best", "slower")

    def test_a_new_case_that_is_wrong(self):
        self.drop(self.new, ["copy/novel"], "wrong_result")
        self.assert_only_regression("copy/novel", "broken")

    def test_a_case_that_was_unsupported_and_is_now_wrong(self):
        self.drop(self.old, ["launch/printf"], "unsupported")
        self.drop(self.new, ["launch/printf"], "wrong_result")
        self.assert_only_regression("launch/printf", "broken")

    def test_cases_that_the_device_never_could_run_do_not_count(self):
        for run in (self.old, self.new):
            self.drop(run, list(run.rows)[10:], "unsupported")
        self.gate(0)
        for run in (self.old, self.new):
            self.drop(run, list(run.rows)[:10], "unsupported")
        self.gate(2, "Neither run measured a case")

    def make_noisy(self, names):
        for name in names:
            for run in (self.old, self.new):
                self.scale(run.rows[name], self.jitter(0.55), noise=0.55)

    def test_a_few_noisy_cases_with_no_sign_of_a_slowdown_pass_and_are_named(self):
        noisy = list(self.old.rows)[::12]
        self.make_noisy(noisy)
        cases = self.gate(0, "A slowdown is not ruled out in")
        self.assertEqual({cases[name]["verdict"] for name in noisy}, {"inconclusive"})

    def test_no_regression_is_not_printed_over_mostly_undecided_cases(self):
        self.make_noisy(list(self.old.rows)[:31])
        self.gate(2, "A slowdown is not ruled out in")
        without_gate = self.malibench("compare", "old.json", "new.json")
        self.assertIn("Undecided", without_gate)
        self.assertNotIn("No regression", without_gate)

    def test_nor_over_cases_that_only_seem_faster(self):
        for name in list(self.old.rows)[:31]:
            self.scale(self.old.rows[name], self.jitter(0.1))
            self.scale(self.new.rows[name], [0.9 * x for x in self.jitter(0.1)])
        self.gate(2, "There is no verdict in")

    def test_a_run_that_was_disturbed_half_way_is_no_regression(self):
        self.scale(self.new.rows["copy/best"], [1.01] * 5 + [1.4] * 5)
        self.assertEqual(self.gate(0)["copy/best"]["verdict"], "inconclusive")

    def test_what_changed_has_the_version_and_the_context(self):
        self.old.own.update(version="0.1.0", commit="aaa")
        self.new.own.update(version="0.2.0", commit="aaa")
        self.old.json["context"].update(commit="1a2b")
        self.new.json["context"].update(commit="3c4d", branch=HOSTILE, load_avg=[9, 9, 9])
        self.gate(0, "context commit 1a2b 3c4d")
        self.assertEqual(
            [(change["what"], change["old"], change["new"]) for change in self.report["changes"]],
            [("malibench", "0.1.0 aaa", "0.2.0 aaa"), ("context branch", "not set", HOSTILE),
             ("context commit", "1a2b", "3c4d")],
        )  # fmt: skip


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
        (self.folder / "saved.json").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(self.malibench("export", "saved.json"), clean)
        (self.folder / "saved.json").write_bytes(text.encode("utf-16"))
        self.refused("export", "saved.json", saying="If it is UTF-16, save it as UTF-8")
        self.refused("export", FORMAT_1, "--out", "saved.json", saying="overwrite a results file")

    def test_a_question_of_an_unknown_kind_is_left_out_and_not_taken_for_a_ratio(self):
        sides = {"subject": [{"words": "A", "name": "a"}], "against": [{"words": "B", "name": "b"}]}
        questions = [
            {"asks": "Is it later?", "kind": "of-a-later-release", **sides},
            {"asks": "How long?", "kind": "figure", "says": "A takes {subject.time}.", **sides},
        ]
        rows = [row("a", [1]), row("b", [2])]
        file = write_run(self.folder / "later.json", rows, inquiry={"questions": questions})
        shown = self.malibench("show", file)
        self.assertIn("A takes 1.00 ns", shown)
        self.assertNotIn("Is it later?", shown)
        self.assertIn("left out 1 of its questions", self.errors)
        self.assertIn("of-a-later-release", self.errors)

    def test_a_bad_file_is_refused_by_name_and_skipped_in_a_folder(self):
        good = write_run(self.folder / "runs/good.json", [row("a", [1])]).read_text()
        for text, cause in [
            ("", "empty"), (good[:500], "cut short"), ('{"benchmarks": []}', "not a malibench results file"),
            (good.replace('"format": 1', '"format": 2'), "Upgrade"), ("[" * 99, "nested deeper"),
            (good.replace('"round_times": [1]', '"round_times": [0]'), "above 0"),
            (good.replace('"format": 1', '"format": 1, "inquiry": {"charts": ' + str([{}] * 5001) + "}"), "5000 questions"),
            (good + good, "expected end of input"), (good.replace('"name": "a"', '"name": "' + "a" * 5000 + '"'), "4096 bytes"),
            (good.replace('"bytes": 8000', '"bytes": "many"'), "'bytes'"),
        ]:  # fmt: skip
            (self.folder / "runs/bad.json").write_text(text)
            self.refused("compare", "runs/good.json", "runs/bad.json", saying=cause)
            self.assertIn("runs/bad.json", self.errors)
            self.assertEqual(len(self.malibench("export", "runs").splitlines()), 2)
            self.assertIn("skipped runs/bad.json", self.errors)
        for inputs in ("runs", "runs/good.json"):
            self.refused("report", inputs, "--out", "runs/good.json", saying="overwrite an input")

    def test_no_output_replaces_results_or_what_was_written_by_hand(self):
        good = write_run(self.folder / "b.json", [row("a", [1])]).read_text()
        for name, text in [
            ("a.json", good),
            ("cut.json", good[:-9]),
            ("suite.json", '[{"pattern": "1"}]'),
            ("k.toml", "name = 'k'"),
        ]:
            (self.folder / name).write_text(text)
            for command in ("report", "export"):
                self.refused(command, "--out", name, "b.json", saying="would overwrite")
            self.assertEqual((self.folder / name).read_text(), text)
        for _ in range(2):
            self.malibench("export", "b.json", "--format", "rounds", "--out", "rounds.json")

    def test_a_stream_is_written_in_place(self):
        table = self.malibench("export", FORMAT_1)
        self.assertEqual(self.malibench("export", FORMAT_1, "--out", "/dev/stdout"), table)
        self.assertEqual(self.malibench("export", FORMAT_1, "--out", "/dev/null"), "")
        log = self.folder / "log"
        log.write_text("before\n")
        with log.open("a") as file:
            self.finish(self.start("export", FORMAT_1, "--out", "/dev/stdout", stdout=file))
            number = file.fileno()
            self.finish(
                self.start("export", FORMAT_1, f"--out=/dev/fd/{number}", pass_fds=[number])
            )
        self.assertEqual(log.read_text(), "before\n" + 2 * table)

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

    def test_exported_rounds_are_all_by_one_clock(self):
        files = [
            write_run(self.folder / f"{timer}.json", [row("a", times, timer=timer)])
            for timer, times in (("device", [1, 2]), ("host", [30, 40]))
        ]
        exported = json.loads(self.malibench("export", *files, "--format", "rounds"))
        rounds = [one for one in exported["benchmarks"] if one["run_type"] == "iteration"]
        self.assertEqual([one["real_time"] for one in rounds], [1, 2])
        self.assertIn("another timer", " ".join(self.errors.split()))

    def test_google_benchmarks_compare_script_reads_results_and_rounds(self):
        def script(*files, flags=()):
            program = RUNFILES / "external/benchmark/tools/compare.py"
            command = [sys.executable, "-B", program, "--no-color", *flags, "benchmarks", *files]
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
        aggregates = script("old-rounds.json", "new-rounds.json", flags=["-a"])
        for statistic in ("mean", "median", "stddev"):
            self.assertRegex(aggregates, rf"copy/best_{statistic} +\+0\.5000 +\+0\.5000")
        rows = json.loads((self.folder / "new-rounds.json").read_text())["benchmarks"]
        times = steady(150)
        mean, deviation = statistics.mean(times), statistics.stdev(times)
        numpy.testing.assert_allclose(
            [one["real_time"] for one in rows if one["run_type"] == "aggregate"],
            [mean, statistics.median(times), deviation, deviation / mean],
        )
