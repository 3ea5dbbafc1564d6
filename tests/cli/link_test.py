"""The link to a board, which here is a shell on this machine."""

import json
import os
import shutil
import signal
import subprocess
import time

from own_kernel import OwnKernelTest
from product import BINARY, wait_until, write_tree

# Stands for ssh. It logs what the desk sends. After `limit` bytes, if that file exists, the link
# goes silent without closing.
LINK = """#!/usr/bin/python3
import os, pathlib, subprocess, time
limit = pathlib.Path("limit")
left = int(limit.read_text()) if limit.exists() else 1 << 40
shell = subprocess.Popen(["sh"], stdin=subprocess.PIPE, start_new_session=True)
pathlib.Path("shell").write_text(str(shell.pid))
with open("sent", "wb", buffering=0) as log:
    while left and (block := os.read(0, min(left, 65536))):
        left -= log.write(block)
        shell.stdin.write(block)
        shell.stdin.flush()
if left:
    shell.stdin.close()
else:
    pathlib.Path("silent").touch()
shell.wait()
"""


class Link(OwnKernelTest):
    def setUp(self):
        super().setUp()
        write_tree(self.folder, {"bin/ssh": LINK})
        (self.folder / "bin/ssh").chmod(0o755)
        for architecture in ("x86_64", "arm64"):
            shutil.copy(BINARY, self.folder / f"bin/malibench-{architecture}")
        self.board = self.folder / "board"
        self.env.update(
            MALIBENCH_SSH=str(self.folder / "bin/ssh"),
            MALIBENCH_BOARD_BINARIES=str(self.folder / "bin"),
            MALIBENCH_BOARD_FOLDER=str(self.board),
        )

    def fragments(self):
        return [file for file in self.board.glob("*") if "." in file.name]

    def stall(self, limit, *command):
        """Starts a command whose link goes silent in mid-upload, and returns the board's shell."""
        before = set(self.fragments())
        write_tree(self.folder, {"limit": str(limit)})
        self.desk = self.start(*command, "--on", "a")
        wait_until((self.folder / "silent").exists)
        wait_until(lambda: set(self.fragments()) - before)
        for name in ("limit", "silent"):
            (self.folder / name).unlink()
        return int((self.folder / "shell").read_text())

    def stall_in_a_users_file(self):
        self.malibench("devices", "--on", "a")
        edits = [("N = 256", "N = 1048576"), ('name = "in"', 'name = "in"\nfile = "in.raw"')]
        self.write(edits=edits)
        (self.folder / "in.raw").write_bytes(b"\0\0\x80\x3f" * (1 << 20))
        return self.stall(3 << 20, "run", "--manifest", "k.toml")

    def end(self, shell, how):
        os.killpg(shell, how)
        self.finish(self.desk, 3)

    def test_the_board_hears_from_a_desk_that_is_busy_with_its_own_probes(self):
        self.write()
        # The desk's driver is this file, which nothing ever writes, so loading it blocks.
        os.mkfifo(self.folder / "slow.so")
        board_only = "--env=MALIBENCH_OPENCL_LIBRARY=libOpenCL.so.1"
        self.env["MALIBENCH_OPENCL_LIBRARY"] = str(self.folder / "slow.so")
        desk = self.start("check", "--manifest", "k.toml", "--on", "a", board_only)
        writer = []

        def desk_is_busy():
            try:
                writer.append(os.open(self.folder / "slow.so", os.O_WRONLY | os.O_NONBLOCK))
            except OSError:
                self.assertIsNone(desk.poll())
            return writer

        wait_until(desk_is_busy)
        self.addCleanup(os.close, writer[0])
        sent = (self.folder / "sent").read_bytes()
        wait_until(lambda: (self.folder / "sent").read_bytes().startswith(sent + b"\n\n\n"), 25)

    def test_an_agent_waits_for_a_request_that_takes_over_a_minute_to_arrive(self):
        agent = self.start("agent", stdin=subprocess.PIPE)
        for _ in range(65):
            agent.stdin.write(" ")
            agent.stdin.flush()
            time.sleep(1)
        self.assertIsNone(agent.poll())

    def test_a_stored_binary_is_replaced_if_it_is_damaged_though_it_still_starts(self):
        self.malibench("devices", "--on", "a")
        self.malibench("devices", "--on", "a")
        self.assertNotIn("Uploading", self.errors)
        (stored,) = self.board.iterdir()
        whole = stored.read_bytes()
        stored.write_bytes(whole.replace(b"get_global_id", b"get_global_ID"))
        self.assertNotEqual(stored.read_bytes(), whole)
        self.malibench("devices", "--on", "a")
        self.assertEqual(stored.read_bytes(), whole)

    def test_an_upload_of_the_binary_that_is_hung_up_on_leaves_nothing(self):
        self.end(self.stall(100_000, "devices"), signal.SIGHUP)
        self.assertEqual(list(self.board.iterdir()), [])

    def test_an_upload_of_a_users_file_that_is_hung_up_on_leaves_nothing(self):
        self.end(self.stall_in_a_users_file(), signal.SIGHUP)
        self.assertEqual(self.fragments(), [])

    def test_what_a_killed_upload_leaves_goes_at_the_next_connection(self):
        for _ in range(2):
            self.end(self.stall(100_000, "devices"), signal.SIGKILL)
            self.assertEqual(len(self.fragments()), 1)
        self.end(self.stall_in_a_users_file(), signal.SIGKILL)
        self.assertEqual(len(self.fragments()), 1)
        self.malibench("devices", "--on", "a")
        self.assertEqual(self.fragments(), [])

    def test_an_upload_in_progress_is_left_alone_until_it_has_stalled_for_long(self):
        for start in (lambda: self.stall(100_000, "devices"), self.stall_in_a_users_file):
            self.addCleanup(os.killpg, start(), signal.SIGKILL)
        # A board that shares this folder has processes of its own.
        write_tree(self.board, {"malibench-part.99999999@elsewhere": ""})
        self.own("run", "--on", "a")
        self.assertEqual(len(self.fragments()), 3)
        for fragment in self.fragments():
            os.utime(fragment, (time.time() - 3600,) * 2)
        self.assertEqual(len(json.loads(self.malibench("devices", "--on", "a", "--json"))), 1)
        self.assertEqual(self.fragments(), [])
