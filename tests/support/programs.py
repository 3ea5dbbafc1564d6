"""Running a user's program under profile, capture and apply."""

import json
import re
import subprocess

from own_kernel import FEW, kernel
from product import RUNFILES, ProductTest, write_tree

PROGRAMS = RUNFILES / "tests/programs"
OPENS = PROGRAMS / "opens"


def step(name, value):
    """A kernel for the program's chain. `value` may use in[i]."""
    return (
        f"kernel void {name}(global const float* in, global float* out) {{\n"
        "  const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);\n"
        f"  out[i] = {value};\n}}\n"
    )


class ProgramTest(ProductTest):
    def setUp(self):
        super().setUp()
        self.env.pop("XDG_CACHE_HOME", None)
        self.write_steps(twice="2 * in[i]")

    def write_steps(self, start="", **steps):
        """Returns the words that run them in turn."""
        source = start + "".join(step(name, value) for name, value in steps.items())
        write_tree(self.folder, {"k.cl": source})
        return ["chain", "kernels=" + ",".join(steps)]

    def write_with_value(self, statement):
        """The kernel of the program's scenario "values"."""
        signature = "global const float* in, global float* out, int value"
        write_tree(self.folder, {"k.cl": kernel(statement, "with_value", signature)})

    def plainly(self, *command, **variables):
        """What the program prints without malibench."""
        return subprocess.run(
            command,
            cwd=self.folder,
            env=self.env | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=True,
        ).stdout

    def profile(self, *command, options=(), code=0):
        return json.loads(self.malibench("profile", "--json", *options, "--", *command, code=code))

    def capture(self, *command, options=(), code=0, out="app"):
        printed = self.malibench(
            "capture", "--json", "--out", out, *options, "--", *command, code=code
        )
        return json.loads(printed)

    def tune(self, *options):
        return self.malibench("tune", "--manifest", "app", "--out", "tuned.json", *options)

    def said(self):
        return " ".join(self.errors.split())

    def force_a_winner(self):
        """Gives each row of tuned.json a gain, for the last group that passed its check.

        Whether PoCL has a real one is a matter of chance, and apply must have something to change.
        """
        path = self.folder / "tuned.json"
        run = json.loads(path.read_text())
        for row in run["benchmarks"]:
            winner = [trial for trial in row["trials"] if trial["status"] == "measured"][-1]
            winner["time"] = row["trials"][0]["time"] / 2
            row["config"] = winner["config"]
            row["launch"]["local_size"] = list(winner["config"].values())
            row["search"]["gain"] = {"degrees": 50, "error": 0.001, "ratio": 0.5, "spread": 0.01}
        path.write_text(json.dumps(run))


class ApplicationTest(ProgramTest):
    """The whole way from profile to apply, for a program that we did not write."""

    def launches_by_pocl(self, command):
        log = self.folder / "pocl.log"
        output = self.plainly(*command, POCL_TRACING="text", POCL_TRACING_OPT=str(log))
        return output, len(re.findall(r"ndrange_kernel \| complete", log.read_text()))

    def go_the_whole_way(self, *command):
        output, launches = self.launches_by_pocl(command)
        self.assertGreater(launches, 0)
        profile = self.profile(*command)
        self.assertEqual(profile["launches"], launches)
        self.assertEqual(sum(row["timed"] for row in profile["kernels"]), launches)
        self.assertIn(output, self.errors)
        capture = self.capture(*command)
        self.assertIn(output, self.errors)
        self.assertEqual(capture["launches"], launches)
        self.assertGreaterEqual(capture["share_of_time"], 0.95, capture["not_captured"])
        tunable = [row["manifest"][:3] for row in capture["captured"] if row["tunable"]]
        self.tune("--filter", "|".join(f"/{one}-" for one in tunable or ["001"]), "--budget=3", FEW)
        if tunable:
            self.force_a_winner()
        self.assertEqual(self.malibench("apply", "tuned.json", "--", *command), output)
        self.assertRegex(self.said(), r"changed the group of [1-9]" if tunable else "Nothing was")
