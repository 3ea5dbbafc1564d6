"""Boards over real ssh that need more than the armhf binary and its system."""

import json

from product import BRIEF, RUNFILES, write_tree
from programs import PROGRAMS, ProgramTest, step
from sshd import Board, LeanBoard


class OtherBoards(ProgramTest):
    def setUp(self):
        super().setUp()
        self.board = Board(self, "xu4")
        self.env.update(
            MALIBENCH_SSH=f"ssh -F {self.folder}/ssh_config",
            MALIBENCH_BOARD_BINARIES=str(RUNFILES / "release"),
        )

    def test_a_64_bit_board_gets_the_arm64_binary_and_measures(self):
        self.board.claim("aarch64", "arm64")
        results = self.measure("copy/width:4|launch/printf", "--on", "xu4", *BRIEF)
        self.assertEqual(len(results.rows), 2)
        self.assertIn("aarch64", results.own["driver"]["opencl_version"])

    def test_a_64_bit_program_is_captured(self):
        self.board.claim("aarch64", "arm64")
        write_tree(self.board.home, {"k.cl": step("twice", "2 * in[i]")})
        command = [RUNFILES / "toolchains/emulate.sh", "arm64", PROGRAMS / "opens-arm64", "chain"]
        self.assertEqual(self.capture(*command, options=["--on", "xu4"])["share_of_time"], 1)

    def test_a_board_with_only_busybox_and_dropbear(self):
        lean = LeanBoard(self, "lean")
        lean.remove("cksum", "md5sum", "head", "getconf")

        def uploads():
            self.assertEqual(
                len(json.loads(self.malibench("devices", "--on", "lean", "--json"))), 1
            )
            return "Uploading the armhf binary" in self.errors

        lean.claim("armv7l", "armhf", "ulimit -f 100")
        self.refused("devices", "--on", "lean", saying="is full", code=3)
        # Nothing but a failure to start shows that this system has 32 bits.
        lean.claim("aarch64", "armhf")
        self.assertTrue(uploads())
        lean.claim("armv7l", "armhf")
        self.assertFalse(uploads())
        for stored in (lean.home / ".cache/malibench").glob("malibench-*"):
            stored.write_bytes(bytes(stored.stat().st_size))
        self.assertTrue(uploads())
        lean.remove("dd")
        self.refused("devices", "--on", "lean", saying="lean lacks dd", code=3)
