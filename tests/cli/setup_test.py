"""The wrapper and its set-up scripts, against files that stand for releases and archives."""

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
        write_tree(
            self.folder,
            {f"releases/7.7.1/bazel-7.7.1-linux-{cpu}": RELEASE for cpu in ("x86_64", "arm64")},
        )
        script = (RUNFILES / "toolchains/setup/libraries.sh").read_text()
        self.libraries = self.folder / "cache/libraries"
        for name in re.search('PINNED_LIBRARIES="(.*)"', script)[1].split():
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


class Apt(ProductTest):
    """The set-up scripts on the real apt, with sources and lists of the test's own."""

    def setUp(self):
        super().setUp()
        files = ["sources.list", "status", "lists/partial/.keep", "parts/.keep", "bin/.keep"]
        write_tree(self.folder, dict.fromkeys(files, ""))
        settings = {
            "Dir::Etc::Parts": "parts",
            "Dir::Etc::SourceParts": "parts",
            "Dir::Etc::SourceList": "sources.list",
            "Dir::State::Lists": "lists",
            "Dir::State::status": "status",
            "Dir::Cache": ".",
        }
        config = "".join(f'{key} "{self.folder / path}";\n' for key, path in settings.items())
        write_tree(self.folder, {"apt.conf": config + 'APT::Architecture "amd64";\n'})
        self.env.pop("MALIBENCH_DEBIAN_MIRROR", None)
        self.env.update(
            APT_CONFIG=str(self.folder / "apt.conf"), PATH=f"{self.folder}/bin:{self.env['PATH']}"
        )
        scripts = [RUNFILES / f"toolchains/setup/{x}.sh" for x in ("common", "packages", "roots")]
        # Nothing may be installed, so whatever needs root fails.
        start = "".join(f"source '{x}'; " for x in scripts) + "as_root() { false; }; sudo() { :; }"
        self.command = ["bash", "-euo", "pipefail", "-c", start + '; "$@"', "bash"]

    def source(self, path, suite, component="main", origin=None, packages=()):
        """With an origin, apt has fetched its lists. Nothing ever connects to it."""
        with (self.folder / "sources.list").open("a") as sources:
            sources.write(f"deb [trusted=yes] http://127.0.0.1/{path} {suite} {component}\n")
        if origin is None:
            return
        stem = f"lists/127.0.0.1_{path.replace('/', '_')}_dists_{suite}"
        entry = "Package: {0}\nVersion: 1\nArchitecture: amd64\nFilename: {0}.deb\n\n"
        index = f"{component}/binary-amd64/Packages"
        release = f"Origin: {origin}\nLabel: {origin}\nSuite: {suite}\nComponents: {component}\n"
        release += f"Date: Sat, 10 Jun 2023 00:00:00 UTC\nSHA256:\n {sha256(b'')} 1 {index}\n"
        write_tree(
            self.folder,
            {
                f"{stem}_Release": release,
                f"{stem}_{index.replace('/', '_')}": "".join(map(entry.format, packages)),
            },
        )

    def test_only_debians_own_archive_is_its_mirror(self):
        self.source("docker/linux/debian", "bookworm", "stable", "Docker")
        self.source("yarn/debian", "stable", origin="yarn")
        self.source("pi/debian", "bookworm", origin="Raspberry Pi Foundation")
        self.source("ubuntu", "jammy-updates", origin="Ubuntu")
        self.assertEqual(self.malibench("debian_mirror"), "")
        self.source("mirror/debian", "bookworm", origin="Debian")
        self.assertEqual(self.malibench("debian_mirror"), "http://127.0.0.1/mirror/debian/\n")

    def test_the_mirror_is_found_before_apt_has_any_lists(self):
        self.source("yarn/debian", "stable")
        self.source("mirror/debian", "bookworm")
        self.source("mirror/debian", "bookworm-updates")
        self.assertEqual(self.malibench("debian_mirror"), "http://127.0.0.1/mirror/debian/\n")

    def test_a_package_that_is_not_installed_is_given_its_true_cause(self):
        write_tree(self.folder, {"bin/dpkg-query": "#!/bin/sh\n"})
        (self.folder / "bin/dpkg-query").chmod(0o755)
        self.refused("need_packages", "mypy", saying="apt has no list")
        self.source("ubuntu", "jammy", origin="Ubuntu", packages=["dpkg", "mypy"])
        self.refused("need_packages", "mypy", saying="Its message above says why")
        self.refused("need_packages", "mypy", "clang-tidy-19", saying="apt has no clang-tidy-19.")
        self.refused("need_packages", "chromium", saying="only as a snap. Install Google Chrome")
        write_tree(self.folder, {"bin/google-chrome": ""})
        (self.folder / "bin/google-chrome").chmod(0o755)
        self.malibench("need_browser")

    def test_an_unknown_key_is_not_blamed_on_the_network(self):
        self.env["MALIBENCH_DEBIAN_KEYRING"] = str(self.folder / "status")
        for message, cause in [
            ("the public key is not available: NO_PUBKEY 6ED0E7B82643E131", "lacks the key of"),
            ("E: Failed to fetch", "Check the network"),
            ("No space left on device", "The message of mmdebstrap above"),
        ]:
            write_tree(self.folder, {"bin/mmdebstrap": f"#!/bin/sh\necho '{message}' >&2; exit 1"})
            (self.folder / "bin/mmdebstrap").chmod(0o755)
            self.refused("unpack_debian", "root", "arm64", "trixie", "dash", saying=cause)
            self.assertIn(message, self.errors)
