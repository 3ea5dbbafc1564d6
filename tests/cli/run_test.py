"""The command line, on PoCL."""

import json
import os
import pty
import resource
import signal

import jsonschema
from product import BRIEF, RUNFILES, ProductTest, Results, wait_until

COMMANDS = [
    "run",
    "devices",
    "list",
    "check",
    "compile",
    "tune",
    "show",
    "compare",
    "report",
    "export",
]


class Arguments(ProductTest):
    def test_every_command_has_help_with_an_example(self):
        for command in COMMANDS:
            self.assertIn(f"Example:\n  malibench {command} ", self.malibench(command, "--help"))
        self.assertRegex(self.malibench("--version"), r"^malibench \d+\.\d+\.\d+ \(\S+\)\n$")

    def test_a_slip_of_the_finger_gets_the_nearest_word(self):
        self.refused("comprae", saying="'compare'")
        self.refused("run", "--fliter=copy", saying="'--filter'")
        self.refused("list", "--filter", "stencli", saying="'stencil'")
        self.refused("list", "--preset", "ful", saying="'full'")
        self.refused("devices", "--quirk", "zero-cpy=on", saying="'zero-copy'")

    def test_bad_values_are_named(self):
        for flag, value in [
            ("--rounds", "0"), ("--rounds", "1.5"), ("--timeout", "nan"), ("--size", "0"),
            ("--context", "commit"), ("--quirk", "zero-copy"), ("--device", "7"), ("--out", ""),
        ]:  # fmt: skip
            self.refused("run", flag, value, saying=flag)
        self.refused("run", "--context", "caches=x", saying="'caches'")
        self.refused("run", "--domain", "0,0,999,1", *BRIEF, saying="does not lie within the grid")
        self.refused("run", "--size", "900GiB", saying="The largest that would is --size")
        self.refused("run", "--device", "gpu", saying="no usable OpenCL device", code=3)
        self.assertEqual(list(self.folder.glob("malibench-results/*")), [])

    def test_a_host_cannot_become_an_option_or_a_command(self):
        for host in ["-oProxyCommand=touch x", "a;touch x", "a b", "$(touch x)", "me@-x", ""]:
            self.refused("devices", f"--on={host}", saying="is not a host")

    def test_listing_needs_no_opencl(self):
        self.env["MALIBENCH_OPENCL_LIBRARY"] = "/nowhere.so"
        (case,) = json.loads(
            self.malibench("list", "--pattern", "UNIFORM:4:3:NR", "--count", "10", "--json")
        )
        self.assertEqual(
            [case[key] for key in ("pattern", "delta", "count", "bytes")],
            [[0, 3, 6, 9], 12, 10, 320],
        )
        self.refused("run", saying="/nowhere.so", code=3)

    def test_a_suite_reads_the_same_however_it_was_saved(self):
        text = '[\r\n{"Kernel": "GATHER", "pattern": [3, "0"], "count": "7"}\r\n]'
        clean = self.malibench("list", "--pattern", "3,0", "--count", "7", "--json")
        (self.folder / "suite.json").write_bytes(text.encode("utf-16"))
        self.refused("list", "--suite", "suite.json", saying="If it is UTF-16, save it as UTF-8")
        (self.folder / "suite.json").write_bytes(text.encode("utf-8-sig"))
        self.assertEqual(self.malibench("list", "--suite", "suite.json", "--json"), clean)
        self.refused(
            "run", "--suite", "suite.json", "--out", "suite.json", saying="overwrite an input"
        )

    def test_google_benchmarks_spellings_work_or_are_refused(self):
        self.assertEqual(
            self.malibench("--benchmark_list_tests", "--benchmark_filter=copy/b"), "copy/best\n"
        )
        self.env["BENCHMARK_LIST_TESTS"] = "true"
        printed = self.malibench(
            "--benchmark_filter=copy/driver", "--benchmark_repetitions=2", "--benchmark_out=out.json",
            "--benchmark_format=json", "--benchmark_context=a=1,b=2", *BRIEF,
        )  # fmt: skip
        results = Results(self.folder / "out.json")
        self.assertEqual(json.loads(printed), results.json)
        self.assertEqual(results.rows["copy/driver"]["iterations"], 6)
        self.assertEqual(results.json["context"]["b"], "2")
        self.refused(
            "--benchmark_perf_counters=CYCLES", saying="--benchmark_perf_counters cannot be"
        )


