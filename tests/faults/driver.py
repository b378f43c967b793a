"""Runs commands in this process or a fork of it, since new interpreters would take minutes."""

import contextlib
import gc
import io
import json
import os
import pickle
import traceback
from typing import NamedTuple

from teamlore.cli.main import teamlore
from teamlore.model.errors import TeamloreError


class Outcome(NamedTuple):
    """`failures` holds the error, or the refusals. `notices` is standard error."""

    result: dict
    failures: list
    notices: str


def attempt(repo, *arguments):
    """Whatever would reach the person as a traceback is raised."""
    out = io.StringIO()
    err = io.StringIO()
    try:
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            teamlore.main(
                ["--json", "-C", str(repo.root), *arguments], "teamlore", standalone_mode=False
            )
    except TeamloreError as error:
        return Outcome({}, [vars(error)], err.getvalue())
    result = json.loads(out.getvalue())
    return Outcome(result, result.get("conflicts", []), err.getvalue())


def run(repo, *arguments):
    outcome = attempt(repo, *arguments)
    assert not outcome.failures, outcome
    return outcome.result


class Child:
    """A forked process that calls `work`."""

    def __init__(self, work):
        reading, self.writing = os.pipe()
        self.pid = os.fork()
        if not self.pid:
            gc.freeze()  # Or collecting would copy every page of the parent.
            try:
                self.end(work(self))
            except BaseException:  # noqa: BLE001
                self.end(AssertionError(traceback.format_exc()))
        os.close(self.writing)
        self.reading = reading

    def end(self, value):
        """In the child: dies on the spot, with no `finally` run and no buffer flushed."""
        try:
            os.write(self.writing, pickle.dumps(value))
        finally:
            os._exit(0)

    def result(self):
        with open(self.reading, "rb") as pipe:
            data = pipe.read()
        os.waitpid(self.pid, 0)
        if isinstance(value := pickle.loads(data), AssertionError):
            raise value
        return value
