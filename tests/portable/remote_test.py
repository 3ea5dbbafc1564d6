"""The real armhf binary, deployed over real ssh, and run under qemu on ARM PoCL."""

import json
import os
import signal
from pathlib import Path

from own_kernel import FEW, OwnKernelTest
from product import BRIEF, RUNFILES, Results, processes_with, wait_until, write_tree
from programs import PROGRAMS, ProgramTest, step
from sshd import Board


def program_of(pid):
    try:
        return Path(f"/proc/{pid}/comm").read_text().strip()
    except OSError:
        return None


class Remote(OwnKernelTest, ProgramTest):
    def setUp(self):
        super().setUp()
        self.board = Board(self, "xu4")
        self.env.update(
            MALIBENCH_SSH=f"ssh -F {self.folder}/ssh_config",
            MALIBENCH_BOARD_BINARIES=str(RUNFILES / "release/agent"),
        )

    def board_is_idle(self):
        wait_until(lambda: not processes_with(f"BOARD={self.board.home}"), 30)

    def start_long_run(self):
        cases = [
            "--filter",
            "copy/driver|transfer/read",
            "--size",
            "64KiB",
            "--benchmark_min_time=3s",
        ]
        process = self.start("run", "--on", "xu4", "--out", "out.json", *cases)
        wait_until(lambda: self.saved_cases() or process.poll() is not None)
        return process

    def cut_the_link_of(self, process, code):
        desk = processes_with(f"MALIBENCH_SSH={self.env['MALIBENCH_SSH']}")
        (ssh,) = [pid for pid in desk if program_of(pid) == "ssh"]
        os.kill(int(ssh), signal.SIGKILL)
        self.finish(process, code)
        self.assertIn("the connection to xu4 was lost", self.errors)

    def test_a_suite_travels_and_the_binary_is_uploaded_once(self):
        (self.folder / "it's $(here).json").write_text('[{"pattern": "3,0,7", "count": 50}]')
        results = self.measure(
            "spatter|'; touch x", "--on", "xu4", "--suite", "it's $(here).json", *BRIEF
        )
        self.assertEqual([row["bytes"] for row in results.rows.values()], [8 * 3 * 50])
        self.assertIn("armv7", results.own["driver"]["opencl_version"])
        self.assertIn("Uploading the armhf binary", self.errors)
        self.assertEqual(len(json.loads(self.malibench("devices", "--on", "xu4", "--json"))), 1)
        self.assertNotIn("Uploading", self.errors)
        self.board_is_idle()

    def test_the_examples_run_on_armhf(self):
        self.run_the_examples("--on", "xu4", "--timeout", 3000)
        self.assertIn("armv7", self.results.own["driver"]["opencl_version"])

    def test_a_users_files_travel_once_and_this_machine_gives_a_second_opinion(self):
        edits = [
            ("kernel void", '#include "inc/word.h"\nkernel void'),
            ('name = "in"', 'name = "in"\nfile = "it is.raw"'),
        ]
        self.write("out[i] = i < 3 ? in[i] : WORD;", "", edits=edits)
        write_tree(
            self.folder, {"inc/word.h": "#define WORD sizeof(size_t)", "it is.raw": "?" * 1024}
        )
        printed = self.malibench(
            "check", "--manifest", "k.toml", "--on", "xu4", "--timeout", 3000, code=1
        )
        self.assertIn("out[3] is 4 on the board, and 8 on this machine", printed)
        self.assertIn("Uploading it is.raw", self.errors)
        self.own("run", "--on", "xu4", "--timeout", 3000)
        self.assertNotIn("Uploading", self.errors)
        self.board_is_idle()

    def use_the_board_target(self, build):
        """`build` stands in for Bazel, which a test cannot run."""
        checkout = self.folder / "a checkout"
        write_tree(checkout, {"bazelw": f'#!/bin/sh\necho "$@" | tee -a calls\n{build}\n'})
        (checkout / "bazelw").chmod(0o755)
        del self.env["MALIBENCH_BOARD_BINARIES"]
        self.env.update(
            BUILD_WORKING_DIRECTORY=str(self.folder), BUILD_WORKSPACE_DIRECTORY=str(checkout)
        )
        self.command = ["env", "-C", RUNFILES, "release/board"]
        return checkout / "calls"

    def test_the_board_target_builds_that_boards_binary_and_saves_in_the_users_folder(self):
        calls = self.use_the_board_target(f"mkdir bazel-bin; ln -s '{RUNFILES}/release' bazel-bin/")
        printed = self.malibench("xu4", "--filter", "copy/driver", *BRIEF)
        self.assertEqual(calls.read_text().split()[2:], ["//release/agent:malibench-armhf"])
        self.assertNotIn("//release", printed)
        (file,) = self.folder.glob("malibench-results/*")
        self.assertIn("armv7", Results(file).own["driver"]["opencl_version"])

    def test_the_board_target_uploads_no_old_binary_after_a_failed_build(self):
        self.use_the_board_target(f"mkdir bazel-bin; ln -s '{RUNFILES}/release' bazel-bin/; exit 1")
        self.refused("xu4", "devices", saying="the armhf binary was not built")
        self.assertNotIn("Uploading", self.errors)

    def test_an_agent_leaves_when_the_link_goes_silent_without_closing(self):
        silent, open_end = os.pipe()
        self.addCleanup(os.close, open_end)
        self.addCleanup(os.close, silent)
        self.assertEqual(self.start("agent", stdin=silent).wait(timeout=300), 0)

    def test_boards_run_side_by_side_and_a_dead_one_stops_no_other(self):
        Board(self, "second")
        Board(self, "dead").stop()
        boards = ["--on", "dead", "--on", "xu4", "--on", "second"]
        self.malibench("--filter", "copy/width:4", *boards, "--out", "runs", *BRIEF, code=3)
        self.assertIn("cannot reach dead", self.errors)
        runs = [Results(file) for file in (self.folder / "runs").iterdir()]
        self.assertCountEqual(
            [(run.own["label"].split()[-1], len(run.rows)) for run in runs],
            [("xu4", 1), ("second", 1)],
        )

    def test_a_cut_connection_does_not_hide_a_wrong_result(self):
        self.cut_the_link_of(self.start_long_run(), code=3)
        run = Results(self.folder / "out.json").json
        run["benchmarks"] = []
        run["malibench"]["not_measured"] = [{"name": "copy/driver", "status": "wrong_result"}]
        (self.folder / "out.json").write_text(json.dumps(run))
        process = self.start("run", "--resume", "out.json", "--on", "xu4")
        while "transfer/read" not in (line := process.stderr.readline()):
            self.assertTrue(line)
        self.cut_the_link_of(process, code=1)

    def test_a_cut_connection_keeps_what_is_done_and_can_be_resumed(self):
        self.cut_the_link_of(self.start_long_run(), code=3)
        self.assertEqual(list(self.saved_cases()), ["copy/driver"])
        self.board_is_idle()
        self.malibench("run", "--resume", "out.json", "--on", "xu4")
        self.assertEqual(len(self.saved_cases()), 2)

    def test_a_soak_keeps_its_checked_series_when_the_board_is_lost(self):
        process = self.start(
            "soak", "--on", "xu4", "--out", "out.json", "--filter", "copy/driver", *BRIEF
        )
        out = self.folder / "out.json"
        next(line for line in process.stderr if "of 10 min]" in line)
        wait_until(lambda: Results(out).own["soak"][0]["series"])
        self.cut_the_link_of(process, code=3)
        (soak,) = Results(out).own["soak"]
        self.assertLess(soak["series"][-1]["seconds"], soak["checked_seconds"])
        self.board_is_idle()

    def test_ctrl_c_leaves_nothing_running(self):
        process = self.start_long_run()
        process.send_signal(signal.SIGINT)
        self.finish(process, 130)
        self.assertFalse(Results(self.folder / "out.json").own["complete"])
        self.board_is_idle()

    def test_a_32_bit_system_on_a_64_bit_kernel_gets_the_32_bit_binary(self):
        self.board.claim("aarch64", "armhf")
        self.board.program("getconf", "echo 32")
        self.assertIn(
            "The driver works", self.malibench("check", "--on", "xu4", "--timeout", "600")
        )

    def test_what_the_user_set_up_for_logging_in_is_left_out(self):
        with (self.folder / "ssh_config").open("a") as config:
            config.write("""RemoteCommand tmux attach
                RequestTTY force
                SessionType none
                StdinNull yes
                ForkAfterAuthentication yes
                PermitLocalCommand yes
                LocalCommand touch ran
                IgnoreUnknown UseKeychain
                UseKeychain yes
                """)
        self.assertEqual(len(json.loads(self.malibench("devices", "--on", "xu4", "--json"))), 1)
        self.assertFalse((self.folder / "ran").exists())

    def test_each_way_of_not_getting_started_has_its_own_message(self):
        def fails(saying):
            self.refused("devices", "--on", "xu4", saying=saying, code=3)

        self.board.claim("riscv64", "armhf")
        fails("the architecture 'riscv64'")
        self.board.claim("armv7l", "armhf", "ulimit -f 100")
        fails("is full")
        self.board.claim("armv7l", "armhf", "export MALIBENCH_BOARD_FOLDER=/dev/null/x")
        fails("cannot be written")
        self.board.claim("armv7l", "armhf")
        self.board.program(
            "chmod", "true"
        )  # As on a noexec mount, the file never becomes executable.
        fails("is mounted noexec")
        (self.board.home / "authorized_keys").write_text("")
        fails("refused the key")
        (self.board.home / "known_hosts").write_text("")
        fails("host key of xu4 is unknown")

    def test_what_a_board_sends_is_not_trusted(self):
        self.board.claim("armv7l", "armhf", "export MALIBENCH_RUN_UNDER=liar")
        for reply in ["[[[", '{"result": {"devices": 7}}', '{"error": 5}', '{"error": "x"}']:
            script = f"[ $2 = agent ] || {{ echo ${{1##*-}}; exit; }}; printf '\\033[2J' >&2; echo @malibench ready; read l; echo '@malibench {reply}'; cat"
            self.board.program("liar", script)
            self.refused("devices", "--on", "xu4", saying="cannot be read", code=3)
            self.assertNotIn("\033", self.errors)

    def test_a_program_is_tuned_on_the_board(self):
        write_tree(self.board.home, {"k.cl": step("twice", "2 * in[i]")})
        emulated = [RUNFILES / "toolchains/emulate.sh", "armhf", PROGRAMS / "opens-armhf"]
        command, on = [*emulated, "chain", "items=60", "repeats=3"], ["--on", "xu4"]
        self.assertEqual(self.profile(*command, options=on)["kernels"][0]["timed"], 3)
        self.assertEqual(self.capture(*command, options=on)["share_of_time"], 1)
        self.tune(*on, "--budget=2", FEW)
        self.force_a_winner()
        printed = self.malibench("apply", *on, "tuned.json", "--", *command, "exit=3", code=3)
        self.assertEqual(printed, "sum 3660\n")
        self.assertIn("changed the group of 3", " ".join(self.errors.split()))
        self.board_is_idle()

    def test_a_programs_input_output_and_signals_travel(self):
        text = "it's a line\n" * 300_000
        script = (
            "trap 'echo stopped >&2; exit 5' INT; cat; touch ready; while :; do sleep 0.1; done"
        )
        (self.folder / "input").write_text(text)
        with (self.folder / "input").open() as source, (self.folder / "output").open("w") as sink:
            command = ["profile", "--on", "xu4", "--", "sh", "-c", script]
            process = self.start(*command, stdin=source, stdout=sink)
        wait_until(lambda: (self.board.home / "ready").exists() or process.poll() is not None)
        process.send_signal(signal.SIGINT)
        self.finish(process, 1)
        self.assertIn("stopped", self.errors)
        output = (self.folder / "output").read_text()
        self.assertTrue(output.startswith(text) and "code 5" in output, output[-500:])
        self.board_is_idle()
