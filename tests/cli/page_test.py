"""The report of a folder of mixed runs says nothing that `show` does not say of one of them."""

import copy
import json
import random
import re
from xml.etree import ElementTree

from page_data import page_data, sentences
from product import EXHAUSTIVE, RUNFILES, ProductTest

OLD = RUNFILES / "tests/fixtures/release-0.1"
NEW = RUNFILES / "tests/fixtures/release-0.2"
QUICK = RUNFILES / "docs/examples/nvidia-h200.json"
PORTRAIT = RUNFILES / "docs/examples/nvidia-h200-portrait.json"
TUNING = NEW / "tune.json"
KINDS = [
    QUICK, QUICK, QUICK, PORTRAIT, TUNING, NEW / "quick.json", NEW / "soak.json",
    NEW / "energy.json", OLD / "quick.json", OLD / "tune.json", OLD / "spatter.json",
    RUNFILES / "tests/fixtures/h200-0.1.json",
]  # fmt: skip
GATHER, SCATTER, STREAM = "gather/pattern:random", "scatter/pattern:random", "stream/output"
DEVICE = json.loads(QUICK.read_text())["malibench"]


def load(file, keep=None):
    """A real run, moved to the one device of these tests. `keep` filters its cases."""
    run = json.loads(file.read_text())
    own = run["malibench"]
    own.update(device=DEVICE["device"], driver=DEVICE["driver"], label="", host="")
    own["settings"].update(size=None, grid=None)
    if keep:
        own["settings"]["selection"].update(preset="", filter="some")
        run["benchmarks"] = [row for row in run["benchmarks"] if keep(row["name"])]
        own["not_measured"] = [row for row in own["not_measured"] if keep(row["name"])]
    return run


def slow_down(run, factor_of):
    """Scales each case's time, and its ratios to the cases that it was timed beside."""
    factors = {row["name"]: factor_of(row["name"]) for row in run["benchmarks"]}
    run["malibench"]["findings"] = []  # They were of the old times.
    for row in run["benchmarks"]:
        factor = factors[row["name"]]
        row["real_time"] *= factor
        row["round_times"] = [time * factor for time in row["round_times"]]
        for contrast in row.get("contrasts", []):
            for turns in contrast["rounds"]:
                turns["ratio"] *= factor / factors.get(contrast["against"], 1)
    return run


def break_case(run, name, status="wrong_result"):
    run["benchmarks"] = [row for row in run["benchmarks"] if row["name"] != name]
    run["malibench"]["not_measured"].append({"name": name, "status": status, "reason": "out[3]"})
    return run


def untuned(tuning):
    """A plain run of the same manifest, whose default takes three times as long."""
    run = slow_down(copy.deepcopy(tuning), lambda name: 3 if name.startswith("user/") else 1)
    run["malibench"]["settings"]["tune"] = False
    (row,) = (row for row in run["benchmarks"] if row["name"].startswith("user/"))
    row["config"] = row.pop("trials")[0]["config"]
    row.pop("search")
    return run


def random_run(chance):
    file = chance.choice(KINDS)
    keep = None
    if file not in (TUNING, NEW / "soak.json") and chance.random() < 0.5:
        few = chance.sample([GATHER, SCATTER, STREAM, "copy/best", "branch/uniform"], 3)
        share = chance.choice([0, 0.3, 0.8])
        keep = lambda name: name in few or chance.random() < share  # noqa: E731
    run = slow_down(load(file, keep), lambda _: chance.uniform(0.7, 1.5))
    if file == TUNING and chance.random() < 0.5:
        return untuned(run)
    if chance.random() < 0.25:
        run["malibench"]["settings"]["size"] = chance.choice([2**20, 2**26])
    if file != NEW / "soak.json" and chance.random() < 0.2:
        name = chance.choice([GATHER, SCATTER, STREAM, "copy/best"])
        if any(row["name"] == name for row in run["benchmarks"]):
            break_case(run, name, chance.choice(["wrong_result", "unsupported"]))
    return run


