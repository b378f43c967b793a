"""Finds where the lines end that a Claude Code fork has copied from its parent.

The copies keep their times, so each answer is the time of the last copied line, or an empty string.
"""

import contextlib
import os
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.sessions.contract import Line
from teamlore.sessions.transcript import Transcript

# The model's name on a line that Claude Code wrote without asking any.
_NO_MODEL = "<synthetic>"


class _Message(NamedTuple):
    """The parts of a message that a copy leaves as they are."""

    at: str
    content: object


def copied_until(transcript: Transcript) -> str:
    """Return the time of the last response that the transcript itself shows to be a copy.

    `/branch` marks its copies. `--fork-session` does not, but it leaves out the requests that the
    copied responses refer to.
    """
    if transcript.host != "claude":
        return ""
    marked = ""
    without_request: list[str] = []
    for line in transcript.from_the_start().lines():
        if line.get("type") == "api-request":
            # A request's line may be written after that of its response.
            earlier = [time for time in without_request if time < _time_of(line)]
            return max([marked, *earlier])
        if not _is_a_response(line):
            continue
        if line.get("forkedFrom"):
            marked = max(marked, _time_of(line))
        elif line.get("requestRef"):
            without_request.append(_time_of(line))
        else:
            break
    # In a transcript that has no requests at all, their absence says nothing.
    return marked


def shared_until(transcript: Transcript) -> str:
    """Return the time up to which the transcript repeats an older one in its folder.

    This is for the versions that leave no sign of a fork.
    """
    if transcript.host != "claude":
        return ""
    opening = next(_messages(transcript), None)
    if opening is None:
        return ""
    folder, own_name = os.path.split(transcript.location)
    until = ""
    for name in os.listdir(folder):
        location = os.path.join(folder, name)
        if name == own_name or not name.endswith(".jsonl") or not os.path.isfile(location):
            continue
        other = Transcript(location, "claude")
        with contextlib.suppress(OSError):
            if next(_messages(other), None) == opening and not copied_until(other):
                until = max(until, _repeated_until(transcript, other))
    return until


def _repeated_until(transcript: Transcript, other: Transcript) -> str:
    """Return the time of the last line that both have, if the other ended or went on first."""
    other_messages = _messages(other)
    until = ""
    for message in _messages(transcript):
        other_message = next(other_messages, None)
        if other_message is None:
            return until
        if other_message != message:
            return until if other_message.at < message.at else ""
        until = max(until, message.at)
    return ""


def _messages(transcript: Transcript) -> Iterator[_Message]:
    for line in transcript.from_the_start().lines():
        message = line.get("message")
        if line.get("type") in ("user", "assistant") and isinstance(message, dict):
            yield _Message(_time_of(line), message.get("content"))


def _is_a_response(line: Line) -> bool:
    message = line.get("message")
    if line.get("type") != "assistant" or not isinstance(message, dict):
        return False
    return message.get("model") != _NO_MODEL


def _time_of(line: Line) -> str:
    return str(line.get("timestamp") or "")
