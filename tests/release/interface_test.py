"""What scripts written for release 0.1 rely on. A later build may add to it, and take nothing."""

import json
import re

from product import BRIEF, RUNFILES, ProductTest

RELEASE = RUNFILES / "tests/fixtures/release-0.1"
PINNED = json.loads((RELEASE / "interface.json").read_text())


def key_paths(value, path=""):
    """Every key as a path, such as .benchmarks[].shape.width"""
    if isinstance(value, list):
        return {found for item in value for found in key_paths(item, path + "[]")}
    if isinstance(value, dict):
        return {
            found
            for key, item in value.items()
            for found in (f"{path}.{key}", *key_paths(item, f"{path}.{key}"))
        }
    return set()


class Interface(ProductTest):
    def assert_kept(self, pinned, present):
        self.assertEqual([one for one in pinned if one not in present], [])

    def printed(self, *arguments):
        return json.loads(self.malibench(*arguments))

    def assert_keys(self, output, *documents):
        self.assert_kept(PINNED["keys"][output], set().union(*map(key_paths, documents)))

    def test_each_command_keeps_its_flags(self):
        for command, flags in PINNED["flags"].items():
            with self.subTest(command):
                usage = self.malibench(*command.split()[1:], "--help")
                listed = re.findall(r"^ {1,8}(-[-\w,]+)", usage, re.MULTILINE)
                self.assert_kept(flags, ",".join(listed).split(","))

    def test_google_benchmarks_flags_still_work(self):
        selection = "--benchmark_filter=^copy/width:4$"
        self.assertEqual(self.malibench("--benchmark_list_tests", selection), "copy/width:4\n")
        printed = self.printed(
            *BRIEF,
            selection,
            "--benchmark_repetitions=2",
            "--benchmark_context=a=1,b=2",
            "--benchmark_format=json",
            "--benchmark_out=out.json",
            "--benchmark_out_format=json",
        )
        self.assertEqual(printed["context"]["b"], "2")
        self.assertEqual(len(self.saved_cases()["copy/width:4"]["round_times"]), 2)

    def test_the_quick_suite_keeps_its_cases_and_no_case_is_lost(self):
        added = ["copy/loads:scalar", "copy/loads:vector"]
        added += ["compute/mad/type:float", "compute/mad/type:half", "latency/memory"]
        added += ["transfer/pinned-write"]
        self.assertCountEqual(self.malibench("list").split(), PINNED["cases"]["quick"] + added)
        for selection, arguments in [
            ("full", ["--preset", "full"]),
            ("suite", ["--suite", RELEASE / "suite.json"]),
            ("domain", ["--domain", "3,5,41,19"]),
        ]:
            self.assert_kept(PINNED["cases"][selection], self.malibench("list", *arguments).split())

    def test_csv_columns_keep_their_places(self):
        header = self.malibench("export", RELEASE / "rounds.json").splitlines()[0].split(",")
        self.assertEqual(header[: len(PINNED["columns"])], PINNED["columns"])

    def test_a_results_file_keeps_its_keys(self):
        cases = "^(copy/width:4|scatter/remedy:inverse|branch/uniform|launch/round-trip)$"
        built_in = self.measure(cases, *BRIEF)
        spatter = self.printed("run", "--suite", RELEASE / "suite.json", "--json", *BRIEF)
        self.assert_keys("run", built_in.json, spatter)

    def test_the_json_of_each_command_keeps_its_keys(self):
        for command, *arguments in [
            ["devices"],
            ["list"],
            ["check"],
            ["compile", "--filter", "^copy/width:4$"],
        ]:
            with self.subTest(command):
                self.assert_keys(command, self.printed(command, "--json", *arguments))

    def test_comparisons_and_exported_rounds_keep_their_keys(self):
        rounds, quick = RELEASE / "rounds.json", RELEASE / "quick.json"
        upgraded = json.loads(rounds.read_text())
        upgraded["malibench"]["driver"]["version"] = "later"
        (self.folder / "upgraded.json").write_text(json.dumps(upgraded))
        compare = ["compare", "--format", "json"]
        self.assert_keys(
            "compare runs",
            self.printed(*compare, rounds, "upgraded.json"),
            self.printed(*compare, quick, quick),
        )
        other_device = RUNFILES / "tests/fixtures/format-1.json"
        self.assert_keys("compare devices", self.printed(*compare, quick, other_device))
        self.assert_keys("export rounds", self.printed("export", rounds, "--format", "rounds"))
