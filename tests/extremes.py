"""Builds the very long and very deep input that `bench/fuzz` has broken parsers with.

A scan that is quadratic in such a run takes minutes, so no test needs a clock to show it.
"""

import pytest

from teamlore.model.errors import TeamloreError

MANY = 100_000
SPACES = " " * MANY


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
