"""Coming with a question and no case names, and reading the answer again later."""

import json
import signal

from product import BRIEF, Results, wait_until
from stand_in import StandInTest


class Asking(StandInTest):
    def test_the_questions_are_listed_with_their_cases_and_need_no_device(self):
        self.env["MALIBENCH_OPENCL_LIBRARY"] = "/nowhere.so"
        questions = json.loads(self.malibench("list", "--questions", "--json"))
        self.assertEqual(
            self.malibench("list", "--questions").split(),
            [word for one in questions for word in one["question"].split() + one["cases"]],
        )
        needed = {name for one in questions for name in one["cases"]}
        self.assertLessEqual(needed, set(self.malibench("list", "--preset", "full").split()))
        self.assertTrue(needed - set(self.malibench("list").split()))

    def test_a_filter_lists_the_questions_it_touches_with_the_cases_it_lacks(self):
        (question,) = json.loads(
            self.malibench("list", "--questions", "--filter", "fused/outputs:2", "--json")
        )
        self.assertCountEqual(
            question["cases"], self.malibench("list", "--ask", "Two-Output").split()
        )

    def test_words_that_match_nothing_are_refused_before_any_driver_is_loaded(self):
        self.faults("crash:load")
        for command in ("run", "tune", "list"):
            self.refused(command, "--ask", "colunm", saying="Did you mean 'column'?")
        self.refused("run", "--ask=", saying="--ask is empty")

    def test_an_interrupted_question_is_shown_and_resumed(self):
        cases = self.malibench("list", "--ask", "two outputs").split()
        process = self.start("--ask", "two outputs", "--out", "out.json", "--rounds", 1000, *BRIEF)
        wait_until(self.saved_cases)
        process.send_signal(signal.SIGINT)
        printed = self.finish(process, 130)
        self.assertIn("incomplete", printed)
        self.assertEqual(self.malibench("show", "out.json"), printed)
        self.assertIn("malibench run --resume out.json", self.errors)

        self.refused("run", "--resume", "out.json", "--ask", "scatter", saying="selection/ask")
        stopped = Results(self.folder / "out.json")
        stopped.own["settings"]["rounds"] = 1
        (self.folder / "out.json").write_text(json.dumps(stopped.json))
        self.malibench("run", "--resume", "out.json")
        results = Results(self.folder / "out.json")
        self.assertCountEqual(results.rows, cases)
        (question,) = results.own["inquiry"]["questions"]
        self.assertIn("two outputs", question["asks"])


class Showing(StandInTest):
    def test_a_run_is_printed_as_it_was_with_its_gaps_in_place(self):
        self.faults("skip:mark")
        cases = "^copy/(driver|sweep/size:1GiB)|pattern:random|round-trip|spatter"
        self.measure(cases, "--preset", "full", "--pattern", "3,0,7", *BRIEF, code=1)
        self.assertRegex(self.output, r"(?s)unsupported.*gather/.*round-trip +wrong.*spatter/")
        self.env["MALIBENCH_OPENCL_LIBRARY"] = "/nowhere.so"
        self.assertEqual(self.malibench("show", "out.json"), self.output)

    def test_a_folder_of_a_run_and_a_tune_is_printed_in_turn(self):
        (self.folder / "both").mkdir()
        printed = [
            self.malibench(name, "--filter", "copy/width:4", "--out", f"both/{name}.json", *BRIEF)
            for name in ("run", "tune")
        ]
        self.assertEqual(self.malibench("show", "both"), "".join(printed))
        self.assertEqual(self.errors, "From both/run.json\nFrom both/tune.json\n")

    def test_what_is_no_results_file_is_named(self):
        (self.folder / "other.json").write_text("{}")
        self.refused("show", "other.json", saying="other.json: it is not a malibench results file")
        self.refused("show", "absent.json", saying="absent.json")
        self.refused("show", saying="required")
