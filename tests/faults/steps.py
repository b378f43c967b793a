"""Finds each write that a command makes, and stops or fails it there. The product does not know."""

import builtins
import io
import itertools
import os
import sqlite3
import sys
from typing import NamedTuple

from teamlore.system import stamps

from . import driver

AUDITED = (
    "os.mkdir",
    "os.rename",
    "os.remove",
    "os.rmdir",
    "os.chmod",
    "os.link",
    "os.symlink",
    "os.truncate",
)


class Step(NamedTuple):
    kind: str
    location: str


class Trial(NamedTuple):
    """One run with a fault, which began at `step`, the last of `steps`.

    `outcome` is None if the process was stopped.
    """

    repo: object
    steps: list
    outcome: driver.Outcome | None

    @property
    def step(self):
        return self.steps[-1]


def at_every_step(copy, repo, arguments, fault=None):
    """A trial on a fresh copy for each step, until the command ends before the chosen one."""
    earlier = []
    for number in itertools.count(1):
        made = trial(copy(repo), arguments, number, fault)
        kinds = [step.kind for step in made.steps]
        assert kinds[: len(earlier)] == earlier, "The runs differ, so a step could be missed."
        if len(kinds) < number:
            assert earlier and not made.outcome.failures
            return
        earlier = kinds
        yield made


def trial(repo, arguments, number=sys.maxsize, fault=None):
    """Stop before step `number`, or let the steps from there on fail.

    `fault(that step, this step)` gives an error number or None.
    """

    def work(child):
        steps = []

        def before(kind, location):
            step = Step(kind, os.fsdecode(location))
            if not step.location.startswith(str(repo.root)):
                return
            if len(steps) < number:
                steps.append(step)
            if len(steps) == number and not fault:
                child.end((steps, None))
            if len(steps) == number and (code := fault(steps[-1], step)):
                raise OSError(code, os.strerror(code), location)

        # Otherwise the clock would decide how often the index is written.
        stamps.could_change_unseen = lambda stamp, started: False
        watch_files(before)
        watch_commits(before)
        return steps, driver.attempt(repo, *arguments)

    return Trial(repo, *driver.Child(work).result())


def watch_files(before):
    """Report each step that changes the disk.

    Python audits every call that makes, moves or removes a file, but neither `write` nor `fsync`.
    """
    real_open = builtins.open
    real_os_open = os.open
    opened = {}

    def audit(event, arguments):
        if (
            event == "open"
            and not isinstance(arguments[0], int)
            and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        ):
            before("open", arguments[0])
        elif event in AUDITED and not isinstance(arguments[0], int):
            location = arguments[0]
            if event in ("os.rename", "os.link", "os.symlink"):
                location = arguments[1]  # These name their source first.
            if event != "os.mkdir" or not os.path.isdir(location):
                before(event.removeprefix("os."), location)

    class Torn(io.BufferedWriter):
        def write(self, data):
            half = super().write(data[: len(data) // 2])
            self.flush()
            before("write", self.name)
            return half + super().write(data[half:])

    def open_file(location, mode="r", *arguments, **options):
        if mode not in ("xb", "wb"):
            return real_open(location, mode, *arguments, **options)
        file = Torn(io.FileIO(location, mode))
        opened[file.fileno()] = location
        return file

    def open_descriptor(location, *arguments, **options):
        opened[descriptor := real_os_open(location, *arguments, **options)] = location
        return descriptor

    sys.addaudithook(audit)
    builtins.open = open_file
    os.open = open_descriptor
    os.fsync = lambda descriptor: before("fsync", opened[descriptor])


def watch_commits(before):
    connect = sqlite3.connect

    class Watched(sqlite3.Connection):
        def execute(self, sql, *values):
            self.announce(sql)
            return super().execute(sql, *values)

        def executescript(self, sql):
            self.announce(sql)
            return super().executescript(sql)

        def announce(self, sql):
            if "COMMIT" not in sql:
                return
            try:
                before("commit", super().execute("PRAGMA database_list").fetchone()[2])
            except OSError as cause:
                error = sqlite3.OperationalError(cause.strerror)
                error.sqlite_errorname = (
                    "SQLITE_FULL" if "space" in cause.strerror else "SQLITE_READONLY"
                )
                raise error from None

    sqlite3.connect = lambda *arguments, **options: connect(*arguments, **options, factory=Watched)
