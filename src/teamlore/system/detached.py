"""Starts a child that may outlive this process, and that the host does not wait for."""

import os
import subprocess
import sys
from collections.abc import Sequence

# Windows' flags for a new process. `subprocess` has their names only there.
_NEW_PROCESS_GROUP = 0x00000200
_BREAKAWAY_FROM_JOB = 0x01000000
# With no console at all, each git that the child runs would open a window.
_HIDDEN_CONSOLE = 0x08000000


def start(
    command: Sequence[str], folder: str, stdin: int, stdout: int
) -> "subprocess.Popen[bytes]":
    """Start it with `PIPE` or `DEVNULL` for each stream, so that it shares none with the host."""

    def started(flags: int) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            command,
            cwd=folder,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            start_new_session=not flags,
            creationflags=flags,
        )

    if sys.platform != "win32":
        return started(0)
    try:
        # A host may put the hook in a job, whose processes all end with it.
        return started(_NEW_PROCESS_GROUP | _HIDDEN_CONSOLE | _BREAKAWAY_FROM_JOB)
    except PermissionError:
        return started(_NEW_PROCESS_GROUP | _HIDDEN_CONSOLE)  # That job lets nobody leave.


def end_with_children() -> None:
    """End this process, which `start` has started, and all that it has started itself."""
    if sys.platform == "win32":
        # The full name, since Windows looks for a bare one in the working directory too.
        taskkill = os.path.join(os.environ["SYSTEMROOT"], "System32", "taskkill.exe")
        subprocess.run([taskkill, "/F", "/T", "/PID", str(os.getpid())], capture_output=True)
    else:
        import signal

        os.killpg(os.getpid(), signal.SIGKILL)
