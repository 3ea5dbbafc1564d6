"""Usage: count_tests.py BAZEL_EVENTS EXIT_CODE. Prints 'passed NAME' or 'failed NAME' per test."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def outcomes(events: Path) -> Iterator[tuple[bool, str]]:
    for event in map(json.loads, events.read_text().splitlines()):
        if "testResult" not in event:
            continue
        target = event["id"]["testResult"]["label"]
        files = {file["name"]: file["uri"] for file in event["testResult"]["testActionOutput"]}
        cases = ElementTree.parse(unquote(urlparse(files["test.xml"]).path)).iter("testcase")
        all_passed = True
        for case in cases:
            passed = all(case.find(tag) is None for tag in ("failure", "error", "skipped"))
            all_passed = all_passed and passed
            yield passed, f"{target} {case.get('name')}"
        # A target can fail outside its cases, as when a sanitizer reports.
        if all_passed and event["testResult"]["status"] != "PASSED":
            yield False, target


def main() -> None:
    results = list(outcomes(Path(sys.argv[1])))
    if sys.argv[2] != "0" and all(passed for passed, _ in results):
        results.append((False, f"bazel, with exit code {sys.argv[2]}"))
    for passed, name in results:
        print("passed" if passed else "failed", name)


main()
