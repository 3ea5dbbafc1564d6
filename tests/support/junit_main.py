"""Runs one file of unittest cases, and tells Bazel the result of each."""

import os
import runpy
import sys
import unittest
from xml.etree import ElementTree


def main():
    loader = unittest.TestLoader()
    chosen = os.environ.get("TESTBRIDGE_TEST_ONLY", "")  # From --test_filter, as in GoogleTest.
    loader.testNamePatterns = [f"*{part}*" for part in chosen.split(":")]
    tests = [
        test
        for value in runpy.run_path(sys.argv[1]).values()
        if isinstance(value, type) and issubclass(value, unittest.TestCase)
        for test in loader.loadTestsFromTestCase(value)
    ]
    names = [test.id() for test in tests]
    result = unittest.TextTestRunner(verbosity=2).run(unittest.TestSuite(tests))
    # A skipped test counts as failed: none may be passed over in silence.
    bad = [test.id() for test, _ in result.failures + result.errors + result.skipped]
    suite = ElementTree.Element("testsuite", name=sys.argv[1])
    for name in names:
        case = ElementTree.SubElement(suite, "testcase", name=name.rpartition(".")[2])
        if any(one.split(" ")[0] in (name, "setUpClass") for one in bad):
            ElementTree.SubElement(case, "failure")
    ElementTree.ElementTree(suite).write(os.environ["XML_OUTPUT_FILE"])
    return 1 if bad or not names else 0


sys.exit(main())
