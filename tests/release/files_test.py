"""Files that a release wrote open whole in every later build."""

import csv
import io
import json
import re

from page_data import page_data, sentences
from product import Results
from releases import FIXTURES, V0_1, V0_2, ReleaseTest

INTERRUPTED = [V0_1 / "interrupted.json", V0_2 / "interrupted.json"]
FILES = [
    FIXTURES / "format-1.json",
    *(V0_1 / f"{name}.json" for name in ("quick", "tune", "spatter", "rounds")),
    *(V0_2 / f"{name}.json" for name in ("quick", "portrait", "tune", "soak", "energy")),
    *INTERRUPTED,
]
# The CSV columns that repeat a key of the file.
KEY_OF_COLUMN = {
    "time_ns": "real_time",
    "bytes": "bytes",
    "bytes_per_second": "bytes_per_second",
    "array_bytes": "size",
    "gpu_mhz": "gpu_mhz",
    "celsius": "celsius",
    "flops_per_second": "flops_per_second",
}
# Each example of release 0.2: small sizes, the case that they make, and what checks it.
EXAMPLES = {
    "blur": (["W=64", "H=8"], "user/blur/W:64/H:8", "reference"),
    "divergence": (["W=64", "H=24"], "user/divergence/W:64/H:24", "expected"),
    "matmul": (["N=32"], "user/matmul/N:32", "reference"),
    "smooth": (["N=256"], "user/smooth/N:256", "expected"),
}


def label(file):
    return str(file.relative_to(FIXTURES))


def chosen_rows(stored):
    """Without the cases that ran only to place a user's kernel on the roofline."""
    limits = stored.own.get("inquiry", {}).get("limits", [])
    return {name: row for name, row in stored.rows.items() if name not in limits}


def tried(row):
    """The number of shapes or configurations that have a time."""
    return len(row.get("shapes", [])) + sum("time" in one for one in row.get("trials", []))


def shape_text(row):
    if "shape" in row:
        return "{width}x{items}x{group}".format(**row["shape"])
    return " ".join(f"{name}={value}" for name, value in row.get("config", {}).items())


def in_todays_words(finding):
    """Release 0.2 gave an interval as a sentence of its own, even after one that had no ratio."""
    interval = "." if "nothing that was tried" in finding else r" (likely \1 to \2)."
    return re.sub(r"\. The true ratio is between (\S+) and (\S+×)\.", interval, finding)


