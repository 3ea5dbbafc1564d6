"""From profile to apply, on a simulated board whose driver chooses its groups badly."""

import re
import shlex
import shutil
import signal

from own_kernel import FEW
from programs import PROGRAMS, ProgramTest
from stand_in import UNSLICED, StandInTest

PROGRAM = [PROGRAMS / "links_mali", "chain", "items=9000"]
# Milliseconds for 2^14 items. With the launch floor, the driver's choice costs 1.5× the best,
# which is no power of two.
COSTS = {"*": 10, "twice:4x1x0": 9.18, "twice:4x1x100": 6, "twice:4x1x120": 7}


class Applying(StandInTest, ProgramTest):
    tuning = None

    def setUp(self):
        super().setUp()
        self.simulate("steady", costs=COSTS)
        if Applying.tuning is None:
            self.capture(*PROGRAM)
            self.tune(*UNSLICED)
            Applying.tuning = self.folder.with_name("tuning")
            shutil.copytree(self.folder / "app", self.tuning / "app")
            shutil.copy(self.folder / "tuned.json", self.tuning)
        else:
            shutil.copy(self.tuning / "tuned.json", self.folder)
            shutil.copytree(self.tuning / "app", self.folder / "app")

    def changed(self, *words, code=0):
        self.output = self.malibench("apply", "tuned.json", "--", *PROGRAM, *words, code=code)
        return int(re.search(r"changed the group of (\d+)", self.said())[1])

    def test_the_four_commands_recover_what_the_drivers_choice_costs(self):
        command = [*PROGRAM, "repeats=40"]
        before = self.profile(*command)
        self.assertIn("driver chooses the group size in 40 of 40", " ".join(before["advice"]))
        after = self.profile(*command, options=["--from", "tuned.json"])
        gain = before["kernels"][0]["seconds"] / after["kernels"][0]["seconds"]
        self.assertAlmostEqual(gain, 1.5, delta=0.075)
        self.assertEqual(self.changed("repeats=40"), 40)
        self.assertRegex(self.said(), r"twice 9000 100 1\.[45]\d?× 40")
        self.assertEqual(self.output, self.plainly(*command))

    def test_the_printed_variables_do_the_same_alone(self):
        self.changed()
        variables = dict(
            shlex.split(line)[0].split("=", 1) for line in re.findall(r"\w+=.*", self.errors)
        )
        chain = self.write_steps(twice="2 * in[i]")
        self.rewrite_kernels("2 * in[i]", "get_local_size(0)")
        self.assertEqual(self.plainly(*PROGRAM, *chain, **variables), "sum 900000\n")
        self.assertNotEqual(self.plainly(*PROGRAM, *chain), "sum 900000\n")

    def test_only_what_was_tuned_is_changed(self):
        for other in ["group=50", "items=9100", "rows=2", "options=-DX", "binary"]:
            self.assertEqual(self.changed(other), 0, other)
        for variable in ["STAND_IN_NAME", "STAND_IN_DRIVER_VERSION"]:
            self.env[variable] = "9.9"
            self.assertEqual(self.changed(), 0, variable)
            self.assertIn("another device or driver", self.said())
            del self.env[variable]
        self.write_steps(twice="3 * in[i]")
        self.assertEqual(self.changed(), 0)

    def test_a_refused_group_runs_as_the_program_asked(self):
        self.faults("refuse-54")
        self.assertEqual(self.changed("repeats=2"), 0)
        self.assertIn("the driver refused 2", self.said())
        self.assertEqual(self.output, self.plainly(*PROGRAM))

    def test_it_exits_as_the_program_does(self):
        self.assertEqual(self.changed("exit=42", code=42), 1)
        self.assertEqual(self.changed("crashes", code=-signal.SIGABRT), 1)

    def assert_nothing_changes(self, saying):
        self.malibench("apply", "tuned.json", "--", *PROGRAM)
        self.assertIn("Nothing was changed, since " + saying, self.said())

    def test_a_gain_that_was_not_decided_is_not_applied(self):
        self.simulate("steady", costs={"*": 2})
        self.tune(*UNSLICED, "--budget=6")
        self.assert_nothing_changes("no group was shown to be faster")

    def test_the_tuning_of_an_edited_kernel_is_not_applied(self):
        (source,) = self.folder.glob("app/sources/*/program.cl")
        source.write_text(source.read_text().replace("2 * in[i]", "in[i] + in[i]"))
        self.tune(*UNSLICED, "--set", "GROUP_X=0,100")
        self.assert_nothing_changes("the tuning has no launch that apply may change")

    def test_a_group_that_changes_the_output_never_wins(self):
        self.write_steps(twice="2 * in[i] + (get_local_size(0) == 100)")
        shutil.rmtree(self.folder / "app")
        self.capture(*PROGRAM)
        self.tune(*UNSLICED, "--set", "GROUP_X=0,100,120")
        self.assertEqual(self.changed(), 1)
        self.assertRegex(self.said(), "twice 9000 120 ")

    def tune_values(self, statement, *options):
        """Returns the command."""
        self.write_with_value(statement)
        self.simulate("steady", costs={"*": 9, "with_value:4x1x100": 6})
        shutil.rmtree(self.folder / "app")
        command = [PROGRAM[0], "values", "items=9000", "values=1,2"]
        self.capture(*command)
        self.tune(*UNSLICED, "--set", "GROUP_X=0,100", *options)
        return command

    def test_one_variant_speaks_for_another_only_if_the_kernel_cannot_know_its_group(self):
        command = self.tune_values("out[i] = in[i] + value;", "--filter=001")
        self.malibench("apply", "tuned.json", "--", *command)
        self.assertIn("changed the group of 2", self.said())
        command = self.tune_values("out[i] = value == 2 ? get_local_id(0) : in[i] + 1;")
        printed = self.malibench("apply", "tuned.json", "--", *command)
        self.assertIn("no launch that apply may change", self.said())
        self.assertEqual(printed, self.plainly(*command))

    def test_any_other_file_is_refused(self):
        self.malibench("run", "--manifest", "app", "--filter=^user/", "--out", "run.json", FEW)
        for other in ["run.json", "app", "app/001-twice.toml"]:
            self.refused("apply", other, "--", "true", saying="not the tuning of a capture")
        self.refused("apply", "--", "true", saying="name the tuning first")
