"""A driver's maintainer: known failures, the driver's variables, several boards, the nightly job."""

import json
import re
import shlex
import subprocess
import sys
from xml.etree import ElementTree

import jsonschema
import stand_in
from product import BRIEF, RUNFILES, Results, write_tree

COPY = "copy/driver"
GATHER = "gather/element/bytes:16"  # Few shapes, so it is quick.
# Makes a real run of one round, and then gives it fixed times for as many as were asked for, so that
# no verdict hangs on how busy this machine is.
SHORTENED_RUN = """
import json, os, pathlib, subprocess, sys
command = sys.argv[1:]
at = command.index("--rounds") + 1
rounds, command[at] = int(command[at]), "1"
code = subprocess.call(command)
file = pathlib.Path(command[command.index("--out") + 1])
run = json.loads(file.read_text())
for row in run["benchmarks"]:
    times = [int(os.environ["NANOSECONDS"]) + i for i in range(rounds)]
    row.update(round_times=times, noise=0.001, timer="device")
file.write_text(json.dumps(run))
sys.exit(code)
"""


class OnBoards(stand_in.StandInTest):
    """Each board is a shell on this machine, and the one named "off" does not answer."""

    def setUp(self):
        super().setUp()
        self.product = shlex.join(map(str, self.command))
        self.program("ssh", 'case "$*" in *" off sh") exit 255;; esac; exec sh')
        for architecture in ("x86_64", "arm64"):
            self.program(f"malibench-{architecture}", f'exec {self.product} "$@"')
        self.env.update(
            MALIBENCH_SSH=str(self.folder / "bin/ssh"),
            MALIBENCH_BOARD_BINARIES=str(self.folder / "bin"),
            MALIBENCH_BOARD_FOLDER=str(self.folder / "board"),
        )

    def program(self, name, script):
        write_tree(self.folder, {f"bin/{name}": f"#!/bin/sh\n{script}\n"})
        (self.folder / "bin" / name).chmod(0o755)

    def printed(self, *arguments, code=0):
        return json.loads(self.malibench(*arguments, "--json", code=code))

    def break_gathers(self):
        self.rewrite_kernels("void gather(", "void renamed(")


class KnownFailures(OnBoards):
    def test_a_listed_failure_is_reported_and_fails_nothing_until_it_passes_again(self):
        self.break_gathers()
        write_tree(self.folder, {"known": f"{GATHER}  # since r17\n", "typo": GATHER[1:]})
        both = [f"{COPY}|{GATHER}", *BRIEF, "--expect"]
        self.measure(*both, "typo", code=1)
        self.assertIn(f"Did you mean '{GATHER}'?", self.errors)
        results = self.measure(*both, "known")
        self.assertEqual(results.missing[GATHER]["status"], "failed")
        self.assertIn(f"{GATHER} failed, as expected", self.output)
        self.assertEqual(self.malibench("show", "out.json"), self.output)
        suite = ElementTree.fromstring(self.malibench("export", "out.json", "--format", "junit"))[0]
        self.assertEqual((suite.get("errors"), suite.get("skipped")), ("0", "1"))
        self.rewrite_kernels("", "")
        self.measure(*both, "known")
        self.assertIn(f"{GATHER} passes again", self.output)

    def test_listed_crashes_do_not_use_up_the_runs_patience(self):
        self.faults("crash:gather")
        cases = [f"gather/element/bytes:{size}" for size in (2, 4, 8, 16)]
        write_tree(self.folder, {"known": "\n".join(cases)})
        results = self.measure("|".join(cases), *BRIEF, "--expect", "known")
        self.assertTrue(results.own["complete"])
        self.assertCountEqual(results.missing, cases)


class Variables(OnBoards):
    def test_a_variable_reaches_discovery_and_the_worker_here_and_on_a_board(self):
        odd = "it's $(odd)\n=; `x`"
        variables = ["--env", "STAND_IN_PROFILE=g610", "--env", f"file={odd}"]
        for place in ([], ["--on", "a"]):
            (device,) = self.printed("devices", *place, *variables)
            self.assertIn("LODX", device["name"])
            results = self.measure(COPY, *BRIEF, *place, *variables)
            self.assertIn("LODX", results.own["device"]["name"])
            self.assertEqual(
                results.own["settings"]["environment"], {"STAND_IN_PROFILE": "g610", "file": odd}
            )
        jsonschema.validate(
            results.json, json.loads((RUNFILES / "docs/results.schema.json").read_text())
        )
        self.assertIn("LODX", self.printed("compile", "--filter", GATHER, *variables)["device"])

    def test_the_dynamic_loaders_variables_work_too(self):
        (self.vendors / "libelsewhere.so").symlink_to(stand_in.LIBRARY)
        library = ["--env", "MALIBENCH_OPENCL_LIBRARY=libelsewhere.so"]
        for place in ([], ["--on", "a"]):
            self.malibench("devices", *place, *library, code=3)
            found = self.printed(
                "devices", *place, *library, f"--env=LD_LIBRARY_PATH={self.vendors}"
            )
            self.assertEqual(found[0]["library"], "libelsewhere.so")

    def test_a_boards_own_variables_apply_to_the_upload_and_the_start(self):
        self.program("under", 'touch started; exec "$@"')
        folder, under = "MALIBENCH_BOARD_FOLDER=kept here", "MALIBENCH_RUN_UNDER=bin/under"
        self.malibench("devices", "--on", "a", "--env", folder, "--env", under)
        self.assertEqual(len(list((self.folder / "kept here").iterdir())), 1)
        self.assertTrue((self.folder / "started").exists())

    def test_a_resumed_run_keeps_its_variables_and_takes_no_others(self):
        run = self.measure(COPY, *BRIEF, "--env", "STAND_IN_PROFILE=g610").json
        run["benchmarks"], run["malibench"]["complete"] = [], False
        write_tree(self.folder, {"out.json": json.dumps(run)})
        self.refused("run", "--resume", "out.json", "--env", "A=1", saying="with another --env")
        self.malibench("run", "--resume", "out.json")
        self.assertIn(COPY, self.saved_cases())

    def test_a_malformed_variable_is_refused(self):
        for command in (["run"], ["tune"], ["check"], ["compile"], ["devices"], ["init", "k.cl"]):
            self.refused(*command, "--env", "A", saying="--env takes NAME=VALUE")
            self.refused(*command, "--env", "A;B=1", saying="'A;B' cannot name a variable")