class OldFiles(ReleaseTest):
    def shown(self, file):
        return " ".join(self.malibench("show", file, "--every-case").split())

    def device_on_page(self, file):
        self.malibench("report", file)
        (device,) = page_data(self.folder / "report.html")["devices"]
        return device

    def assert_holds(self, present, stored):
        self.assertEqual({key: present.get(key) for key in stored}, stored)

    def test_the_table_holds_every_row(self):
        for file in FILES:
            with self.subTest(label(file)):
                stored = Results(file)
                table = list(csv.DictReader(io.StringIO(self.malibench("export", file))))
                self.assertCountEqual(
                    [line["case"] for line in table], [*stored.rows, *stored.missing]
                )
                for line in table:
                    if missing := stored.missing.get(line["case"]):
                        self.assertEqual((line["status"], line["time_ns"]), (missing["status"], ""))
                        continue
                    row = stored.rows[line["case"]]
                    for column, key in KEY_OF_COLUMN.items():
                        self.assertEqual(float(line[column] or 0), row.get(key, 0), column)
                    self.assertCountEqual(line["shape"].split(), shape_text(row).split())
                    self.assertEqual(int(line["rounds"]), len(row["round_times"]))
                    self.assertEqual(json.loads(line["complete"]), stored.own["complete"])

    def test_each_is_shown_with_every_case_and_its_own_findings(self):
        for file in FILES:
            with self.subTest(label(file)):
                stored = Results(file)
                words = self.shown(file).split()
                for name in [*chosen_rows(stored), *stored.missing]:
                    self.assertIn(name, words)
                if not stored.own["settings"]["tune"]:
                    for finding in stored.own["findings"]:
                        self.assertIn(in_todays_words(finding), " ".join(words))
                self.assertEqual("--resume" in self.errors, file in INTERRUPTED)

    def test_release_0_1_gains_no_finding_on_divergence_that_it_withheld(self):
        run = Results(V0_1 / "quick.json")
        run.own["findings"] = [one for one in run.own["findings"] if "branch" not in one]
        uniform = run.rows["branch/uniform"]["real_time"]
        for name, row in run.rows.items():
            if name.startswith(("branch/two-way", "branch/uniform")):
                time = uniform * (2 if name.endswith("run:2") else 1)
                row.update(real_time=time, round_times=[time], noise=0.001)
        (self.folder / "withheld.json").write_text(json.dumps(run.json))
        self.assertNotIn("Divergence is free", self.shown("withheld.json"))

    def test_every_round_is_exported(self):
        for file in FILES:
            with self.subTest(label(file)):
                exported = json.loads(self.malibench("export", file, "--format", "rounds"))
                times = {}
                for row in exported["benchmarks"]:
                    if row["run_type"] == "iteration":
                        times.setdefault(row["name"], []).append(row["real_time"])
                stored = {name: row["round_times"] for name, row in Results(file).rows.items()}
                self.assertEqual(times, stored)

    def test_each_compares_with_itself_in_every_case(self):
        for file in FILES:
            with self.subTest(label(file)):
                stored = Results(file)
                report = json.loads(self.malibench("compare", file, file, "--format", "json"))
                self.assertEqual(
                    {case["name"]: case["ratio"] for case in report["cases"]},
                    dict.fromkeys(chosen_rows(stored), 1) | dict.fromkeys(stored.missing),
                )

    def test_the_page_holds_the_stored_findings_and_every_case_and_shape(self):
        for file in FILES:
            with self.subTest(label(file)):
                stored = Results(file)
                device = self.device_on_page(file)
                said, shown = [line["text"] for line in sentences(device)], self.shown(file)
                for text in said:
                    self.assertIn(" ".join(text.split()), shown)
                if stored.own["settings"]["tune"]:
                    self.assertEqual(
                        [
                            part["heading"].split()[2]
                            for part in device["findings"]
                            if not part["part"]
                        ],
                        [name for name, row in chosen_rows(stored).items() if tried(row)],
                    )
                else:
                    self.assertEqual(
                        [said.count(in_todays_words(one)) for one in stored.own["findings"]],
                        [1] * len(stored.own["findings"]),
                    )
                self.assertEqual(
                    {case["name"]: case.get("time", [None])[0] for case in device["cases"]},
                    {name: row["real_time"] for name, row in stored.rows.items()}
                    | dict.fromkeys(stored.missing),
                )
                self.assertEqual(
                    {
                        one["name"]: sum(bool(cell) for row in one["rows"] for cell in row["cells"])
                        for one in device["maps"]
                    },
                    {name: tried(row) for name, row in stored.rows.items() if tried(row)},
                )
                problems = " ".join(line["text"] for line in device["problems"])
                self.assertEqual("incomplete" in problems, file in INTERRUPTED)
                self.assertEqual("WRONG" in problems, file == V0_2 / "tune.json")

    def test_a_portrait_keeps_its_figures(self):
        file = V0_2 / "portrait.json"
        shown, page = self.shown(file), json.dumps(self.device_on_page(file)["portrait"])
        for figure in ["up to 48 KiB, 1.50 ns a load", "a miss brings in 64 bytes", "211 Gop/s"]:
            self.assertIn(figure, shown)
            self.assertIn(figure, page)

    def test_a_tuning_keeps_its_trials_and_the_wrong_one_has_no_time(self):
        file = V0_2 / "tune.json"
        trials = Results(file).rows["user/scale"]["trials"]
        self.assertIn(f"ITEMS=3: {trials[2]['reason']}", self.shown(file))
        exported = json.loads(self.malibench("export", file, "--format", "t4"))["results"]
        for trial, result in zip(trials, exported, strict=True):
            self.assertEqual(result["configuration"], trial["config"])
            self.assertEqual(result["correctness"], trial["status"] == "measured")
            times = [one["value"] for one in result["measurements"] if one["name"] == "time"]
            self.assertEqual(times, [trial["time"] / 1e6] if "time" in trial else [])

    def test_a_soak_keeps_its_answers_and_every_point(self):
        file = V0_2 / "soak.json"
        shown = self.shown(file)
        drawn = {soak["name"]: soak for soak in self.device_on_page(file)["soaks"]}
        for soak in Results(file).own["soak"]:
            self.assertIn(soak["text"], shown)
            self.assertIn(soak["text"], drawn[soak["name"]]["text"])
            seconds = [point["seconds"] for point in soak["series"]]
            self.assertEqual(drawn.pop(soak["name"])["seconds"], seconds)
        self.assertEqual(drawn, {})

    def test_energy_and_a_sustained_share_reach_the_comparison_of_devices(self):
        files = [V0_2 / "energy.json", V0_2 / "soak.json", FIXTURES / "format-1.json"]
        table = json.loads(self.malibench("compare", *files, "--format", "json"))
        values = {row["key"]: [cell["value"] for cell in row["cells"]] for row in table["rows"]}
        peak = Results(files[0]).rows["compute/mad/type:float"]
        self.assertIn(peak["flops"] / peak["joules"], values["energy_float"])
        self.assertIn(
            Results(files[1]).own["soak"][1]["sustained_share"], values["sustained_float"]
        )
        self.assertRegex(self.shown(files[0]), r"compute/mad/type:float 2.50 2.50 [\d.]+ mJ")

    def test_an_interrupted_run_resumes_with_its_done_rows_intact(self):
        run = Results(V0_1 / "interrupted.json")
        resumed = self.resume(V0_1 / "interrupted.json")
        self.assertTrue(resumed.own["complete"])
        self.assertIn("of malibench 0.1.0, and resumed by", " ".join(resumed.own["warnings"]))
        self.assertIn("transfer/read", resumed.rows.keys() - run.rows.keys())
        for name, row in run.rows.items():
            self.assert_holds(resumed.rows[name], row)

    def test_an_interrupted_tuning_resumes_with_its_done_trials_kept(self):
        file, name = V0_2 / "interrupted.json", "user/smooth/N:16384"
        done = Results(file).rows[name]["trials"]
        manifest = ["--manifest", V0_2 / "examples/smooth.toml", "--set", "N=16384"]
        resumed = self.resume(file, *manifest, "--filter", "^user/", "--budget", len(done) + 1)
        self.assertTrue(resumed.own["complete"])
        trials = resumed.rows[name]["trials"]
        self.assertEqual([trial["status"] for trial in trials], ["measured"] * (len(done) + 1))
        # The final times the best of them again, so only their places stay.
        self.assertEqual([one["config"] for one in trials[:-1]], [one["config"] for one in done])
        ran = re.findall(rf"\] {name} (.*)", self.errors)
        self.assertEqual([sorted(one.split()) for one in ran], [shape_text(trials[-1]).split()])

    def test_the_examples_still_run(self):
        self.assertCountEqual(EXAMPLES, [file.stem for file in V0_2.glob("examples/*.toml")])
        for example, (sizes, name, check) in EXAMPLES.items():
            with self.subTest(example):
                sets = [f"--set={size}" for size in sizes]
                row = self.own(
                    "run", "--filter=^user/", *sets, manifest=V0_2 / f"examples/{example}.toml"
                )
                self.assert_holds(row, {"name": name, "check": check})
                self.assertGreater(row["real_time"], 0)