class Running(ProductTest):
    def test_the_file_fits_its_schema_and_its_own_arithmetic(self):
        results = self.measure(
            "stream/|gather/pattern:random|branch/uniform|sweep/size:1GiB|:inverse", *BRIEF
        )
        jsonschema.validate(
            results.json, json.loads((RUNFILES / "docs/results.schema.json").read_text())
        )
        row = results.rows["gather/pattern:random"]
        self.assertEqual((row["bytes"], row["index_bytes"]), (2 * 65536, 65536))
        self.assertAlmostEqual(row["bytes_per_second"] * row["real_time"] / 1e9, row["bytes"], 3)
        self.assertEqual(row["shape"], row["shapes"][0]["shape"])
        self.assertGreater(results.rows["scatter/remedy:inverse"]["preparation_time"], 0)
        self.assertEqual(results.missing["copy/sweep/size:1GiB"]["status"], "unsupported")
        self.assertIn("No usable GPU was found", self.errors)

    def test_arrays_cross_in_several_pieces_where_they_cannot_be_mapped(self):
        cases = ["copy/driver", "image/copy/storage:image"]
        options = ["--quirk", "host-buffers=off", "--size", "9000028", "--benchmark_min_time=1x"]
        self.assertCountEqual(self.measure("|".join(cases), *options).rows, cases)

    def test_a_suite_takes_no_more_room_in_the_results_so_a_huge_one_can_be_read_back(self):
        suite = json.dumps([{"pattern": list(range(20_000)), "count": 1}], separators=(",", ":"))
        (self.folder / "long.json").write_text(suite)
        self.measure("spatter", "--suite", "long.json", *BRIEF)
        self.assertLess((self.folder / "out.json").stat().st_size, 1.1 * len(suite))

    def test_a_run_that_measures_nothing_is_no_success(self):
        self.assertEqual(self.measure("sweep/size:1GiB", *BRIEF, code=2).rows, {})

    def test_every_run_gets_a_file_of_its_own_in_the_users_folder(self):
        (self.folder / "user").mkdir()
        self.env["BUILD_WORKING_DIRECTORY"] = str(self.folder / "user")
        for _ in range(3):
            self.malibench("--filter", "copy/driver", *BRIEF)
        self.assertEqual(len(list(self.folder.glob("user/malibench-results/*"))), 3)

    def test_a_grid_is_run_as_given_and_tuned_with_square_groups(self):
        grid = ["--size", "70x33", "--benchmark_min_time=3x"]
        cases = "stencil/local-tile|image/gather/storage:image"
        self.malibench("tune", "--filter", cases, "--out", "out.json", *grid)
        rows = Results(self.folder / "out.json").rows
        for name, cell in [("stencil/local-tile", 4), ("image/gather/storage:image", 16)]:
            row = rows[name]
            self.assertEqual(row["size"], 70 * 33 * cell)
            self.assertCountEqual(
                [
                    (one["shape"]["group"], one["shape"].get("group_columns"))
                    for one in row["shapes"]
                ],
                [(64, None), (128, None), (256, None), (64, 8), (256, 16)],
            )
        self.assertEqual(rows["stencil/local-tile"]["bytes"], 16 * 70 * 33)
        self.malibench("report", "out.json", "--out", "page.html")
        self.assertIn(
            '"group 256","group 8x8","group 16x16"', (self.folder / "page.html").read_text()
        )

        for size in ("70x33", "33X70"):
            rows = self.measure("stencil/local-tile|copy/driver", *grid[2:], "--size", size).rows
            for tried in rows["stencil/local-tile"]["shapes"]:
                self.assertCountEqual(tried["shape"], ["width", "items", "group"])
            self.assertEqual(rows["copy/driver"]["size"], 4 * 70 * 33)
            (self.folder / "out.json").rename(self.folder / f"{size}.json")
        self.assertIn("the sizes differ", self.malibench("compare", "70x33.json", "33X70.json"))

    def test_a_bad_grid_is_named(self):
        for size in ("0x5", "1920x", "x1080", "4x4x4", "-4x4", "1.5x2", "2Kx1K"):
            self.refused("run", f"--size={size}", saying="Write WIDTHxHEIGHT")
        for size in ("65537x1", "65536x65536", "4294967296x4294967296"):
            self.refused("run", "--size", size, saying="too large")
        self.refused("run", "--size", "65536x16384", saying="65536x16384 does not fit in memory")

    def test_tune_keeps_every_shape_and_says_how_to_use_the_best(self):
        printed = self.malibench("tune", "--filter", "copy/width:4", "--out", "out.json", *BRIEF)
        row = Results(self.folder / "out.json").rows["copy/width:4"]
        self.assertEqual(
            sorted(tried["shape"]["group"] for tried in row["shapes"]), [32, 64, 128, 256, 512]
        )
        self.assertIn(
            f'"-DWIDTH=4 -DITEMS=1", and launch it with local size {{{row["shape"]["group"]}}}',
            " ".join(printed.split()),
        )

    def test_compile_lists_each_shape(self):
        builds = json.loads(self.malibench("compile", "--filter", "copy/width:[12]$", "--json"))[
            "kernels"
        ]
        self.assertEqual(
            [build["options"] for build in builds], ["-DWIDTH=1 -DITEMS=1", "-DWIDTH=2 -DITEMS=1"]
        )
        self.assertGreater(builds[0]["group_limit"], 0)

    def test_only_a_terminal_gets_colour_and_not_with_no_color(self):
        def on_terminal():
            ours, theirs = pty.openpty()
            self.finish(self.start("devices", stdout=theirs))
            return os.read(ours, 100)

        self.env.update(TERM="xterm", NO_COLOR="")
        self.assertNotIn("\033", self.malibench("devices"))
        self.assertIn(b"\033[1m", on_terminal())
        self.env["NO_COLOR"] = "1"
        self.assertNotIn(b"\033", on_terminal())

    def test_an_unwritable_place_is_reported_before_any_measuring(self):
        (self.folder / "file").write_text("")
        self.refused("run", "--out", "file/out.json", saying="cannot write")
        self.assertNotIn("[1/", self.errors)

    def test_old_results_stay_until_something_is_measured_and_runs_do_not_share_a_file(self):
        before = self.measure("copy/driver", *BRIEF).json
        slow = self.start(
            "--filter", "copy/driver", "--out", "out.json", "--benchmark_min_time=900s"
        )
        wait_until((self.folder / ".out.json.lock").exists)
        self.refused(
            "--filter", "copy/driver", "--out", "./out.json", saying="another run is writing"
        )
        slow.send_signal(signal.SIGINT)
        self.finish(slow, 130)
        self.assertNotIn("Saved", self.errors)
        self.assertEqual(Results(self.folder / "out.json").json, before)

        self.malibench("--pattern", "0,8124999997", "--out", "out.json", code=2)
        self.assertEqual(Results(self.folder / "out.json.previous").json, before)
        after = Results(self.folder / "out.json")
        self.assertEqual((len(after.rows), len(after.missing)), (0, 1))
        self.assertIn("folded by Spatter's boundary", " ".join(after.own["warnings"]))

    def test_out_may_be_stdout(self):
        log = self.folder / "log"
        log.write_text("before\n")
        with log.open("a") as file:
            flags = ["--filter", "copy/driver", "--out", "/dev/stdout", *BRIEF]
            self.finish(self.start(*flags, stdout=file))
        first, document = log.read_text().split("\n", 1)
        self.assertEqual(first, "before")
        self.assertTrue(json.loads(document)["malibench"]["complete"])

    def test_a_full_disk_leaves_the_previous_file_whole(self):
        before = self.measure("copy/driver", *BRIEF).json
        # A limit on file size fails a write in the same way.
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))  # noqa: E731
        self.finish(self.start("--filter", "copy/driver", "--out", "out.json", preexec_fn=limit), 2)
        self.assertIn("cannot write", self.errors)
        self.assertEqual(Results(self.folder / "out.json").json, before)
