"""Where each release is pinned, and how to go on with a run that it wrote."""

import json

from own_kernel import OwnKernelTest
from product import BRIEF, RUNFILES, Results

FIXTURES = RUNFILES / "tests/fixtures"
V0_1 = FIXTURES / "release-0.1"
V0_2 = FIXTURES / "release-0.2"
RELEASES = [V0_1, V0_2]


class ReleaseTest(OwnKernelTest):
    def resume(self, file, *arguments):
        """Resumes a copy, as if it had been left unfinished, and returns the results."""
        run = Results(file)
        # A run resumes only where it began, so make this machine that place.
        here = self.measure("^copy/width:4$", *BRIEF)
        run.own.update(device=here.own["device"], driver=here.own["driver"], complete=False)
        run.json["context"]["host_name"] = here.json["context"]["host_name"]
        (self.folder / "resumed.json").write_text(json.dumps(run.json))
        command = "tune" if run.own["settings"]["tune"] else "run"
        self.malibench(command, "--resume", "resumed.json", *arguments)
        return Results(self.folder / "resumed.json")
