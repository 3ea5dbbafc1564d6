"""The wrapper on a machine with no conda client, against files that stand for the makers' release."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

from product import RUNFILES, ProductTest, write_tree

TOOLS = [
    "bash",
    "env",
    "dirname",
    "readlink",
    "mkdir",
    "flock",
    "rm",
    "touch",
    "curl",
    "sha256sum",
    "mv",
    "chmod",
    "cat",
    "uname",
]
RELEASE = '#!/bin/sh\necho "bazel $2"\n'


class MakersRelease(ProductTest):
    def setUp(self):
        super().setUp()
        shutil.copy(RUNFILES / "bazelw", self.folder)
        shutil.copytree(RUNFILES / "toolchains/setup", self.folder / "toolchains/setup")
        write_tree(self.folder, {"cache/distdir/v1.9.1.tar.gz": "", "cache/distdir.ready": ""})
        write_tree(
            self.folder,
            {f"releases/7.7.1/bazel-7.7.1-linux-{cpu}": RELEASE for cpu in ("x86_64", "arm64")},
        )
        # With no apt-get on this PATH, the wrapper takes the machine for another distribution.
        (self.folder / "bin").mkdir()
        for tool in TOOLS:
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool))
        self.env = {
            "PATH": str(self.folder / "bin"),
            "MALIBENCH_CACHE": str(self.folder / "cache"),
            "MALIBENCH_BAZEL_RELEASES": (self.folder / "releases").as_uri(),
        }
        self.command = [self.folder / "bazelw"]

    def edit(self, script, pattern, text):
        path = Path(self.folder, "toolchains/setup", script)
        path.write_text(re.sub(pattern, text, path.read_text()))

    def test_a_release_with_the_pinned_checksum_is_installed_once(self):
        self.edit(
            "tools.sh", r"\]=[0-9a-f]{64}", "]=" + hashlib.sha256(RELEASE.encode()).hexdigest()
        )
        self.assertEqual(self.finish(self.start("version")), "bazel version\n")
        self.assertIn("installing file://", self.errors)
        self.assertEqual((self.finish(self.start("info")), self.errors), ("bazel info\n", ""))

    def test_any_other_file_is_discarded_and_never_run(self):
        for _ in range(2):
            self.refused("version", saying="does not have the checksum")
        self.assertEqual(
            subprocess.getoutput(f"find {self.folder}/cache -name 'bazel*' -type f -size +0"), ""
        )

    def test_another_distribution_is_told_what_to_install(self):
        self.edit("packages.sh", "/usr/include/CLI/CLI.hpp", "/absent/CLI.hpp")
        self.refused("version", saying="equivalents of these Debian packages: libcli11-dev")
