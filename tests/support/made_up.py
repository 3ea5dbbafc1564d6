"""Results files with invented times, for tests of what reads them."""

import copy
import json
import statistics

from product import RUNFILES

FORMAT_1 = RUNFILES / "tests/fixtures/format-1.json"


def row(name, times, **more):
    time = statistics.median(times)
    timing = {"real_time": time, "cpu_time": time, "time_unit": "ns", "round_times": list(times)}
    fixed = {
        "run_type": "iteration",
        "iterations": 10 * len(times),
        "noise": 0.002,
        "timer": "device",
    }
    return {"name": name, "run_name": name, **timing, **fixed, "bytes": 8000, **more}


def write_run(path, rows, device=None, date="2026-01-01T00:00:00+00:00", **own):
    run = copy.deepcopy(json.loads(FORMAT_1.read_text()))
    run["benchmarks"] = rows
    run["context"]["date"] = date
    run["malibench"].update({"not_measured": [], "label": "", **own})
    run["malibench"]["device"].update({"name": "Invented GPU", **(device or {})})
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(run))
    return path
