"""Builds the very long and very deep input that `bench/fuzz` has broken parsers with."""

import contextlib
import time

import pytest

from teamlore.model.errors import TeamloreError

MANY = 100_000
SPACES = " " * MANY


@contextlib.contextmanager
def quickly():
    """Fail if the block takes two seconds of CPU time, as a quadratic scan of a long run would."""
    started = time.process_time()
    yield
    assert time.process_time() - started < 2


def refusal(function, *arguments):
    """Return the error that the call must raise."""
    with pytest.raises(TeamloreError) as raised:
        function(*arguments)
    return raised.value


def nested(depth, text):
    """Return a text wrapped in this many lists of content blocks."""
    value = text
    for _ in range(depth):
        value = [{"text": value}]
    return value
