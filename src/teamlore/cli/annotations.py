"""Writes remarks as GitHub Actions workflow commands, which a pull request shows on the line."""

from typing import NamedTuple

from teamlore.cli import actions, check_words
from teamlore.model import visible
from teamlore.upkeep.check import Outcome
from teamlore.upkeep.constraints import weakened
from teamlore.upkeep.remarks import Remark

# GitHub keeps this many annotations of each level from a step, and drops the rest in silence.
_MOST_OF_A_LEVEL = 10
# GitHub's limit for a title is 255 characters, and the code comes after the record's title.
_TITLE_CHARACTERS = 200
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


class _Annotation(NamedTuple):
    level: str
    properties: dict[str, str]
    message: str
    comes_first: bool = False


def commands(outcome: Outcome) -> list[str]:
    """Annotate each error, warning and moved citation, and each cause of a gap in the check."""
    annotations = []
    for remark in outcome.remarks:
        if remark.level != "info" or remark.code == "citation-moved":
            annotations.append(_of_remark(remark))
    for entries in check_words.by_cause(outcome.report.unchecked):
        cause = visible.one_line(check_words.cause(entries))
        annotations.append(_Annotation("warning", {"title": "teamlore not checked"}, cause))
    return [_command(annotation) for annotation in _within_the_limit(annotations)]


def _of_remark(remark: Remark) -> _Annotation:
    title = f"teamlore {remark.code}"
    if remark.title:
        severity = f"{remark.severity}: " if remark.is_urgent else ""
        title = f"{severity}{remark.title[:_TITLE_CHARACTERS]} ({title})"
    paragraphs = [f"{remark.source.path}: {remark.message}"]
    if remark.lesson:
        paragraphs.append(f"The record says: {remark.lesson}")
    properties = {"file": remark.spot.path, "line": str(remark.spot.line), "title": title}
    message = "\n\n".join(visible.one_line(paragraph) for paragraph in paragraphs)
    return _Annotation(
        _GITHUB_LEVELS[remark.level], properties, message, remark.code == weakened.CODE
    )


def _within_the_limit(annotations: list[_Annotation]) -> list[_Annotation]:
    """Keep the first of each level. If that leaves any out, one of the notices says so."""
    kept = []
    left_out: list[_Annotation] = []
    for level in _GITHUB_LEVELS.values():
        of_level = [annotation for annotation in annotations if annotation.level == level]
        room = _MOST_OF_A_LEVEL
        if level == "notice" and (left_out or len(of_level) > room):
            room -= 1
        kept += of_level[:room]
        left_out += of_level[room:]
    kept.sort(key=lambda annotation: not annotation.comes_first)
    if left_out:
        kept.append(_about_the_rest(left_out))
    return kept


def _about_the_rest(left_out: list[_Annotation]) -> _Annotation:
    counts = []
    for level in _GITHUB_LEVELS.values():
        number = sum(annotation.level == level for annotation in left_out)
        if number == 1:
            counts.append(f"1 {level}")
        elif number:
            counts.append(f"{number:,} {level}s")
    message = (
        f"GitHub shows {_MOST_OF_A_LEVEL} annotations of each level. Left out: {', '.join(counts)}."
        " See the step summary, or run the check with --all."
    )
    return _Annotation("notice", {"title": "teamlore has more"}, message)


def _command(annotation: _Annotation) -> str:
    properties = []
    for name, value in annotation.properties.items():
        properties.append(f"{name}={_escaped(value, also=':,')}")
    command = f"::{annotation.level} {','.join(properties)}::{_escaped(annotation.message)}"
    return actions.without_old_commands(command)


def _escaped(text: str, also: str = "") -> str:
    # The percent sign goes first, since the escapes hold one.
    for character in f"%\r\n{also}":
        text = text.replace(character, f"%{ord(character):02X}")
    return text