class SeveralDevices(OnBoards):
    def test_json_is_one_document_in_the_order_of_the_boards(self):
        boards = ["--on", "b", "--on", "off", "--on", "a"]
        devices = self.printed("devices", *boards, code=3)
        self.assertEqual([device["host"] for device in devices], ["b", "b", "a", "a"])
        builds = self.printed("compile", "--filter", GATHER, *boards, code=3)
        self.assertEqual([build["host"] for build in builds], ["b", "a"])
        runs = self.printed("run", "--filter", COPY, *BRIEF, *boards, code=3)
        self.assertEqual([run["malibench"]["label"][-4:] for run in runs], ["on b", "on a"])
        tunings = self.printed("tune", "--filter", COPY, *BRIEF, "--device", "all")
        self.assertEqual([run["malibench"]["device"]["compute_units"] for run in tunings], [4, 2])

    def test_runs_made_apart_join_the_column_of_their_host(self):
        for targets in (["--on", "me@b"], ["--on", "a", "--on", "b"], ["--on", "c"]):
            self.malibench("run", "--filter", COPY, *BRIEF, *targets)
        table = json.loads(self.malibench("compare", "malibench-results", "--format", "json"))
        runs = {device["title"][-1]: device["runs"] for device in table["devices"]}
        self.assertEqual(runs, {"a": 1, "b": 2, "c": 1})

    def test_a_run_on_several_ends_with_their_table(self):
        for targets in (["--on", "a", "--on", "b"], ["--device", "all"]):
            output = self.malibench("run", "--filter", "launch/round-trip", *BRIEF, *targets)
            table = output[output.index("The devices side by side") :]
            self.assertRegex(table, r"Launch time +[\d.]+ [num]s.* +[\d.]+ [num]s")
            self.assertRegex(table, r"Bandwidth +not measured +not measured")


class NightlyJob(OnBoards):
    def test_excluding_takes_cases_from_the_quick_suite_and_adds_none(self):
        quick = self.malibench("list").split()
        self.assertEqual(
            self.malibench("list", "--exclude", "^launch/", "--exclude", "^transfer/").split(),
            [name for name in quick if not name.startswith(("launch/", "transfer/"))],
        )
        self.refused("list", "--exclude", "lanuch", saying="Did you mean 'launch'?")
        self.refused("list", "--exclude", ".", saying="leaves no case")
        self.refused("list", "--exclude", "(", saying="not a regular expression")

    def night(self, code, nanoseconds=1000):
        self.env["NANOSECONDS"] = str(nanoseconds)
        manual = (RUNFILES / "docs/dashboards.md").read_text()
        (script,) = re.findall(r"```sh\n(#!/bin/sh\n.*?)```", manual, re.DOTALL)
        done = subprocess.run(
            ["sh", "-c", script], cwd=self.folder, env=self.env, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return done.stdout

    def test_the_manuals_script_lives_with_a_known_failure_and_catches_a_slowdown(self):
        few = ["--filter", f"^({COPY}|{GATHER}|launch/round-trip)$", *BRIEF]
        write_tree(self.folder, {"shortened.py": SHORTENED_RUN})
        shortened = (
            f'{shlex.quote(sys.executable)} shortened.py {self.product} "$@" {shlex.join(few)}'
        )
        self.program("malibench", f'[ $1 = run ] && exec {shortened}\nexec {self.product} "$@"')
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"
        self.program("ping", "exit 1")
        self.assertIn("the board is off", self.night(0))

        self.program("ping", "exit 0")
        self.break_gathers()
        self.night(1)
        write_tree(self.folder, {"known-failures.txt": GATHER})
        self.night(0)
        baseline = Results(self.folder / "baseline.json")
        self.assertEqual((list(baseline.rows), list(baseline.missing)), ([COPY], [GATHER]))

        self.assertIn("### No regression", self.night(0))
        self.assertIn("### Regression", self.night(1, nanoseconds=1200))
        failed = ElementTree.parse(self.folder / "junit.xml").findall(".//testcase[failure]")
        self.assertEqual([test.get("name") for test in failed], [COPY, "gate"])
        self.assertTrue((self.folder / "public/index.html").exists())
        write_tree(self.folder, {"known-failures.txt": ""})
        self.assertRegex(
            self.night(1, nanoseconds=1200), "(?s)slower.*still failed|still failed.*slower"
        )
        self.night(1)
