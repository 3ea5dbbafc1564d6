"""The manual's commands, run on this machine. The nightly script is in nightly_test.py."""

import re
import shlex
import shutil
import subprocess

from product import BINARY, EXHAUSTIVE, RUNFILES, ProductTest, write_tree
from programs import OPENS, step

# Only how much a command measures is changed, and where.
SHORTENINGS = {
    r" --on \S+": "",
    r" --size \S+": "",
    r" --budget \S+": "",
    r"--for \d\S+": "--for 2s",
    r"--count \d+": "--count 100",
    r"--rounds \d+": "--rounds 2",
    r"N=\d+": "N=65536",
    # One folder serves for all the commands, so these take names that are not in each other's way.
    r"--out app/": "--out new/",
    r"tuned.json (?=-- )": "groups.json ",
    r"\./app|python3 .*": "./program",
}
SUITE = '[{"kernel": "gather", "pattern": [0, 1, 4], "count": 100}]'


def commands_in(page):
    blocks = re.findall(r"```sh\n(?!#!)(.*?)```", page, re.DOTALL)
    found = re.findall(r"(?:^|; |\()(malibench [^;#\n]+)", "\n".join(blocks), re.MULTILINE)
    if page.startswith("# malibench"):
        found += re.findall(r"`(malibench [^`]+)`", page)
    return [re.sub(r"\) >.*", "", command).strip() for command in found]


def shortened(command):
    for pattern, replacement in SHORTENINGS.items():
        command = re.sub(pattern, replacement, command)
    verb = command.split()[1]
    if verb not in ("run", "tune", "soak"):
        return command
    if not re.search("--(manifest|pattern|suite)", command):
        command += " --size 64KiB"
    if not EXHAUSTIVE and not re.search("--(manifest|pattern|suite|filter|ask)", command):
        command += " --filter ^copy/best$"
    extra = {"run": " --benchmark_min_time=3x", "tune": " --benchmark_min_time=3x --budget 2"}
    return command + extra.get(verb, "")


class Manual(ProductTest):
    def prepare(self):
        """A folder with the files that the manual supposes its reader to have."""
        home = self.folder / "reader"
        shutil.copytree(RUNFILES / "examples", home, copy_function=shutil.copyfile)
        (home / "malibench-results").mkdir()
        # One run stands for both sides, so that no verdict hangs on how busy this machine is.
        self.measure("^copy/best$", "--size", "64KiB", "--benchmark_min_time=3x")
        saved = ["malibench-results/old.json", "malibench-results/new.json"]
        for name in ["old.json", "OLD", "board.json", "new.json", "NEW", *saved]:
            shutil.copy(self.folder / "out.json", home / name)
        self.malibench(
            "tune", "--manifest", home / "total.toml", "--budget=1", "--out", home / "tuned.json"
        )
        write_tree(home, {"k.cl": step("twice", "2 * in[i]")})
        write_tree(home, {"program": f"#!/bin/sh\nexec {OPENS} chain items=6 source={home}/k.cl\n"})
        (home / "program").chmod(0o755)
        self.malibench("capture", "--out", home / "app", "--", home / "program")
        self.malibench(
            "tune", "--manifest", home / "app", "--budget=1", "--out", home / "groups.json"
        )
        for suite in ["lulesh.json", "gpu-ustride.json"]:
            (home / suite).write_text(SUITE)
        return home

    def test_each_command_works_as_it_is_written(self):
        pages = [RUNFILES / "README.md", *sorted(RUNFILES.glob("docs/*.md"))]
        commands = {command for page in pages for command in commands_in(page.read_text())}
        self.assertGreater(len(commands), 40)
        home = self.prepare()
        for number, command in enumerate(sorted(set(map(shortened, commands)))):
            with self.subTest(command):
                done = subprocess.run(
                    ["sh", "-c", shlex.quote(str(BINARY)) + command.removeprefix("malibench")],
                    cwd=shutil.copytree(home, self.folder / str(number)),
                    env=self.env,
                    capture_output=True,
                    text=True,
                )
                if "--gate" in command:
                    self.assertIn("--rounds", done.stdout, "one round cannot decide a gate")
                expected = 2 if "--gate" in command else 0
                if "LX=512" in command:
                    tutorial = (RUNFILES / "docs/tutorial.md").read_text()
                    self.assertIn(re.search("FAULT: .*", tutorial)[0], done.stdout)
                    expected = 1
                self.assertEqual(done.returncode, expected, done.stdout + done.stderr)
