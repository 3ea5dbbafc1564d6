"""What a run keeps for the next, what it builds ahead, and what it prints meanwhile."""

import json
import time

from product import BRIEF, ProductTest, Results, write_tree
from stand_in import StandInTest


class LastWinners(StandInTest):
    def setUp(self):
        super().setUp()
        del self.env["MALIBENCH_WINNERS"]
        self.env.pop("XDG_CACHE_HOME", None)

    def shapes(self, *options):
        results = self.measure("^copy/width:4$", *BRIEF, *options)
        return [row["shape"] for row in results.rows["copy/width:4"]["shapes"]]

    def remember(self, **changes):
        """Makes one shape the last winner, with no runner-up that luck could put ahead."""
        (self.file,) = (self.folder / ".cache/malibench").glob("winners-*.json")
        (search,) = json.loads(self.file.read_text())
        search.update({"shapes": [{"width": 4, "items": 1, "group": 32}], **changes})
        self.file.write_text(json.dumps([search]))
        return search["shapes"]

    def test_a_later_run_starts_from_them_and_still_checks(self):
        first = self.shapes()
        self.assertGreater(len(first), 2)
        remembered = self.remember()
        before = self.file.read_text()
        self.assertEqual(self.shapes(), remembered)
        self.assertEqual(self.file.read_text(), before)
        self.faults("skip:copy")
        wrong = self.measure("^copy/width:4$", *BRIEF, code=1)
        self.assertEqual(wrong.missing["copy/width:4"]["status"], "wrong_result")

    def test_other_conditions_and_a_gate_search_afresh(self):
        whole = len(self.shapes())
        self.remember()
        saved = self.file.read_text()
        for options in (["--env", "A=1"], ["--quirk", "no-fill=on"], ["--rounds", 2]):
            self.assertEqual(len(self.shapes(*options)), whole, options)
            self.file.write_text(saved)

    def test_old_impossible_or_damaged_ones_are_passed_over(self):
        whole = len(self.shapes())
        self.remember(time=int(time.time()) - 8 * 24 * 3600)
        self.assertEqual(len(self.shapes()), whole)
        self.remember(shapes=[{"width": 3, "items": "-DX"}])
        self.assertEqual(len(self.shapes()), whole)
        self.file.write_text('[{"shapes": 7')
        self.assertEqual(len(self.shapes()), whole)
        self.env["MALIBENCH_WINNERS"] = str(self.file / "not a folder")
        self.assertEqual(len(self.shapes()), whole)


class QuickSuite(ProductTest):
    def test_it_builds_ahead_and_prints_its_answers_in_60_lines(self):
        self.env["MALIBENCH_BUILDERS"] = "2"
        printed = self.malibench("--size", "64KiB", "--out", "out.json")
        results = Results(self.folder / "out.json")
        self.assertLessEqual(printed.count("\n") + 1, 60)
        self.assertIn(f"{len(results.rows)} cases checked and timed", printed)
        self.assertIn(results.own["findings"][0], " ".join(printed.split()))
        self.assertIn(": malibench show out.json", " ".join(printed.split()))
        self.assertNotIn("\n  copy/best ", printed)
        whole = self.malibench("run", "--resume", "out.json", "--every-case")
        self.assertEqual(whole, self.malibench("show", "out.json"))
        self.assertIn("\n  copy/best ", whole)


class CompilerOutput(ProductTest):
    def test_its_count_of_warnings_is_left_out_and_its_log_is_not(self):
        self.env["POCL_KERNEL_CACHE"] = "0"
        source = "#warning mind the gap\nkernel void k(global int* o) { o[0] = lacking; }"
        manifest = 'name = "k"\nsource = "k.cl"\nkernel = "k"\nglobal = [1]\n[[argument]]\n'
        manifest += 'name = "o"\ntype = "int"\ncount = 1\noutput = true\nexpect = "7"\n'
        write_tree(self.folder, {"k.cl": source, "k.toml": manifest})
        self.assertIn("lacking", self.malibench("run", "--manifest", "k.toml", code=1))
        self.assertNotIn("generated", self.errors)
