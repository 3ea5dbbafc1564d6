"""A board: a real sshd on loopback, with a user, keys and a home of its own."""

import os
import shlex
import shutil
import socket
import subprocess

from product import CACHE, RUNFILES, wait_until, write_tree


def new_key(path):
    subprocess.check_call(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path])
    return path.with_suffix(".pub").read_text()


class Board:
    """It says that it is an ARM machine, runs programs under qemu, and chatters at every login."""

    def __init__(self, test, name):
        self.name = name
        self.home = home = test.folder / name
        home.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.claim("armv7l", "armhf")
        # As root, sshd would want a privilege-separation folder on the host.
        unprivileged = (
            ["unshare", "--map-user=1000", "--map-group=1000"] if os.geteuid() == 0 else []
        )
        user, group = (1000, 1000) if unprivileged else (os.geteuid(), os.getegid())
        files = {
            "authorized_keys": new_key(home / "user_key"),
            "known_hosts": f"[127.0.0.1]:{self.port} {new_key(home / 'host_key')}",
            "passwd": f"odroid:x:{user}:{group}::{home}:/bin/sh\n",
            "group": f"odroid:x:{group}:\n",
            "banner": "Authorised use only\n",
            "sshd_config": f"""ListenAddress 127.0.0.1:{self.port}
                HostKey {home}/host_key
                AuthorizedKeysFile {home}/authorized_keys
                Banner {home}/banner
                PidFile none
                StrictModes no
                PasswordAuthentication no
                KbdInteractiveAuthentication no
                ForceCommand . {home}/profile; printf '{{"motd": 1}}\\\\nWelcome'; exec $SSH_ORIGINAL_COMMAND
                """,
        }
        write_tree(home, files)
        with (test.folder / "ssh_config").open("a") as config:
            config.write(f"""Host {name}
                HostName 127.0.0.1
                Port {self.port}
                User odroid
                IdentityFile {home}/user_key
                IdentitiesOnly yes
                UserKnownHostsFile {home}/known_hosts
                BatchMode yes
                """)
        accounts = [
            "LD_PRELOAD=libnss_wrapper.so",
            f"NSS_WRAPPER_PASSWD={home}/passwd",
            f"NSS_WRAPPER_GROUP={home}/group",
        ]
        with (home / "log").open("w") as log:
            command = [*unprivileged, "env", *accounts, *self.server_command()]
            self.server = subprocess.Popen(command, stderr=log)
        test.addCleanup(self.stop)
        wait_until(self.is_listening, 30)

    def server_command(self):
        return ["/usr/sbin/sshd", "-D", "-e", "-f", self.home / "sshd_config"]

    def is_listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def claim(self, machine, system, profile=""):
        """Sets what uname says, the system that programs run on, and more of the login profile."""
        variables = {
            "PATH": f"{self.home}/bin:/usr/bin:/bin",
            "MALIBENCH_CACHE": CACHE,
            "MALIBENCH_RUN_UNDER": f"{RUNFILES}/toolchains/emulate.sh {system}",
            "BOARD": self.home,
        }
        exports = "".join(
            f"export {key}={shlex.quote(str(value))}\n" for key, value in variables.items()
        )
        write_tree(self.home, {"profile": exports + profile})
        self.program("uname", f"echo {machine}")

    def program(self, name, script):
        (self.home / "bin" / name).unlink(missing_ok=True)  # It may be a link to the host's.
        write_tree(self.home, {f"bin/{name}": f"#!/bin/sh\n{script}\n"})
        (self.home / "bin" / name).chmod(0o755)

    def stop(self):
        self.server.terminate()
        self.server.wait()


class LeanBoard(Board):
    """Dropbear, and no shell or tool but those of busybox."""

    def server_command(self):
        home = self.home
        write_tree(home, {".ssh/authorized_keys": (home / "authorized_keys").read_text()})
        for path in (home, home / ".ssh", home / ".ssh/authorized_keys"):
            path.chmod(0o700)
        convert = ["dropbearconvert", "openssh", "dropbear", home / "host_key", home / "key"]
        subprocess.run(convert, check=True, capture_output=True)
        busybox = shutil.which("busybox")
        for tool in subprocess.check_output([busybox, "--list"], text=True).split():
            if tool != "uname":
                (home / "bin" / tool).symlink_to(busybox)
        login = f". {home}/profile; exec $SSH_ORIGINAL_COMMAND"
        options = ["-F", "-E", "-s", "-r", home / "key", "-P", home / "pid", "-c", login]
        return ["/usr/sbin/dropbear", *options, "-p", f"127.0.0.1:{self.port}"]

    def claim(self, machine, system, profile=""):
        # The emulator is no part of the board, and keeps the host's tools.
        lean = 'MALIBENCH_RUN_UNDER="/usr/bin/env PATH=$PATH $MALIBENCH_RUN_UNDER" PATH=$BOARD/bin'
        super().claim(machine, system, f"{lean}\n{profile}")

    def remove(self, *tools):
        for tool in tools:
            (self.home / "bin" / tool).unlink(missing_ok=True)