class PageTest(ProductTest):
    def report(self, runs, folder="runs", names=None):
        """The runs are dated in their order."""
        (self.folder / folder).mkdir()
        for minute, run in enumerate(runs):
            run["context"]["date"] = f"2026-01-01T00:{minute:02}:00+00:00"
            name = names[minute] if names else minute
            (self.folder / f"{folder}/{name}.json").write_text(json.dumps(run))
        self.malibench("report", folder)
        self.page = page_data(self.folder / "report.html")
        (self.device,) = self.page["devices"]
        self.tiles = {tile["name"]: tile for tile in self.device["tiles"]}
        self.rows = {}
        for row in self.device["cases"]:
            self.rows.setdefault(row["name"], row)
        self.cells = {row["title"]: row["cells"][0] for row in self.page["table"]["rows"]}
        self.points = [
            (chart, point)
            for chart in self.page["charts"]
            for point in chart["points"][0]
            if point is not None
        ]
        self.said = " ".join(line["text"] for line in sentences(self.device))


class MixedRuns(PageTest):
    def assert_shown(self, text, run):
        self.assertIn(" ".join(text.split()), " ".join(self.shown[run].split()))

    def assert_in_row(self, name, run, *figures):
        """A tuning has no table, and gives its winner's figures under the case's name."""
        row = re.search(rf"^  {re.escape(name)}  .*", self.shown[run], re.MULTILINE)
        for figure in figures:
            self.assertRegex(row[0] if row else self.shown[run], rf"\s{re.escape(figure)}")

    def check_sentences(self):
        device = self.device
        for line in sentences(device) + device["soaks"]:
            if not line["text"].startswith("This may no longer hold"):
                self.assert_shown(line["text"], line["run"])
        for plot in device["portrait"]["plots"]:
            for note in plot["notes"]:
                self.assert_shown(note["text"].removeprefix("Tuned: "), note["run"])
        for fact in device["portrait"]["facts"]:
            self.assert_shown(" ".join(fact), device["portrait"]["run"])
        for one in device["maps"]:
            for line in (line for section in one["sections"] for line in section["lines"]):
                self.assertEqual(line["run"], one["run"])
                if not line["text"].startswith("This may no longer hold"):
                    self.assert_shown(line["text"], one["run"])

    def check_figures(self):
        for row in self.device["cases"]:
            if "time" in row and "limit" not in row["remarks"]:
                self.assert_in_row(row["name"], row["run"], row["time"][1])
            if "slowdown" in row:
                self.assert_in_row(row["name"], row["slowdownRun"], row["slowdown"][1])
                self.ratios += 1
        for chart, point in self.points:
            row = self.rows[point["name"]]
            if chart["relative"]:
                expected = (row["slowdown"][1], row["slowdownRun"])
            else:
                rate = "GB/s" in chart["unit"]
                expected = (row["rate"][1] + " GB/s" if rate else row["time"][1], row["run"])
            self.assertEqual((point["text"], point["run"]), expected)
        cells = {cell["name"]: cell for title, cell in self.cells.items() if "," not in title}
        for name, tile in self.tiles.items():
            row, cell = self.rows[name], cells[name]
            if tile["figure"].endswith("GB/s"):
                expected = (row["rate"][1] + " GB/s", row["run"])
            else:
                expected = (row["slowdown"][1], row["slowdownRun"])
            self.assertEqual((cell["text"], cell["run"]), expected)
            self.assertIn((tile["figure"], tile["run"]), [expected, ("none", expected[1])])
        if said := re.search(r"The best copy moves ([\d.]+) GB/s", self.said):
            self.assertEqual(said[1], self.rows["copy/best"]["rate"][1])
        for title, cell in self.cells.items():
            if title.startswith("Cost") and cell["look"] == "figure":
                self.assert_in_row(cell["name"], cell["run"], cell["text"])
                row = self.rows[cell["name"]]
                self.assertEqual(row.get("slowdown", [0, cell["text"]])[1], cell["text"])

    def test_every_figure_is_one_files_own_whatever_the_names(self):
        self.ratios = 0
        for seed in range(400 if EXHAUSTIVE else 30):
            with self.subTest(seed=seed):
                chance = random.Random(seed)
                runs = [random_run(chance) for _ in range(chance.randint(2, 7))]
                self.report(runs, f"a{seed}")
                self.shown = [
                    self.malibench("show", f"a{seed}/{number}.json", "--every-case")
                    for number in range(len(runs))
                ]
                self.check_sentences()
                self.check_figures()
                first = self.page
                self.report(runs, f"b{seed}", chance.sample(range(len(runs)), len(runs)))
                for page in (first, self.page):
                    for run in page["devices"][0]["runs"]:
                        del run["file"]
                self.assertEqual(self.page, first)
        self.assertGreater(self.ratios, 500)


