"""The wrapper on a machine with no conda client, against files that stand for the makers' release."""

import hashlib
import re
import shutil
import subprocess
import tarfile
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
    "cp",
    "g++",
    "ar",
    "tar",
    "gzip",
    "xz",
]
RELEASE = '#!/bin/sh\necho "bazel $2"\n'


def sha256(data):
    return hashlib.sha256(data).hexdigest()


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
        script = (RUNFILES / "toolchains/setup/libraries.sh").read_text()
        self.libraries = self.folder / "cache/libraries"
        for name in re.search(r"for name in (.*); do", script)[1].split():
            write_tree(self.libraries, {f"{name}/copyright": "", f"{name}.ready": ""})
        # With no apt-get on this PATH, the wrapper takes the machine for another distribution.
        (self.folder / "bin").mkdir()
        for tool in TOOLS:
            (self.folder / "bin" / tool).symlink_to(shutil.which(tool))
        self.env = {
            "PATH": str(self.folder / "bin"),
            "MALIBENCH_CACHE": str(self.folder / "cache"),
            "MALIBENCH_BAZEL_RELEASES": (self.folder / "releases").as_uri(),
            "MALIBENCH_GITHUB": (self.folder / "github").as_uri(),
        }
        self.command = [self.folder / "bazelw"]

    def edit(self, script, pattern, text):
        path = Path(self.folder, "toolchains/setup", script)
        path.write_text(re.sub(pattern, text, path.read_text()))

    def pin_bazel(self):
        self.edit("tools.sh", r"\]=[0-9a-f]{64}", "]=" + sha256(RELEASE.encode()))

    def publish(self, library, path, files):
        """Takes a library out of the cache, and offers these files as its makers' archive."""
        self.pin_bazel()
        shutil.rmtree(self.libraries / library)
        write_tree(self.folder / library, files)
        archive = self.folder / "github" / path
        archive.parent.mkdir(parents=True)
        with tarfile.open(archive, "w:gz") as packed:
            packed.add(self.folder / library, "top")
        return archive

    def test_a_release_with_the_pinned_checksum_is_installed_once(self):
        self.pin_bazel()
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
        (self.folder / "bin/g++").unlink()
        self.refused("version", saying="install these programs from your distribution: g++")

    def test_a_library_comes_from_its_makers_if_the_mirror_lacks_it_and_only_as_pinned(self):
        files = {"include/fmt/core.h": "header", "LICENSE.rst": "licence"}
        archive = self.publish("fmt-9.1.0", "fmtlib/fmt/archive/refs/tags/9.1.0.tar.gz", files)
        self.env["MALIBENCH_DEBIAN_MIRROR"] = (self.folder / "empty-mirror").as_uri()
        self.refused("version", saying="9.1.0.tar.gz does not have the checksum")
        self.edit("libraries.sh", "[0-9a-f]{64}", sha256(archive.read_bytes()))
        self.malibench("version")
        self.assertEqual((self.libraries / "fmt-9.1.0/fmt/core.h").read_text(), "header")
        self.assertEqual((self.libraries / "fmt-9.1.0/copyright").read_text(), "licence")

    def test_the_chart_library_is_pinned_by_its_script(self):
        path = "chartjs/Chart.js/releases/download/v3.9.1/chart.js-3.9.1.tgz"
        self.publish("chartjs-3.9.1", path, {"dist/chart.min.js": "script", "LICENSE.md": ""})
        self.refused("version", saying="does not have the checksum")
        self.assertFalse((self.libraries / "chartjs-3.9.1/chart.min.js").exists())
        self.edit("libraries.sh", "[0-9a-f]{64}", sha256(b"script"))
        self.malibench("version")
        self.assertEqual((self.libraries / "chartjs-3.9.1/chart.min.js").read_text(), "script")

    def test_a_library_out_of_reach_names_the_cure(self):
        self.pin_bazel()
        shutil.rmtree(self.libraries / "json-3.11.2")
        self.refused("version", saying="cannot download json-3.11.2. Check the network, or name")
