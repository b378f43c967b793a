"""Notes the records that an agent has fetched for itself, so that they are not sent again."""

import re

from teamlore.briefs.request import sent_whole
from teamlore.hook.turn import Turn
from teamlore.layouts.shelves import shelves
from teamlore.system.text import decode_loosely

_SHOWING_COMMANDS = {"get", "show"}
_SHOWN_PATH = r"""(?mx)
    ^(?: File:[ ]             # as an agent gets it
       | [ ]{2} \w++ [ ]++    # as a person does, with a label in their language
       | [ \t]* "path":[ ]"   # as JSON
    )
    (\S.*\.md)
"""
# The output must hold this many of the last letters and digits of a record's text.
_ENDING = 40


def note(turn: Turn, read_paths: list[str], commands: set[str]) -> None:
    """`commands` are teamlore's own commands and tools that the call has used."""
    paths = list(read_paths)
    if commands & _SHOWING_COMMANDS:
        paths += re.findall(_SHOWN_PATH, turn.call.output)
    if not paths:
        return
    for shelf in shelves(turn.project):
        for path in paths:
            if shelf.holds(path) and _has_seen_its_end(turn, path):
                turn.context.claim(sent_whole(shelf.id_of(shelf.name_at(path))))


def _has_seen_its_end(turn: Turn, path: str) -> bool:
    """A read with a limit, or through `head` or `grep`, is only a glimpse."""
    try:
        with open(turn.project.at(path), "rb") as file:
            text = decode_loosely(file.read())
    except OSError:
        return False
    if text.startswith("---\n"):
        text = text.partition("\n---")[2]
    last_line = text.strip().rpartition("\n")[2]
    return _letters(last_line)[-_ENDING:] in _letters(turn.call.output)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
