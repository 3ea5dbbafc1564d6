"""Running malibench from a test, in a folder of the test's own."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

RUNFILES = Path.cwd()
BINARY = RUNFILES / "cli/malibench"
CACHE = Path(os.environ.get("MALIBENCH_CACHE", os.environ["TEST_TMPDIR"]))
EXHAUSTIVE = "MALIBENCH_EXHAUSTIVE" in os.environ
POCL = os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
# Small and brief: for tests of anything but the kernels.
BRIEF = ["--size", "64KiB", "--benchmark_min_time=3x"]


def write_tree(root, files):
    for name, text in files.items():
        path = root / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"still waiting after {seconds} s")
        time.sleep(0.01)


def processes_with(marker):
    """The live processes whose environment holds this text."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        try:
            if marker.encode() in environment.read_bytes():
                found.append(environment.parent.name)
        except OSError:
            continue
    return found


class Results:
    def __init__(self, path):
        self.json = json.loads(Path(path).read_text())
        self.own = self.json["malibench"]
        self.rows = {row["name"]: row for row in self.json["benchmarks"]}
        self.missing = {row["name"]: row for row in self.own["not_measured"]}


class ProductTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(dir=os.environ["TEST_TMPDIR"]))
        self.command = [*os.environ.get("MALIBENCH_RUN_UNDER", "").split(), BINARY]
        self.env = {"POCL_CACHE_DIR": str(CACHE / "scratch/pocl"), **os.environ}
        self.env.update(OCL_ICD_VENDORS=POCL, HOME=str(self.folder))
        # Nothing can be kept there, so one command's winners do not steer the next.
        self.env["MALIBENCH_WINNERS"] = "/dev/null/winners"

    def start(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
        process = subprocess.Popen(
            command, cwd=self.folder, env=self.env, text=True, **pipes | options
        )
        self.addCleanup(process.kill)
        return process

    def finish(self, process, code=0):
        """Returns stdout; stderr is left in self.errors."""
        output, self.errors = process.communicate()
        self.assertEqual(process.returncode, code, f"{output}\n{self.errors}")
        return output

    def malibench(self, *arguments, code=0):
        return self.finish(self.start(*arguments), code)

    def refused(self, *arguments, saying, code=2):
        self.assertEqual(self.malibench(*arguments, code=code), "")
        self.assertIn(saying, " ".join(self.errors.split()))

    def measure(self, cases, *arguments, code=0):
        self.output = self.malibench(
            "run", "--filter", cases, "--out", "out.json", *arguments, code=code
        )
        return Results(self.folder / "out.json")

    def saved_cases(self, name="out.json"):
        path = self.folder / name
        return Results(path).rows if path.exists() else {}
