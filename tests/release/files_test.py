"""Files that release 0.1 wrote open whole in every later build."""

import csv
import io
import json
import re

from product import BRIEF, RUNFILES, ProductTest, Results

RELEASE = RUNFILES / "tests/fixtures/release-0.1"
INTERRUPTED = RELEASE / "interrupted.json"
FILES = [
    RUNFILES / "tests/fixtures/format-1.json",
    *(RELEASE / f"{name}.json" for name in ("quick", "tune", "spatter", "rounds")),
    INTERRUPTED,
]
# The CSV columns that repeat a key of the file.
KEY_OF_COLUMN = {
    "time_ns": "real_time",
    "bytes": "bytes",
    "bytes_per_second": "bytes_per_second",
    "array_bytes": "size",
    "gpu_mhz": "gpu_mhz",
    "celsius": "celsius",
}


class OldFiles(ProductTest):
    def test_the_table_holds_every_row(self):
        for file in FILES:
            with self.subTest(file.name):
                stored = Results(file)
                table = list(csv.DictReader(io.StringIO(self.malibench("export", file))))
                self.assertCountEqual([line["case"] for line in table], stored.rows)
                for line in table:
                    row = stored.rows[line["case"]]
                    for column, key in KEY_OF_COLUMN.items():
                        self.assertEqual(float(line[column] or 0), row.get(key, 0), column)
                    shape = (
                        "{width}x{items}x{group}".format(**row["shape"]) if "shape" in row else ""
                    )
                    self.assertEqual(line["shape"], shape)
                    self.assertEqual(int(line["rounds"]), len(row["round_times"]))
                    self.assertEqual(json.loads(line["complete"]), stored.own["complete"])

    def test_each_is_shown_with_every_case_and_its_own_findings(self):
        for file in FILES:
            with self.subTest(file.name):
                stored = Results(file)
                words = self.malibench("show", file).split()
                for name in [*stored.rows, *stored.missing]:
                    self.assertIn(name, words)
                if not stored.own["settings"]["tune"]:
                    for finding in stored.own["findings"]:
                        self.assertIn(finding, " ".join(words))
                self.assertEqual("--resume" in self.errors, file == INTERRUPTED)

    def test_every_round_is_exported(self):
        for file in FILES:
            with self.subTest(file.name):
                exported = json.loads(self.malibench("export", file, "--format", "rounds"))
                times = {}
                for row in exported["benchmarks"]:
                    if row["run_type"] == "iteration":
                        times.setdefault(row["name"], []).append(row["real_time"])
                stored = {name: row["round_times"] for name, row in Results(file).rows.items()}
                self.assertEqual(times, stored)

    def test_each_compares_with_itself_in_every_case(self):
        for file in FILES:
            with self.subTest(file.name):
                report = json.loads(self.malibench("compare", file, file, "--format", "json"))
                self.assertEqual(
                    {case["name"]: case["ratio"] for case in report["cases"]},
                    dict.fromkeys(Results(file).rows, 1),
                )

    def test_the_page_holds_the_stored_findings_and_every_case_and_shape(self):
        for file in FILES:
            with self.subTest(file.name):
                stored = Results(file)
                self.malibench("report", file)
                page = (self.folder / "report.html").read_text()
                data = re.search(r'<script id="data"[^>]*>(.*?)</script>', page, re.DOTALL)
                (device,) = json.loads(data[1])["devices"]
                self.assertCountEqual(device["findings"], stored.own["findings"])
                self.assertEqual(
                    {case["name"]: case["time"][0] for case in device["cases"]},
                    {name: row["real_time"] for name, row in stored.rows.items()},
                )
                self.assertEqual(
                    {
                        one["name"]: sum(bool(cell) for row in one["rows"] for cell in row["cells"])
                        for one in device["maps"]
                    },
                    {
                        name: len(row["shapes"])
                        for name, row in stored.rows.items()
                        if row["shapes"]
                    },
                )
                self.assertEqual(bool(device["problems"]), file == INTERRUPTED)

    def test_an_interrupted_run_resumes_with_its_done_rows_intact(self):
        run = Results(INTERRUPTED)
        # A run resumes only where it began, so make this machine that place.
        here = self.measure("^copy/width:4$", *BRIEF)
        run.own.update(device=here.own["device"], driver=here.own["driver"])
        run.json["context"]["host_name"] = here.json["context"]["host_name"]
        (self.folder / "resumed.json").write_text(json.dumps(run.json))
        self.malibench("run", "--resume", "resumed.json")
        resumed = Results(self.folder / "resumed.json")
        self.assertTrue(resumed.own["complete"])
        self.assertIn("of malibench 0.1.0, and resumed by", " ".join(resumed.own["warnings"]))
        self.assertIn("transfer/read", resumed.rows.keys() - run.rows.keys())
        for name, row in run.rows.items():
            self.assertEqual({key: resumed.rows[name].get(key) for key in row}, row)
