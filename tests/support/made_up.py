"""Results files with invented times, for tests of what reads them."""

import copy
import datetime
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


def write_night(folder, night, rows, **own):
    """Nights count from 2026-01-01, and night N has the commit cN."""
    date = datetime.date(2026, 1, 1) + datetime.timedelta(night)
    file = write_run(folder / f"{night}.json", rows, date=f"{date}T00:00:00Z", **own)
    run = json.loads(file.read_text())
    run["context"]["commit"] = f"c{night}"
    file.write_text(json.dumps(run))


def write_portrait(path, kernel=None, **changes):
    """A device with caches of 32 KiB and 2 MiB, 100 GB/s of memory and 800 Gop/s in floats.

    `kernel` has the keys of a user's row that takes 1 ms. `changes` replace keys of the copy's row.
    """
    rows = [row("made/copy", [1e6], **{"bytes": 10**8, **changes})]
    traits = []

    def trait(kind, of, points):
        names = {at: f"made/{kind}/{of or 'load'}:{at}" for at in points}
        rows.extend(row(names[at], [1e6], **{"bytes": None, **points[at]}) for at in points)
        traits.append(
            {"kind": kind, "of": of, "points": [{"name": names[at], "at": at} for at in points]}
        )

    def loads(nanoseconds):
        return {"accesses": round(1e6 / nanoseconds)}

    sizes = sorted({size << power for size in (4096, 6144) for power in range(15)})
    peaks = {1: 2e8, 2: 4e8, 4: 7.9e8, 8: 8e8}
    trait(
        "peak",
        "float",
        {at: {"flops": int(peaks[at]), "peak_flops_per_second": 1e12} for at in peaks},
    )
    trait("peak", "int", {1: {"flops": 2 * 10**8}, 4: {"flops": 10**8}})
    trait(
        "latency",
        "",
        {at: loads(10 if at <= 2**15 else 50 if at <= 2**21 else 250) for at in sizes},
    )
    trait("line", "", {at: loads(25 if at < 64 else 50) for at in (8, 16, 32, 64, 128, 256)})
    trait("read-rate", "buffer", {at: {"bytes": 10**9 if at <= 2**21 else 10**8} for at in sizes})
    traits.append({"kind": "peak", "of": "half", "points": [{"name": "made/half", "at": 0}]})
    if kernel:
        rows.append(row("user/mine", [1e6], check="expected", config={}, **kernel))
        traits.append(
            {"kind": "own-kernel", "of": "half", "points": [{"name": "user/mine", "at": 0}]}
        )
    question = {
        "asks": "How long does a copy take?",
        "subject": [{"words": "The copy", "name": "made/copy"}],
        "kind": "figure",
        "says": "{subject} takes {subject.time}.",
        "in_portrait": True,
    }
    halves = {**question, "asks": "Do halves pay?", "subject": [{"name": "made/half"}]}
    return write_run(
        path,
        rows,
        inquiry={
            "questions": [question, halves],
            "charts": [],
            "yardstick": "made/copy",
            "traits": traits,
        },
        settings={"selection": {"preset": "portrait"}, "rounds": 1},
        not_measured=[{"name": "made/half", "status": "unsupported", "reason": "no halves"}],
    )
