"""profile: every route into OpenCL, the library as a guest, and each piece of advice."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

from product import RUNFILES, wait_until
from programs import OPENS, PROGRAMS, ProgramTest
from stand_in import LIBRARY, StandInTest


def launches_in(profile):
    return {row["name"]: (row["launches"], row["timed"]) for row in profile["kernels"]}


def advice_on(profile, words):
    return [one for one in profile["advice"] if words in one]


class Routes(ProgramTest):
    def assert_seen(self, program):
        command = [program, *self.write_steps(first="in[i] + 1", second="3 * in[i]"), "repeats=7"]
        profile = self.profile(*command)
        self.assertEqual(launches_in(profile), {"first": (7, 7), "second": (7, 7)})
        self.assertEqual(
            {row["kind"]: (row["calls"], row["bytes"]) for row in profile["transfers"]},
            {"create": (3, 18000), "read": (1, 6000)},
        )
        self.assertEqual(self.errors, self.plainly(*command))
        self.assertTrue(0 < profile["build_seconds"] < profile["wall_seconds"])
        self.assertNotIn("benchmarks", profile)

    def test_a_program_that_links_the_loader(self):
        self.assert_seen(PROGRAMS / "links_loader")

    def test_one_that_opens_it_by_name(self):
        self.assert_seen(OPENS)

    def test_one_that_opens_it_by_path(self):
        self.env["PROGRAM_LIBRARY"] = str(next(Path("/usr/lib").glob("*/libOpenCL.so.1")).resolve())
        self.assert_seen(OPENS)

    def test_one_that_links_or_opens_arms_library(self):
        self.env["STAND_IN_ICD"] = self.env["OCL_ICD_VENDORS"]
        self.assert_seen(PROGRAMS / "links_mali")
        self.env["PROGRAM_LIBRARY"] = str(LIBRARY)
        self.assert_seen(OPENS)


class Guest(ProgramTest):
    def test_it_exports_only_opencl_and_the_way_to_it(self):
        library = RUNFILES / "intercept/libmalibench-intercept.so"
        names = self.plainly(
            "nm", "-D", "--defined-only", "--extern-only", "--format=just-symbols", library
        ).split()
        self.assertEqual([name for name in names if not re.match("cl[A-Z]", name)], ["dlsym"])
        self.assertIn("clEnqueueNDRangeKernel", names)

    def test_another_librarys_next_symbol_is_still_its_own(self):
        # Behind ours, it would find itself again, and never return.
        (self.folder / "next.cc").write_text("""#include <dlfcn.h>
            extern "C" int getuid() { return ((int (*)())dlsym(RTLD_NEXT, "getuid"))() + 4200; }""")
        self.plainly("g++", "-shared", "-fPIC", "-o", "next.so", "next.cc")
        behind = 'LD_PRELOAD="$LD_PRELOAD:./next.so" exec id -ru'
        self.profile("sh", "-c", behind, code=2)
        self.assertEqual(int(self.errors), int(self.plainly("id", "-ru")) + 4200)

    def test_a_program_without_opencl_does_not_find_ours(self):
        look = "import ctypes; print(hasattr(ctypes.CDLL(None), 'clGetPlatformIDs'))"
        self.profile(sys.executable, "-c", look, code=2)
        self.assertEqual(self.errors, "False\n")

    def test_threads_with_queues_of_their_own(self):
        profile = self.profile(OPENS, "threads", "repeats=2000")
        self.assertEqual(launches_in(profile), {"add_one": (8000, 8000)})
        self.assertEqual(self.errors, "sum 2500500\n" * 4)

    def test_user_events_and_callbacks(self):
        self.assertEqual(launches_in(self.profile(OPENS, "events")), {"add_one": (3, 3)})
        self.assertEqual(self.errors, "sum 501100\n")

    def test_children_are_counted_once(self):
        profile = self.profile(OPENS, "children")
        self.assertEqual(launches_in(profile), {"add_one": (2, 2), "twice": (3, 3)})

    def test_a_crash_keeps_what_was_seen(self):
        profile = self.profile(OPENS, "chain", "repeats=5", "crashes", code=1)
        self.assertEqual((launches_in(profile), profile["signal"]), ({"twice": (5, 5)}, 6))
        self.assertEqual(self.profile(OPENS, "chain", "exit=7", code=1)["exit_code"], 7)

    def test_input_output_and_flags_pass_through(self):
        script = 'cat; echo "$@" >&2'
        command = ["profile", "--", "sh", "-c", script, "sh", "--json", "--benchmark_filter=a b"]
        output, errors = self.start(*command, stdin=subprocess.PIPE).communicate("some input\n")
        self.assertTrue(output.startswith("some input\n"), output)
        self.assertEqual(errors, "--json --benchmark_filter=a b\n")

    def test_a_signal_goes_to_the_program(self):
        script = "trap 'exit 5' TERM; touch ready; while :; do sleep 0.05; done"
        process = self.start("profile", "--json", "--", "sh", "-c", script)
        wait_until((self.folder / "ready").exists)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(json.loads(self.finish(process, 1))["exit_code"], 5)

    def test_memory_stays_flat(self):
        self.profile(OPENS, "launches", "repeats=100000")
        sizes = [int(size) for size in re.findall(r"(\d+) KiB", self.errors)]
        self.assertLess(sizes[-1] - sizes[1], 512, sizes)

    def test_no_record_is_left_behind(self):
        self.capture(OPENS, "chain")
        left = [path.suffix for path in (self.folder / ".cache/malibench").iterdir()]
        self.assertEqual(left, [".so"])


class Advice(ProgramTest):
    def test_why_no_launch_was_seen(self):
        self.assertIn("never used OpenCL", self.profile("true", code=2)["advice"][0])
        self.assertIn("no launch was seen", self.profile(OPENS, "devices", code=2)["advice"][0])
        self.assertRegex(
            self.profile(OPENS, "platforms", code=2)["advice"][0],
            r"offered 'Portable Computing Language' through /\S+/libOpenCL.so.1\.",
        )
        self.assertIn("did not load", self.profile("/sbin/ldconfig", "-V", code=2)["advice"][0])
        self.env["OCL_ICD_VENDORS"] = str(self.folder)
        self.assertTrue(advice_on(self.profile(OPENS, "chain", code=1), "PLATFORM_NOT_FOUND"))

    def test_each_fault_is_named_only_where_it_is(self):
        calm = self.profile(OPENS, "chain", "group=10", "repeats=20", "binary")
        hasty = self.profile(OPENS, "chain", "items=64", "repeats=200", "waits")
        for words in [
            "builds on every start",
            "waits after 200 of its 200",
            "too small: 200 of 200",
            "chooses the group size in 200 of 200",
        ]:
            self.assertIn("could save at most", advice_on(hasty, words)[0])
            self.assertFalse(advice_on(calm, " ".join(words.split()[:2])))
        self.assertTrue(advice_on(calm, "used a CPU"))

    def test_a_failed_build_shows_its_log(self):
        profile = self.profile(OPENS, *self.write_steps(twice="lost_name"), code=1)
        self.assertIn("lost_name", advice_on(profile, "A build failed")[0])

    def test_the_text_says_that_nothing_was_checked(self):
        printed = self.malibench("profile", "--", OPENS, "chain")
        self.assertRegex(printed, r"(?s)^sum \d+\n.*no output was checked.*\n  twice +1 .*Advice")

    def test_bad_requests(self):
        self.refused("profile", saying="name the program after --")
        self.refused("profile", "./app", saying="Put -- before the program")
        self.refused("profile", "--", "./app", saying="cannot run ./app: No such file")
        self.refused(
            "profile", "--trace", "k.cl", "--", "touch", "ran", saying="--trace k.cl would"
        )
        self.refused("profile", "--trace", "k.cl/t", "--", "touch", "ran", saying="cannot write")
        self.assertFalse((self.folder / "ran").exists())

    def test_a_trace_has_each_launch_and_no_overlap_within_a_track(self):
        profile = self.profile(OPENS, "threads", "repeats=20", options=["--trace", "trace.json"])
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        spans = [event for event in events if event["ph"] == "X"]
        kernels = [span["dur"] for span in spans if span["name"] == "add_one"]
        self.assertEqual(len(kernels), 80)
        self.assertAlmostEqual(sum(kernels) / 1e6, profile["kernels"][0]["seconds"])
        ends = {}
        for span in spans:
            self.assertGreater(span["ts"] + 1e-3, ends.get(span["tid"], 0))
            ends[span["tid"]] = span["ts"] + span["dur"]
        self.assertLess(max(ends.values()) / 1e6, profile["wall_seconds"])


class OnArmsDriver(StandInTest, ProgramTest):
    program = PROGRAMS / "links_mali"

    def test_lost_printf_output_is_shown(self):
        chain = self.write_steps(twice='i == 3 ? printf("item %d\\n", 3) : 0')
        self.assertNotIn("item", self.plainly(self.program, *chain))
        self.profile(self.program, *chain)
        self.assertRegex(self.errors, r"^item 3\nsum")

    def test_copies_in_shared_memory(self):
        profile = self.profile(self.program, "chain", "items=262144")
        self.assertIn("copies 3 MiB", advice_on(profile, "memory is shared")[0])
        self.assertFalse(advice_on(profile, "used a CPU"))

    def test_stamps_that_cannot_be_right_give_no_time(self):
        for fault in ["junk-stamps:twice", "backward-stamps", "unwritten-stamps", "no-profiling"]:
            self.faults(fault)
            (row,) = self.profile(self.program, "chain", "repeats=3")["kernels"]
            self.assertEqual((row["launches"], row["seconds"]), (3, None), fault)
