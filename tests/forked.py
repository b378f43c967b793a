"""Runs the command line in a fork of a process that has imported it already.

Starting an interpreter costs several times what most commands do. A fork still has its own
environment, folder, streams and exit status, and leaves nothing behind for the next test.
"""

import multiprocessing
import os
import pkgutil
import subprocess
import sys
import tempfile
from pathlib import Path

import teamlore

STREAMS = ("stdin", "stdout", "stderr")
# These import large libraries, which make every fork slower.
NOT_PRELOADED = ("teamlore.__main__", "teamlore.mcp", "teamlore.web", "teamlore.meaning")


def preload():
    """Choose the modules that the forks will find imported. Call it before the first `run`."""
    if sys.platform == "win32":
        return  # It cannot fork, so each command gets a new interpreter.
    names = []
    for module in pkgutil.walk_packages(teamlore.__path__, "teamlore."):
        if not module.name.startswith(NOT_PRELOADED):
            names.append(module.name)
    multiprocessing.set_forkserver_preload([__name__, *names])


def run(arguments, directory, environment, typed):
    """Run `teamlore` with these arguments, and return what `subprocess.run` would."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stdin").write_text(typed, encoding="utf-8")
        context = multiprocessing.get_context("forkserver")
        child = context.Process(target=_main, args=(arguments, directory, environment, folder))
        child.start()
        child.join()
        return subprocess.CompletedProcess(
            args=arguments,
            returncode=child.exitcode,
            stdout=Path(folder, "stdout").read_text(encoding="utf-8"),
            stderr=Path(folder, "stderr").read_text(encoding="utf-8"),
        )


def _main(arguments, directory, environment, folder):
    from teamlore.cli.main import main

    os.chdir(directory)
    os.environ.clear()
    os.environ.update(environment)
    _redirect_streams(folder)
    sys.argv = ["teamlore", *map(os.fspath, arguments)]
    main()


def _redirect_streams(folder):
    """Connect the three standard streams to the files of their names in this folder."""
    for descriptor, name in enumerate(STREAMS):
        file = os.open(Path(folder, name), os.O_RDWR | os.O_CREAT)
        os.dup2(file, descriptor)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", closefd=False, buffering=1)  # noqa: SIM115
