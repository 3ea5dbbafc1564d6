"""The release: what its binaries need, and that it installs and works."""

import re
import shutil
import subprocess

from product import BRIEF, RUNFILES, ProductTest
from programs import OPENS, ProgramTest

GLIBC = {"libc.so.6", "libm.so.6", "libdl.so.2", "libpthread.so.0", "librt.so.1"}


class Binaries(ProductTest):
    def test_each_is_small_stripped_and_needs_only_an_old_glibc(self):
        for name, machine in [("armhf", "ARM"), ("arm64", "AArch64"), ("x86_64", "X86-64")]:
            binary = RUNFILES / f"release/malibench-{name}"
            elf = subprocess.check_output(["readelf", "--all", "--wide", binary], text=True)
            self.assertRegex(elf, f"Machine: .*{machine}")
            self.assertLess(binary.stat().st_size, 6_000_000)
            self.assertNotRegex(elf, r"\.symtab|\.debug_")
            needed = set(re.findall(r"\(NEEDED\).*\[(.+)\]", elf))
            self.assertEqual(
                {library for library in needed - GLIBC if not library.startswith("ld-linux")}, set()
            )
            versions = re.findall(r"Name: (\w+)_([\d.]+) +Flags", elf)
            self.assertEqual({owner for owner, _ in versions}, {"GLIBC"})
            self.assertLessEqual(
                max([*map(int, number.split("."))] for _, number in versions), [2, 17]
            )
            self.assertEqual("hard-float ABI" in elf, name == "armhf")

    def test_each_copies_and_compares_with_glibc_and_leaves_the_driver_to_do_the_same(self):
        for name in ["armhf", "arm64", "x86_64"]:
            binary = RUNFILES / f"release/malibench-{name}"
            symbols = subprocess.check_output(["readelf", "-W", "--dyn-syms", binary], text=True)
            found = re.findall(r"(\w+) (bcmp|mem(?:cmp|cpy|move|set))\b", symbols)
            self.assertEqual(
                sorted(found), [("UND", "memcmp"), ("UND", "memmove"), ("UND", "memset")], name
            )


class Archive(ProgramTest):
    def unpack(self):
        (archive,) = RUNFILES.glob("release/malibench-*.tar.gz")
        subprocess.check_call(["tar", "xzf", archive], cwd=self.folder)
        return self.folder / archive.name.removesuffix(".tar.gz")

    def test_it_installs_and_works_on_its_own(self):
        tree, prefix = self.unpack(), self.folder / "my tools"
        subprocess.check_call([tree / "install.sh", prefix])
        shutil.rmtree(tree)
        self.command = [prefix / "bin/malibench"]
        self.assertIn(tree.name.replace("-", " ") + " (", self.malibench("--version"))
        self.assertIn("cases checked and timed", self.malibench("--out", "out.json", *BRIEF))
        self.assertGreater(len(self.saved_cases()), 60)
        program = [shutil.copy(OPENS, self.folder), *self.write_steps(twice="2 * in[i]")]
        self.assertEqual([row["name"] for row in self.profile(*program)["kernels"]], ["twice"])
        self.assertEqual(len(self.capture(*program)["captured"]), 1)
        example = prefix / "share/doc/malibench/examples/total.toml"
        self.malibench(
            "run", "--manifest", example, "--exclude", "^(copy|compute)/", "--out", "own.json"
        )
        self.assertEqual(
            list(self.saved_cases("own.json")), ["user/total/N:65536", "user/total/N:1048576"]
        )
        self.malibench("report", "out.json", "own.json")
        self.assertIn("Permission is hereby granted", (self.folder / "report.html").read_text())
        self.assertTrue((prefix / "share/doc/malibench/kernels/stencil.cl").exists())
        self.assertEqual(len(list(prefix.glob("libexec/malibench/malibench-*"))), 3)
        self.assertEqual(len(list(prefix.glob("share/doc/malibench/third-party/*"))), 10)

    def test_a_damaged_one_is_refused(self):
        tree = self.unpack()
        (tree / "libexec/malibench/malibench-armhf").write_text("cut short")
        self.command = [tree / "install.sh"]
        self.malibench(self.folder / "prefix", code=2)
        self.assertFalse((self.folder / "prefix").exists())
