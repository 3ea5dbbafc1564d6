"""The table of many devices, from invented runs and from real ones of release 0.1."""

import json

from made_up import row, write_run
from product import RUNFILES, ProductTest, Results


def mention(name):
    return [{"name": name, "words": name}]


INQUIRY = {
    "yardstick": "x/copy",
    "charts": [],
    "questions": [
        {"asks": "A", "subject": mention("x/scatter"), "against": mention("x/copy"),
         "headline": "scatter", "timed_apart": True},
        {"asks": "B", "subject": mention("x/launch"), "kind": "figure", "headline": "launch"},
    ],
    "traits": [
        {"kind": "peak", "of": "float",
         "points": [{"name": "x/float", "at": 0}, {"name": "x/float1", "at": 1}]},
        {"kind": "peak", "of": "half", "points": [{"name": "x/half", "at": 0}]},
        {"kind": "far-latency", "points": [{"name": "x/load", "at": 0}]},
    ],
}  # fmt: skip


def copy(time=1000, **more):
    return row("x/copy", [time], **{"size": 2**20, **more})


class DeviceTable(ProductTest):
    def write(self, label, day, rows, **own):
        date = f"2026-01-{day:02}T00:00:00+00:00"
        path = self.folder / f"runs/{label[0]}-{31 - day}.json"  # The newest is read first.
        return write_run(path, rows, date=date, label=label, inquiry=INQUIRY, **own)

    def table(self, *paths):
        self.json = json.loads(self.malibench("compare", *paths or ["runs"], "--format", "json"))
        return {one["key"]: one["cells"] for one in self.json["rows"]}

    def test_a_quick_run_a_soak_and_an_energy_run_make_one_column(self):
        quick = [
            copy(4000),
            row("x/scatter", [12000]),
            row("x/float", [1000], flops=50000),
            row("x/load", [1000], accesses=4),
            row("x/launch", [70000]),
        ]
        no_half = [{"name": "x/half", "status": "unsupported", "reason": ""}]
        self.write("a", 1, quick, not_measured=no_half)
        energy = {"rail": "the GPU", "watts": 2, "idle_watts": 1, "joules": 2e-6}
        self.write("a", 2, [copy(energy=energy)])
        soak = {
            "name": "x/copy",
            "series": [{"seconds": 300, "span": 600, "time": 1}],
            "sustained_share": 0.61,
        }
        self.write("a", 3, [copy(9000)], soak=[soak], settings={"rounds": 1, "soak_seconds": 600})
        self.write("b", 1, [row("x/float1", [1000], flops=10000)])
        table = self.table()
        self.assertEqual(
            [(d["title"], d["runs"]) for d in self.json["devices"]], [("a", 3), ("b", 1)]
        )
        self.assertEqual(
            {key: round(cells[0]["value"], 2) for key, cells in table.items() if cells[0]["value"]},
            {"bandwidth": 8e9, "float": 5e10, "latency": 250, "scatter": 3, "launch": 70000,
             "sustained_bandwidth": 0.61, "energy_bandwidth": 4e9},
        )  # fmt: skip
        self.assertRegex(table["sustained_bandwidth"][0]["remarks"][0], "^after 10 m")
        self.assertIn("its end was not checked", table["sustained_bandwidth"][0]["remarks"])
        self.assertEqual(table["half"][0]["status"], "unsupported")
        self.assertEqual(table["energy_bandwidth"][0]["remarks"], ["the GPU"])
        self.assertEqual({cells[1]["status"] for cells in table.values()}, {"missing"})

    def test_no_doubtful_figure_is_a_bare_number(self):
        self.write("a", 1, [copy(throttled=True), row("x/scatter", [3000])])
        self.write("b", 1, [copy(size=2**22), row("x/launch", [5000])])
        driver = {"platform": "p", "version": "2", "opencl_version": "3"}
        self.write("b", 2, [row("x/float", [1000], flops=1, noise=0.2)], driver=driver)
        self.write("c", 1, [copy()])
        wrong = [{"name": "x/copy", "status": "wrong_result", "reason": "out[3]"}]
        self.write("c", 2, [], not_measured=wrong)
        table = self.table()
        self.assertEqual(
            [cell["remarks"] for cell in table["bandwidth"]],
            [["throttled", "at 1 MiB"], ["an earlier driver", "at 4 MiB"], []],
        )
        self.assertRegex(table["float"][1]["remarks"][0], r"varies by 20")
        self.assertEqual(
            (table["scatter"][0]["status"], table["scatter"][0]["value"]), ("undecided", None)
        )
        text = self.malibench("compare", "runs")
        self.assertRegex(text, r"Bandwidth +8.00 GB/s \[1\] +8.00 GB/s \[2\] +wrong result")
        self.assertIn("[1] throttled, at 1 MiB", text)

    def test_a_run_fills_only_the_cells_that_it_tried(self):
        wrong = [{"name": "x/scatter", "status": "wrong_result", "reason": "out[3]"}]
        self.write("a", 1, [], not_measured=wrong)
        self.write("b", 1, [copy()], settings={"rounds": 1, "energy": True})
        failed = [{"name": "x/copy", "status": "failed", "reason": "crashed"}]
        self.write("c", 1, [], not_measured=failed, settings={"rounds": 1, "soak_seconds": 9})
        table = self.table()
        self.assertEqual(table["scatter"][0]["status"], "missing")
        self.assertEqual(table["energy_bandwidth"][1]["text"], "no power reading")
        self.assertEqual(table["sustained_bandwidth"][2]["status"], "failed")

    def test_unlabelled_boards_of_one_model_are_pointed_out(self):
        for host in "abc":
            run = Results(write_run(self.folder / "runs/x.json", [])).json
            run["context"]["host_name"] = host
            (self.folder / f"{host}.json").write_text(json.dumps(run))
        text = self.malibench("compare", "a.json", "b.json", "c.json")
        self.assertIn("They come from 3 machines", " ".join(text.split()))

    def test_files_of_release_0_1_fill_their_rows(self):
        h200 = RUNFILES / "tests/fixtures/h200-0.1.json"
        hostile = self.write("a|<b>", 1, [copy()])
        files = [h200, RUNFILES / "tests/fixtures/release-0.1/quick.json", hostile]
        table, rows = self.table(*files), Results(h200).rows
        self.assertEqual(table["launch"][0]["value"], rows["launch/round-trip"]["real_time"])
        self.assertAlmostEqual(
            table["bandwidth"][0]["value"] / rows["copy/best"]["bytes_per_second"], 1, places=4
        )
        for key, case in [
            ("scatter", "scatter/pattern:random"),
            ("divergence", "branch/two-way/run:1"),
        ]:
            self.assertEqual((table[key][0]["case"], table[key][0]["status"]), (case, "measured"))
            self.assertEqual(table[key][1]["case"], case)
        markdown = self.malibench("compare", *files, "--format", "markdown")
        self.assertIn("|  | A | B | C |\n|---|---|---|---|\n| Bandwidth |", markdown)
        self.assertIn("a\\|&lt;b&gt;", markdown)

    def test_a_table_judges_nothing(self):
        file = self.write("a", 1, [copy()])
        for flags in (["--gate"], ["--threshold", 3], ["--expect", file], ["--format", "junit"]):
            self.refused("compare", "runs", *flags, saying="is for two results files")
        self.refused("compare", file, saying="give more, or a folder")
