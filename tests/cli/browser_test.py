"""The report, in headless Chromium."""

import json
import re
import statistics

from chromium import Chromium
from made_up import FORMAT_1, row, write_night, write_portrait, write_run
from product import RUNFILES, Results, write_tree
from stand_in import UNSLICED, StandInTest

HOSTILE = '</script><script>throw 1</script><img src="missing.png">'
RELEASE = RUNFILES / "tests/fixtures/release-0.1"
TUNING = RUNFILES / "tests/fixtures/release-0.2/tune.json"
H200 = RUNFILES / "docs/examples/nvidia-h200.json"
PHONE = 360
NAMES = "#all-results .result button"


def shapes_with(best, groups=(64,)):
    """The keys of a row whose search found the shape at this place to be three times as fast."""
    shapes = [
        {"shape": {"width": width, "items": items, "group": group}, "time": 300}
        for group in groups
        for width in (1, 2, 4, 8)
        for items in (1, 2, 4, 8)
    ]
    shapes[best]["time"] = 100
    launch = {"build_options": f"-DBEST={best}", "local_size": [64]}
    return {"shape": shapes[best]["shape"], "shapes": shapes, "launch": launch}


class Report(StandInTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Chromium()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.take_complaints(), [])

    def write_night(self, night, rows, **own):
        write_night(self.folder / "runs", night, rows, **own)

    def look_at(self, *files, width=1200):
        self.malibench("report", *files, "--out", "report.html")
        self.browser.open((self.folder / "report.html").as_uri(), width)
        self.assertEqual(self.each("html", "one.scrollWidth > innerWidth"), [False])
        return self.text("main")

    def each(self, selector, script="one.textContent"):
        everything = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.browser.value(f"{everything}.map((one) => {script})")

    def text(self, selector):
        return "\n".join(self.each(selector))

    def charts(self, selector, script):
        return self.each(f"{selector} canvas", f"((chart) => {script})(Chart.getChart(one))")

    def drawn(self, selector):
        """For each chart, the values of each of its lines."""
        values = "line.data.map((point) => point?.y ?? point)"
        lines = f"chart.data.datasets.map((line) => [line.label, {values}])"
        return [dict(chart) for chart in self.charts(selector, lines)]

    def inked(self):
        pixels = "chart.ctx.getImageData(0, 0, one.width, one.height).data"
        return self.charts("main", f"{pixels}.some(Boolean)")

    def enter(self, selector, value):
        events = "['input', 'change'].map((name) => one.dispatchEvent(new Event(name)))"
        self.assertEqual(
            len(self.each(selector, f"[one.value = {json.dumps(value)}, {events}]")), 1
        )

    def click(self, selector, text):
        hits = self.each(selector, f"one.textContent === {json.dumps(text)} && !one.click()")
        self.assertIn(True, hits)
        self.settle()

    def settle(self):
        self.browser.value("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def test_charts_are_drawn_and_the_table_filters_and_sorts(self):
        self.assertIn("lock-step groups of 32", self.look_at(FORMAT_1))
        self.assertEqual(self.inked(), [True] * 13)
        self.assertEqual(self.each("#devices"), [])
        rows = Results(FORMAT_1).rows
        widths = {name: rows[name]["real_time"] for name in rows if "copy/width" in name}
        self.enter("input", "copy/width NVIDIA")
        self.assertEqual(self.each(NAMES), [], "no row shows the device's name")
        self.enter("input", "copy/width")
        self.assertEqual(self.each(NAMES), list(widths))
        self.click("th button", "time")
        self.assertEqual(self.each(NAMES), sorted(widths, key=widths.get))
        self.click("th button", "time")
        self.assertEqual(self.each(NAMES), sorted(widths, key=widths.get)[::-1])

    def plots(self):
        titles = self.each("#portrait canvas", "one.ariaLabel")
        lines = self.drawn("#portrait")
        return [{"title": one, "lines": list(its)} for one, its in zip(titles, lines, strict=True)]

    def test_a_portrait_has_its_card_its_curves_and_a_kernel_on_its_roofline(self):
        file = write_portrait(self.folder / "runs/a.json", {"bytes": 5 * 10**7, "flops": 10**8})
        for width in (1200, 390):
            text = self.look_at(file, width=width)
            self.assertEqual(self.plots(), [
                {"title": "Roofline", "lines": ["memory", "float", "int", "user/mine"]},
                {"title": "Latency", "lines": ["measured"]},
                {"title": "Re-reading", "lines": ["buffer"]},
                {"title": "Arithmetic by vector width", "lines": ["float", "int"]},
                {"title": "Line size", "lines": ["measured"]},
            ])  # fmt: skip
            self.assertTrue(all(self.inked()))
            self.assertIn("plateau 2up to 2 MiB, 50.0 ns a load", text)
            self.assertIn("user/mine is bound by memory", text)

    def test_a_tuning_at_another_size_is_shown_with_its_cost_on_the_other_device(self):
        def tuned(best):
            return [row("stencil/x", [100], **shapes_with(best))]

        write_run(self.folder / "runs/a.json", [row(name, [5]) for name in "ab"], {"name": "A"})
        write_run(self.folder / "runs/b.json", tuned(4), {"name": "A"}, settings={"size": 4096})
        write_run(self.folder / "runs/c.json", tuned(0), {"name": "B"})
        text = self.look_at("runs")
        for expected in [
            'with "-DBEST=4"',
            "1x1x64, takes 3.0× as long here",
            "another --size",
        ]:
            self.assertIn(expected, text)

    def test_history_faults_and_hostile_names_on_a_narrow_screen(self):
        for day, time in enumerate([100, 101, 150, 100, 99, 100, 130, 131, 130, 129], start=10):
            write_run(
                self.folder / f"runs/{99 - day}.json", [row(HOSTILE, [time])], {"name": HOSTILE},
                f"2026-01-{day}T00:00:00+00:00", driver={"platform": HOSTILE, "version": "2" if time in range(129, 132) else "1"},
                not_measured=[{"name": "b", "status": "wrong_result", "reason": HOSTILE}], complete=False,
            )  # fmt: skip
        self.look_at("runs", FORMAT_1, width=390)
        self.enter("#history select", HOSTILE)
        text = self.text("main")
        for expected in [
            f"No run before it has a time.{HOSTILE}", "The run is incomplete", "A single spike, in run 3 (2026-01-12 00:00)",
            "30% slower. First bad: run 7 (2026-01-16 00:00)", "2026-01-16 00:00: new driver",
        ]:  # fmt: skip
            self.assertIn(expected, text)

    def test_a_kernel_is_held_to_the_limits_of_its_own_run(self):
        write_portrait(self.folder / "runs/a.json", {"bytes": 5 * 10**7, "flops": 10**8})
        later = write_portrait(self.folder / "runs/b.json", bytes=4 * 10**8)
        later.write_text(later.read_text().replace("2026-01-01", "2026-01-02"))
        self.assertIn("50% of the best copy's 100 GB/s", self.look_at("runs"))
        self.assertEqual(self.plots()[:2], [
            {"title": "Roofline", "lines": ["memory", "float", "int"]},
            {"title": "Roofline of user/mine", "lines": ["memory", "float", "int", "user/mine"]},
        ])  # fmt: skip

    def test_a_tuning_outlasts_other_runs_and_is_not_known_by_its_length(self):
        quick = [row("a", [5], size=2**20, **shapes_with(0)), row("b", [5])]
        tuning = row("a", [100], size=2**28, **shapes_with(37, (8, 16, 32, 64, 128)))
        self.write_night(0, quick)
        self.write_night(1, [tuning], settings={"size": 2**28, "tune": True})
        self.write_night(2, [row("a", [100], size=2**28)], settings={"size": 2**28})
        self.look_at("runs")
        tuned, searched = self.each("#shapes .card")
        for expected in (
            "a at 256 MiB",
            "The tuning of run 2, 2026-01-02",
            "best of 80 shapes",
            "★",
        ):
            self.assertIn(expected, tuned)
        self.assertIn("The short search", searched)
        self.assertEqual(re.findall(r"-DBEST=\d+", self.text("#findings")), ["-DBEST=37"])

    def write_nights(self):
        wrong = [{"name": "flaky", "status": "wrong_result", "reason": "out[3] is 0"}]
        for night in range(40):
            times = {
                "steady": 100 + night % 3,
                "creeping": 100 + 16 * night / 39,
                "recent": 300 if night >= 38 else 100,
                "stepped": 130 if night >= 20 else 100,
                **({} if night == 12 else {"flaky": 100}),
            }
            rows = [row(name, [time]) for name, time in times.items()]
            self.write_night(night, rows, not_measured=wrong if night == 12 else [])

    def test_changes_and_old_faults_are_at_the_top_with_their_commits(self):
        self.write_nights()
        self.look_at("runs", width=PHONE)
        recent, step, creep, fault = self.each("#findings .notice li")
        self.assertRegex(
            recent, r"recent: 3.0× slowerFirst bad: commit c38 .*good: commit c37 .*Not yet"
        )
        self.assertRegex(step, r"stepped: 30% slowerFirst bad: commit c20 .*good: commit c19 ")
        self.assertRegex(creep, r"creeping: 1[456]% slowerA slow creep between commit c[0-4] ")
        self.assertEqual(
            fault,
            "flaky: wrong resultFirst bad: commit c12 (2026-01-13 00:00). Last good: commit c11 "
            "(2026-01-12 00:00). Good again: commit c13 (2026-01-14 00:00).out[3] is 0",
        )
        self.assertEqual(
            self.each("#findings .notice li", "one.checkVisibility()")[2:], [True, False]
        )

        self.click("#findings a", "flaky")
        (lines,) = self.drawn("#history")
        self.assertEqual([at for at, mark in enumerate(lines["no time"]) if mark], [12])
        mark = "chart.getDatasetMeta(0).data[12]"
        (place,) = self.charts(
            "#history",
            f"[{mark}.x - chart.scales.x.getPixelForValue(12), {mark}.y / chart.chartArea.bottom]",
        )
        self.assertAlmostEqual(place[0], 0)
        self.assertTrue(0.9 < place[1] < 1)
        spans = "chart.scales.x.ticks.map(({value, label}) => [chart.scales.x.getPixelForValue(value), chart.ctx.measureText(label).width])"
        (dates,) = self.charts("#history", spans)
        self.assertGreater(len(dates), 1)
        for (left, width), (right, _) in zip(dates, dates[1:], strict=False):
            self.assertGreater(right - left, width)

        self.enter("#all-results select", "every")
        self.enter("input", "wrong")
        (found,) = self.each(".result", "one.innerText")
        self.assertRegex(found, r"(?s)flaky.*2026-01-13.*c12.*wrong result")

    def test_the_view_survives_a_reload_and_another_colour_scheme(self):
        for night in range(2):
            self.write_night(night, [row(f"x/{i}", [i], **shapes_with(i)) for i in (1, 2, 3)])
        self.look_at("runs")
        self.enter("#shapes select", "x/2")
        self.enter("#history select", "x/3")
        self.enter("#all-results select", "every")
        self.enter("input", "c0")
        self.click("th button", "time")
        self.click("th button", "time")
        self.click(NAMES, "x/2")

        def seen():
            return self.each("main", "one.innerText"), self.each("select, input", "one.value")

        before = seen()
        self.assertEqual(self.each(NAMES), ["x/3", "x/2", "x/1"])
        self.assertEqual(len(self.each(".details")), 1)
        self.addCleanup(self.browser.prefer, "light")
        self.browser.prefer("dark")
        self.settle()
        self.assertEqual(seen(), before)
        self.browser.load("Page.reload")
        self.assertEqual(seen(), before)
        self.browser.open(self.each("#history h3 a", "one.href")[0])
        self.assertEqual(seen(), before)
        self.assertLess(self.each("#history .card", "one.getBoundingClientRect().top")[0], 100)

    def test_several_devices_open_with_their_table_and_print_whole(self):
        portrait = write_portrait(self.folder / "a.json")
        self.look_at(FORMAT_1, RELEASE / "quick.json", portrait)
        self.assertEqual(self.each("section", "one.id")[0], "devices")
        self.assertEqual(len(self.each(".device-table thead th")), 3)
        self.assertRegex(self.each(".device-table tbody tr")[0], "^Bandwidth.*GB/s.*GB/s.*100 GB/s")
        linked = self.each(".card:has(canvas, .heat)", "one.querySelector('h3 a').hash")
        self.assertEqual(len(set(linked)), len(linked))
        findings = self.each("#findings li")
        columns = self.each(".results th.wide")

        self.browser.value("dispatchEvent(new Event('beforeprint'))")
        self.assertEqual(self.each("#findings li", "one.checkVisibility()"), [True] * len(findings))
        self.assertEqual(
            self.each(".results th.wide", "one.checkVisibility()"), [True] * len(columns)
        )
        self.assertRegex(self.text("#all-results .controls span"), r"^(\d+) of \1 rows$")
        self.assertTrue(all(self.inked()))
        self.assertLessEqual(max(self.each(".scroll", "one.scrollWidth - one.clientWidth")), 0)
        self.assertEqual(
            self.each(".results thead button"), [], "later sheets would be blank there"
        )
        self.assertEqual(
            set(self.each(".heat td", "getComputedStyle(one).printColorAdjust")), {"exact"}
        )
        self.assertEqual(
            set(self.each(".card:has(canvas)", "getComputedStyle(one).breakInside")), {"avoid"}
        )

        # With the other parts hidden, the sheets that come out are those of the table.
        style = "section:not(#devices) { display: none }"
        self.each("head", f"one.append(element('style', '', '{style}'))")
        self.assertEqual(len(re.findall(rb"/Type /Page\b", self.browser.print())), 1)

    def test_a_phone_shows_whole_labels_and_each_rate_beside_its_name(self):
        self.look_at(RELEASE / "spatter.json", width=PHONE)
        names = list(Results(RELEASE / "spatter.json").rows)
        (labels,) = self.charts("main", "chart.data.labels.map((lines) => lines.join(''))")
        self.assertEqual(len(set(labels)), len(names))
        widest = (
            "Math.max(...chart.data.labels.flat().map((text) => chart.ctx.measureText(text).width))"
        )
        self.assertEqual(self.charts("main", f"{widest} < chart.scales.y.width"), [True])
        self.assertEqual(
            self.each("#all-results .scroll", "one.scrollWidth - one.clientWidth"), [0]
        )
        for name, shown in zip(names, self.each(".result", "one.innerText"), strict=True):
            self.assertRegex(shown, rf"(?s){re.escape(name)}.* GB/s")

    def test_tiles_show_only_what_was_decided(self):
        def tiles(**changes):
            run = json.loads(FORMAT_1.read_text())
            for one in run["benchmarks"]:
                one.update(changes)
            (self.folder / "a.json").write_text(json.dumps(run))
            self.look_at("a.json")
            return self.text(".figures")

        self.assertRegex(tiles(), "best copy.*random gather.*divergent branch")
        self.assertEqual(tiles(throttled=True), "")
        self.assertNotRegex(tiles(noise=0.5), "best copy|divergent branch")

    def test_a_row_opens_to_its_details_and_names_its_baseline(self):
        energy = {"rail": "the GPU's rail", "watts": 2, "idle_watts": 0.5, "joules": 0.004}
        slow = row("slow", [2e6], baseline="plain", energy=energy, bytes=10**7)
        self.write_night(0, [row("plain", [1e6], bytes=10**7), slow])
        self.assertIn("2.0×vs plain", self.look_at("runs"))
        self.click(NAMES, "slow")
        for expected in (
            "2.0× against plain",
            "4.00 mJ at 2.00 W",
            "the GPU's rail",
            "2.50 GB for",
        ):
            self.assertIn(expected, self.text(".details"))
        self.click(NAMES, "slow")
        self.assertEqual(self.each(".details"), [])

    def test_history_explains_the_sizes_that_it_leaves_out(self):
        for night, grid in enumerate([[1920, 1080], [1920, 1080], [1080, 1920]]):
            times = [grid[1] + i for i in range(10)]
            self.write_night(night, [row("a", times)], settings={"size": 8294400, "grid": grid})
        self.look_at("runs")
        self.assertRegex(
            self.text("#history p"),
            "^2 runs with --size 1920x1080.*Left out.*1 run with --size 1080x1920",
        )
        self.assertEqual(len(self.drawn("#history")[0]["median"]), 2)
        self.assertEqual(self.each(".notice"), [])

    def test_a_soak_is_drawn_and_changes_no_other_figure(self):
        series = [
            {
                "seconds": at,
                "span": 1,
                "time": 100 if at < 6 else 200,
                "celsius": 50 + at,
                "watts": 3,
            }
            for at in range(1, 11)
        ]
        soak = {"name": "a", "series": series, "held_seconds": 5, "sustained_share": 0.5}
        for night in range(2, 5):
            self.write_night(night, [row("a", [200])], soak=[{**soak, "text": HOSTILE}])
        self.assertIn("200 ns", self.look_at("runs"))
        for night in range(2):
            self.write_night(night, [row("a", [100])])
        self.assertNotIn("200 ns", self.look_at("runs"))
        self.assertIn(HOSTILE, self.text("#under-load"))
        self.assertEqual(self.drawn("#under-load"), [
            {"speed": [100] * 5 + [50] * 5}, {"temperature": list(range(51, 61))}, {"power": [3] * 10},
        ])  # fmt: skip
        self.assertEqual(self.drawn("#history")[0]["median"], [100, 100])
        self.assertEqual(self.each(".notice"), [])

    def test_a_real_soak_is_drawn_as_its_sentence_says(self):
        write_tree(self.root, {"/sys/bus/i2c/drivers/INA231/3-0044/sensor_W": "1.5"})
        copy = ["--filter", "^copy/width:4$", "--size", "64KiB", "--cool-down", 3, *UNSLICED]

        def soak(*traits, length):
            self.simulate(*traits, "sensors", seed=39, costs={"*": 20})
            shown = self.malibench("soak", "--for", length, "--out", "soak.json", *copy)
            self.look_at("soak.json")
            text = self.text("#under-load .sentence")
            self.assertIn(text, " ".join(shown.split()))
            panels = self.charts("#under-load", "chart.data.datasets[0].data")
            curves = [[(point["x"], point["y"]) for point in panel] for panel in panels]
            low, high = re.search(r"(\d+)% (?:and|to) (\d+)%", text).groups()
            self.assertAlmostEqual(min(y for _, y in curves[0]), int(low), delta=0.51)
            self.assertAlmostEqual(max(y for _, y in curves[0]), int(high), delta=0.51)
            return text, curves

        self.assertIn("moves between", soak("wander", length="12s")[0])
        text, (speed, clock, heat, power) = soak("heat", length="50s")
        said = r"for ([\d.]+) s, then .* (\d+)%, at (\d+) °C, (\d+) MHz, ([\d.]+) W"
        fall, *levels = map(float, re.search(said, text).groups())
        self.assertAlmostEqual(statistics.median(y for x, y in speed if x < fall), 100, delta=2)
        self.assertAlmostEqual(next(x for x, y in clock if y < 600), fall, delta=1)
        for curve, level in zip((speed, heat, clock, power), levels, strict=True):
            late = statistics.mean(y for x, y in curve if x > fall + (50 - fall) / 3)
            self.assertAlmostEqual(late / level, 1, delta=0.03)

    def test_gather_and_scatter_share_a_scale_and_tooltips_have_units(self):
        self.look_at(H200)
        ends = "[0, 10].map((value) => Math.round(chart.scales.x.getPixelForValue(value)))"
        gather, scatter = self.charts("[id$=against-stream-output]", ends)
        self.assertEqual(gather, scatter)
        hover = "chart.tooltip.setActiveElements([{datasetIndex: 0, index: 0}], {x: 0, y: 0})"
        tips = self.charts("main", f"({hover}, chart.tooltip.body[0].lines[0])")
        self.assertGreater(len(tips), 10)
        for tip in tips:
            self.assertRegex(tip, r"\d(×| [num]s| GB/s| Gop/s)")

    def test_a_tuning_shows_all_that_the_terminal_says_of_it(self):
        self.look_at(TUNING)
        shown = self.malibench("show", TUNING).split("user/scale\n", 1)[1]
        for place in ("#findings", "#shapes"):
            self.assertIn("".join(shown.split()), "".join(self.text(place).split()))
        self.assertRegex(self.text(".alarm"), r"WRONG RESULTS: 1 of \d+ configurations")

    def test_a_commit_that_breaks_many_cases_is_on_the_first_screen(self):
        names = [f"case/{number}" for number in range(31)]
        self.write_night(0, [row(name, [100]) for name in names])
        faults = [{"name": name, "status": "failed", "reason": "crashed"} for name in names]
        self.write_night(1, [], not_measured=faults)
        self.look_at("runs", width=PHONE)
        self.assertRegex(
            self.each(".alarm", "one.innerText")[0], r"31 cases: failed\s+First bad: commit c1 "
        )
        self.assertLess(self.each(".alarm", "one.getBoundingClientRect().bottom")[0], 600)

    def test_back_and_a_copied_address_return_to_the_opened_row(self):
        for night in range(2):
            self.write_night(night, [row(f"x/{i:03}", [100]) for i in range(150)])
        self.look_at("runs")
        self.assertEqual(len(self.each(NAMES)), 40)
        self.click(".foot button", "Show the other 110 rows")
        self.assertEqual(self.each(".foot", "one.checkVisibility()"), [False])

        def screens_down():
            self.settle()
            return self.each(".details", "one.getBoundingClientRect().top / innerHeight")

        self.each(".result:nth-child(100)", "one.scrollIntoView({block: 'center'})")
        self.click(NAMES, "x/099")
        address, top = self.browser.value("location.href"), screens_down()
        self.click(".details a", "x/099")
        self.assertGreater(screens_down()[0], 1)
        self.browser.value(
            "new Promise((done) => { addEventListener('hashchange', () => done()); history.back() })"
        )
        self.assertEqual(screens_down(), top)
        self.browser.open(address)
        self.assertTrue(0 < screens_down()[0] < 1)
