"""A portable binary makes its data with NEON or AVX2, which a change of inlining can silently undo."""

import subprocess

from product import RUNFILES, ProductTest


class Instructions(ProductTest):
    def count(self, system, size):
        """qemu logs a line for each."""
        program = RUNFILES / f"tests/portable/makes_data-{system}"
        with subprocess.Popen(
            [RUNFILES / "toolchains/emulate.sh", system, program, str(size)],
            env=self.env | {"QEMU_SINGLESTEP": "1", "QEMU_LOG": "exec,nochain"},
            stderr=subprocess.PIPE,
        ) as qemu:
            count = sum(line.startswith(b"Trace") for line in qemu.stderr)
        self.assertEqual(qemu.returncode, 0)
        return count

    def test_an_element_takes_fewer_than_a_scalar_loop_could(self):
        elements = 65536
        for system in ["armhf", "arm64"]:
            more = self.count(system, 8 * elements) - self.count(system, 4 * elements)
            each = more / (2 * elements)
            print(f"{system}: {each:.1f} instructions for each element")
            self.assertTrue(1 < each < 5, f"{system}: {each}")

    def test_the_desktop_binary_multiplies_eight_integers_at_once(self):
        binary = RUNFILES / "release/malibench-x86_64"
        code = subprocess.check_output(["objdump", "--disassemble", binary], text=True)
        self.assertTrue(any("vpmulld" in line and "ymm" in line for line in code.splitlines()))
