"""What scripts written for a release rely on. A later build may add to it, and take nothing."""

import json
import re

from product import BRIEF
from releases import FIXTURES, RELEASES, V0_1, V0_2, ReleaseTest

PINNED = [json.loads((release / "interface.json").read_text()) for release in RELEASES]
SELECTIONS = {
    "quick": [],
    "full": ["--preset", "full"],
    "portrait": ["--preset", "portrait"],
    "suite": ["--suite", V0_1 / "suite.json"],
    "domain": ["--domain", "3,5,41,19"],
}
SMOOTH = ["--manifest", V0_2 / "examples/smooth.toml", "--set", "N=256"]


def pinned(part):
    """What any release promised, such as the flags of each command."""
    merged = {}
    for release in PINNED:
        for name, promised in release[part].items():
            merged.setdefault(name, set()).update(promised)
    return merged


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


class Interface(ReleaseTest):
    def assert_kept(self, promised, present):
        self.assertEqual([one for one in sorted(promised) if one not in present], [])

    def printed(self, *arguments):
        return json.loads(self.malibench(*arguments))

    def assert_keys(self, output, *documents):
        self.assert_kept(pinned("keys")[output], set().union(*map(key_paths, documents)))

    def test_each_command_keeps_its_flags(self):
        for command, flags in pinned("flags").items():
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
        self.assertCountEqual(self.malibench("list").split(), PINNED[-1]["cases"]["quick"])
        for selection, cases in pinned("cases").items():
            self.assert_kept(cases, self.malibench("list", *SELECTIONS[selection]).split())

    def test_csv_columns_keep_their_places(self):
        header = self.malibench("export", V0_1 / "rounds.json").splitlines()[0].split(",")
        for release in PINNED:
            self.assertEqual(header[: len(release["columns"])], release["columns"])

    def test_a_results_file_keeps_its_keys(self):
        cases = "^(copy/width:4|scatter/remedy:inverse|branch/uniform|launch/round-trip)$"
        built_in = self.measure(cases, *BRIEF)
        spatter = self.printed("run", "--suite", V0_1 / "suite.json", "--json", *BRIEF)
        self.assert_keys("run", built_in.json, spatter)

    def test_a_manifests_row_and_a_tuning_keep_their_keys(self):
        self.own("run", "--filter=^user/", *SMOOTH[2:], manifest=SMOOTH[1])
        self.assert_keys("run manifest", self.results.json)
        self.own("tune", "--filter=^user/", manifest=V0_2 / "scale.toml")
        self.assert_keys("tune manifest", self.results.json)
        self.assert_keys("export t4", self.printed("export", "out.json", "--format", "t4"))

    def test_a_portrait_keeps_its_keys(self):
        # Measuring one takes minutes, and a busy host leaves parts unclear. So this build draws it
        # again from the stored rows.
        portrait = self.resume(V0_2 / "portrait.json")
        roofline = self.resume(V0_2 / "tune.json", "--manifest", V0_2 / "scale.toml")
        self.assert_keys("portrait", portrait.json, roofline.json)

    def test_a_soak_and_energy_keep_their_keys(self):
        sensor = self.folder / "power1_input"
        sensor.write_text("2500000")
        flags = ["--filter", "^copy/width:4$", "--env", f"MALIBENCH_POWER_SENSOR={sensor}", *BRIEF]
        self.assert_keys("soak", self.printed("soak", "--for", "1s", "--json", *flags))
        self.assert_keys("run energy", self.printed("run", "--energy", "--json", *flags))

    def test_the_json_of_each_command_keeps_its_keys(self):
        for output, arguments in {
            "devices": ["devices"],
            "list": ["list"],
            "list questions": ["list", "--questions"],
            "check": ["check"],
            "check manifest": ["check", *SMOOTH],
            "compile": ["compile", "--filter", "^copy/width:4$"],
            "compile manifest": ["compile", *SMOOTH],
        }.items():
            with self.subTest(output):
                self.assert_keys(output, self.printed(*arguments, "--json"))

    def test_comparisons_and_exported_rounds_keep_their_keys(self):
        rounds, quick = V0_1 / "rounds.json", V0_1 / "quick.json"
        upgraded = json.loads(rounds.read_text())
        upgraded["malibench"]["driver"]["version"] = "later"
        (self.folder / "upgraded.json").write_text(json.dumps(upgraded))
        compare = ["compare", "--format", "json"]
        self.assert_keys(
            "compare runs",
            self.printed(*compare, rounds, "upgraded.json"),
            self.printed(*compare, quick, quick),
        )
        other_device = FIXTURES / "format-1.json"
        self.assert_keys("compare devices", self.printed(*compare, quick, other_device))
        many = [V0_2 / f"{name}.json" for name in ("quick", "soak", "energy")]
        self.assert_keys("compare many", self.printed(*compare, *many, other_device))
        self.assert_keys("export rounds", self.printed("export", rounds, "--format", "rounds"))
