"""The report, in headless Chromium."""

import json
import os
import re
import subprocess
import urllib.parse

from made_up import FORMAT_1, row, write_run
from product import RUNFILES, ProductTest, Results

HOSTILE = '</script><script>throw 1</script><img src="missing.png">'
QUIET = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-logging=stderr",
    "--dump-dom",
]


class Report(ProductTest):
    def look_at(self, *files, width=1200):
        self.malibench("report", *files, "--out", "report.html")
        page = self.folder / "report.html"
        probe = (RUNFILES / "tests/cli/browser_probe.js").read_text()
        page.write_text(page.read_text().replace("</head>", f"<script>{probe}</script></head>", 1))
        flags = [f"--user-data-dir={self.folder}/profile", f"--window-size={width},900"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        browser = subprocess.run(
            ["chromium", *QUIET, *flags, page.as_uri()],
            capture_output=True,
            text=True,
            env=self.env,
            check=True,
        )
        self.assertNotIn("CONSOLE", browser.stderr)
        seen = json.loads(urllib.parse.unquote(re.search(r"SEEN (%\S+) END", browser.stdout)[1]))
        self.assertEqual((seen["errors"], seen["requests"]), ([], []))
        self.assertLessEqual(seen["overflow"], 0)
        return seen

    def test_charts_are_drawn_and_the_table_filters_and_sorts(self):
        seen = self.look_at(FORMAT_1)
        self.assertEqual(seen["charts"], [True] * 12)
        self.assertIn("lock-step groups of 32", seen["text"])
        widths = {
            name: one["real_time"]
            for name, one in Results(FORMAT_1).rows.items()
            if "copy/width" in name
        }
        self.assertEqual(seen["filtered"], list(widths))
        self.assertEqual(seen["ascending"], sorted(widths, key=widths.get))
        self.assertEqual(seen["descending"], seen["ascending"][::-1])

    def test_a_tuning_at_another_size_is_shown_with_its_cost_on_the_other_device(self):
        def tuned(best):
            shapes = [
                {"shape": {"width": width, "items": items, "group": 64}, "time": 300}
                for width in (1, 2, 4, 8)
                for items in (1, 2, 4, 8)
            ]
            shapes[best]["time"] = 100
            launch = {"build_options": f"-DBEST={best}", "local_size": [64]}
            return [
                row("stencil/x", [100], shape=shapes[best]["shape"], shapes=shapes, launch=launch)
            ]

        write_run(self.folder / "runs/a.json", [row(name, [5]) for name in "ab"], {"name": "A"})
        write_run(self.folder / "runs/b.json", tuned(4), {"name": "A"}, settings={"size": 4096})
        write_run(self.folder / "runs/c.json", tuned(0), {"name": "B"})
        text = self.look_at("runs")["text"]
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
        text = self.look_at("runs", FORMAT_1, width=390)["text"]
        for expected in [
            f"b: wrong result: {HOSTILE}", "The run is incomplete", "2026-01-12 00:00: single spike",
            "2026-01-16 00:00: lasting step, 30% slower", "2026-01-16 00:00: new driver",
        ]:  # fmt: skip
            self.assertIn(expected, text)
