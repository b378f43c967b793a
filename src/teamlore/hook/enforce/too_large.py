"""Names the covered files whose change could not be judged, each once in a conversation."""

import os

from teamlore.briefs import wording
from teamlore.hook import changed_files
from teamlore.hook.enforce.stated import Stated
from teamlore.hook.turn import Turn
from teamlore.model import limits
from teamlore.system import files

_NAMED = "\0a file was named as too large"
_MOST_NAMED = 5
_SNIFFED_BYTES = 8000
_OVER_THE_LIMIT = "teamlore checks no constraint in a file over {mebibytes} MiB: {paths}"
_NOT_COPIED = (
    "Too much was uncommitted for teamlore to check this turn's changes to {paths} against the"
    " constraints. To check all that is uncommitted: teamlore check --since HEAD"
)


def notice(turn: Turn) -> str:
    """Return the words about what `changed_files.since_the_prompt` has left out, if anything."""
    left_out = changed_files.take_left_out(turn)
    if not left_out:
        return ""
    stated = Stated(turn.project)
    over_the_limit = []
    not_copied = []
    for path in left_out:
        location = turn.project.at(path)
        if not _is_text(location) or not stated.covers(path, files.read_code(turn.project, path)):
            continue
        if not turn.conversation.claim(f"{_NAMED}: {location}"):
            continue
        if os.path.getsize(location) > limits.CITED_BYTES:
            over_the_limit.append(path)
        else:
            not_copied.append(path)

    lines = []
    if over_the_limit:
        mebibytes = limits.CITED_BYTES // 2**20
        lines.append(_OVER_THE_LIMIT.format(mebibytes=mebibytes, paths=_listed(over_the_limit)))
    if not_copied:
        lines.append(_NOT_COPIED.format(paths=_listed(not_copied)))
    return "\n".join(lines)


def _is_text(location: str) -> bool:
    if os.path.islink(location) or not os.path.isfile(location):
        return False
    try:
        with open(location, "rb") as file:
            return b"\0" not in file.read(_SNIFFED_BYTES)
    except OSError:
        return False


def _listed(paths: list[str]) -> str:
    listed = ", ".join(paths[:_MOST_NAMED])
    if len(paths) > _MOST_NAMED:
        listed += f" and {len(paths) - _MOST_NAMED} more"
    return wording.as_line(listed)