class Choices(PageTest):
    def cost(self, name):
        (point,) = (point for _, point in self.points if point["name"] == name)
        return [self.tiles[name]["figure"], point["text"], self.rows[name]["slowdown"][1]]

    def test_a_follow_up_gives_its_answer_and_leaves_the_costs_to_the_run_that_has_both_sides(self):
        self.report([load(QUICK)], "alone")
        before = self.cost(SCATTER)
        follow_up = load(QUICK, lambda name: name in (GATHER, SCATTER))
        self.report([load(QUICK), slow_down(follow_up, lambda name: 0.1 if name == SCATTER else 1)])
        self.assertEqual(self.cost(SCATTER), before)
        self.assertEqual((self.rows[SCATTER]["run"], self.rows[SCATTER]["slowdownRun"]), (1, 0))
        self.assertIn("Given the choice, scatter", self.said)
        self.assertNotIn("Given the choice, gather", self.said)
        self.assertNotIn(f"add the case {STREAM}", self.said)

    def test_neither_a_limit_nor_a_small_copy_nor_a_soak_is_the_devices_best_copy(self):
        small = load(QUICK, lambda name: name == "copy/best")
        small["malibench"]["settings"]["size"] = 2**20
        self.report(
            [load(QUICK), small, load(TUNING), untuned(load(TUNING)), load(NEW / "soak.json")]
        )
        chosen = [self.tiles["copy/best"], self.rows["copy/best"], self.cells["Bandwidth"]]
        self.assertEqual([one["run"] for one in chosen], [0, 0, 0])

    def test_another_size_takes_over_once_it_is_the_usual_one(self):
        def sized():
            run = load(QUICK)
            run["malibench"]["settings"]["size"] = 2**26
            return run

        for runs, chosen in [
            ([load(QUICK), sized()], 0),
            ([load(QUICK), sized(), sized()], 2),
            ([sized(), sized(), load(QUICK)], 2),
        ]:
            self.report(runs, f"runs{len(runs)}{runs[0]['malibench']['settings']['size']}")
            self.assertEqual({row["run"] for row in self.device["cases"]}, {chosen})

    def test_a_tuning_stays_whole_beside_a_later_plain_run(self):
        self.report([load(TUNING), untuned(load(TUNING))])
        plain, tuning, *parts = self.device["findings"]
        self.assertIn("without tuning", plain["heading"])
        self.assertEqual({line["run"] for line in tuning["lines"]}, {0})
        self.assertRegex(
            " ".join(line["text"] for line in tuning["lines"]),
            "It takes .*the default.*may be as fast.*parameters.*Build .*checked against",
        )
        self.assertRegex(parts[-1]["heading"], r"WRONG RESULTS: 1 of \d+ configurations")
        self.assertIn(parts[-1]["heading"], self.device["problems"][0]["text"])
        self.assertEqual(self.device["changes"], [])

    def test_a_tuning_is_doubted_once_its_kernel_has_changed(self):
        edited = untuned(load(TUNING))
        edited["malibench"]["settings"]["selection"]["manifest"]["files"][1]["hash"] = "other"
        self.report([load(TUNING), edited])
        self.assertIn("The files of user/scale had changed by run 2", self.said)

    def test_a_later_wrong_result_takes_back_all_that_rests_on_the_case(self):
        self.report([load(QUICK), break_case(load(QUICK, lambda name: name == STREAM), STREAM)])
        self.assertNotIn("than stream output", self.said)
        self.assertNotIn("slowdown", self.rows[SCATTER])
        self.assertNotIn(SCATTER, self.tiles)
        self.assertEqual(self.cells["Cost of a random scatter"]["text"], "wrong result")
        self.assertIn("Given the choice", self.said)

    def test_a_tuning_that_is_wrong_throughout_takes_back_the_plain_runs_time(self):
        self.report([untuned(load(TUNING)), break_case(load(TUNING), "user/scale")])
        self.assertNotIn("takes", self.said)
        self.assertNotIn("time", self.rows["user/scale"])
        (change,) = self.device["changes"]
        self.assertEqual(change["state"], "broken")
        self.assertIn("had a time: run 1", change["text"])

    def test_a_fault_in_a_soak_stands_though_a_plain_run_passes(self):
        self.report([break_case(load(NEW / "soak.json"), "copy/best"), load(QUICK)])
        self.assertEqual([one["state"] for one in self.device["changes"]], ["broken"])
        self.assertIn("copy/best", self.tiles)

    def test_a_mended_baseline_is_no_longer_called_wrong(self):
        self.report([break_case(load(QUICK), STREAM), load(QUICK, lambda name: name == STREAM)])
        self.assertNotIn("Cost of a random scatter", self.cells)

    def test_an_interrupted_run_is_named_while_figures_come_from_it(self):
        cut_short = load(QUICK)
        cut_short["malibench"].update(complete=False, stopped="the device was lost")
        self.report([cut_short, load(NEW / "energy.json")], "narrow")
        self.assertIn("the device was lost", self.device["problems"][0]["text"])
        self.report([cut_short, load(QUICK)])
        self.assertEqual(self.device["problems"], [])

    def test_a_finding_at_another_size_says_so_and_gives_no_second_best_copy(self):
        small = load(QUICK, lambda name: name in ("copy/best", GATHER, SCATTER))
        small["malibench"]["settings"]["size"] = 2**20
        self.report([load(PORTRAIT), small])
        self.assertNotIn("The best copy moves", self.said)
        (heading,) = (one["heading"] for one in self.device["findings"] if one["lines"][0]["run"])
        self.assertIn("--size 1 MiB", heading)

    def test_a_tuning_keeps_its_table_of_configurations(self):
        self.report([load(TUNING)])
        (table,) = (one["table"] for one in self.device["findings"] if "table" in one)
        self.assertEqual(table["alignedRight"], [False, True, True, False])
        self.assertEqual(table["rows"][0], ["configuration", "time", "slowdown", ""])
        self.assertEqual(table["rows"][3], ["ITEMS=4", "5.08 us", "1.21×", ""])

    def test_only_a_manifest_is_called_the_readers_kernel(self):
        self.report([load(PORTRAIT), untuned(load(TUNING))])
        under = {one["heading"]: str(one["lines"]) for one in self.device["findings"]}
        self.assertIn("native_divide", under["How fast is arithmetic?"])
        self.assertIn("user/", under["Your kernels, without tuning"])

    def test_a_narrow_run_hides_a_fuller_answer_only_at_a_new_commit(self):
        narrow = load(QUICK, lambda name: name.endswith(("remedy:none", "remedy:passes-4")))
        self.report([load(QUICK), narrow], "same")
        self.assertIn("through the inverse index", self.said)
        narrow["context"]["commit"] = "new"
        self.report([load(QUICK), narrow], "new")
        self.assertNotIn("through the inverse index", self.said)

    def test_no_one_is_told_to_add_a_case_that_the_device_cannot_run(self):
        lone = load(QUICK, lambda name: name == "compute/mad/type:float")
        self.report([lone], "alone")
        self.assertIn("add the case compute/mad/type:half", self.said)
        self.report([load(QUICK, lambda name: name == "compute/mad/type:half"), lone])
        self.assertNotIn("add the case compute/mad/type:half", self.said)

    def test_an_older_releases_words_never_replace_a_later_runs(self):
        self.report([load(QUICK)], "alone")
        alone = [line["text"] for line in sentences(self.device)]
        self.report([load(OLD / "quick.json"), load(QUICK)], names=["z", "a"])
        self.assertEqual([one["text"] for one in sentences(self.device) if one["run"] == 1], alone)

    def test_costs_that_the_run_cannot_rank_say_so(self):
        run = load(QUICK)
        self.report([run], "decided")
        self.assertNotIn("not shown", self.tiles[GATHER]["remarks"])
        for row in run["benchmarks"]:
            for contrast in row.get("contrasts", []):
                if {row["name"], contrast["against"]} == {GATHER, SCATTER}:
                    contrast["rounds"][0]["error"] = 1
        self.report([run])
        self.assertIn("should I gather or scatter?", self.said)
        for name, other, way in [(GATHER, SCATTER, "gather"), (SCATTER, GATHER, "scatter")]:
            for one in (self.tiles[name], self.cells[f"Cost of a random {way}"]):
                self.assertIn(f"not shown to differ from {other}", one["remarks"])

    def test_an_atomic_scatter_is_no_remedy_in_the_files_of_any_release(self):
        for file in (QUICK, OLD / "quick.json"):
            self.report([load(file)], file.stem)
            titles = {chart["title"] for chart, point in self.points if "/atomic/" in point["name"]}
            self.assertEqual(titles, {"Atomic scatter"})

    def test_shapes_say_what_became_of_the_other_devices_winner(self):
        ours = load(TUNING)
        (row,) = (row for row in ours["benchmarks"] if row["name"] == "user/scale")
        (wrong,) = (one["config"] for one in row["trials"] if one["status"] == "wrong_result")
        for config, saying in [(wrong, "wrong result"), ({"ITEMS": 99}, "was not tried here")]:
            theirs = copy.deepcopy(ours)
            theirs["malibench"]["device"]["name"] = "Other"
            theirs["benchmarks"][ours["benchmarks"].index(row)]["config"] = config
            for name, run in (("a.json", ours), ("b.json", theirs)):
                (self.folder / name).write_text(json.dumps(run))
            self.malibench("report", "a.json", "b.json")
            device = page_data(self.folder / "report.html")["devices"][0]
            self.assertIn(saying, device["maps"][0]["advice"][0])

    def test_junit_fails_a_tuning_with_a_wrong_configuration_unless_that_is_expected(self):
        run = load(TUNING)
        for known, tag in [([], "failure"), (["user/scale"], "skipped")]:
            run["malibench"]["settings"]["known_failures"] = known
            (self.folder / "a.json").write_text(json.dumps(run))
            xml = ElementTree.fromstring(self.malibench("export", "a.json", "--format", "junit"))
            tests = {one.get("name"): one for one in xml.iter("testcase")}
            self.assertIn("These may be as fast", tests["user/scale"].find("system-out").text)
            result = tests["user/scale (every configuration)"].find(tag)
            self.assertRegex(result.get("message"), r"WRONG RESULTS: 1 of \d+ .*ITEMS=3")

    def test_an_old_soak_is_drawn_against_the_full_speed_of_its_sentence(self):
        self.report([load(NEW / "soak.json")])
        for soak in self.device["soaks"]:
            speeds = soak["panels"][0]["lines"][0]["values"]
            self.assertIn(f"from {min(speeds):.0f}% to {max(speeds):.0f}%", soak["text"])
            # Release 0.2 took its second to eighth points for full speed.
            self.assertTrue(min(speeds[:10]) <= 100 <= max(speeds[:10]))
