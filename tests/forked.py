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


def _modules():
    found = pkgutil.walk_packages(teamlore.__path__, "teamlore.")
    # These import large libraries, which make every fork slower.
    heavy = ("teamlore.__main__", "teamlore.mcp", "teamlore.web", "teamlore.meaning")
    return [module.name for module in found if not module.name.startswith(heavy)]


_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, *_modules()])


def run(arguments, directory, environment, typed):
    with tempfile.TemporaryDirectory() as folder:
        stdin, stdout, stderr = (Path(folder, name) for name in STREAMS)
        stdin.write_text(typed, encoding="utf-8")
        child = _context.Process(target=_main, args=(arguments, directory, environment, folder))
        child.start()
        child.join()
        return subprocess.CompletedProcess(
            arguments,
            child.exitcode,
            stdout.read_text(encoding="utf-8"),
            stderr.read_text(encoding="utf-8"),
        )


def _main(arguments, directory, environment, folder):
    from teamlore.cli.main import main

    os.chdir(directory)
    os.environ.clear()
    os.environ.update(environment)
    for descriptor, name in enumerate(STREAMS):
        os.dup2(os.open(Path(folder, name), os.O_RDWR | os.O_CREAT), descriptor)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115
    sys.stderr = open(2, "w", closefd=False, buffering=1)  # noqa: SIM115
    sys.argv = ["teamlore", *map(os.fspath, arguments)]
    main()
