"""Writes the result of `check` as Markdown, for a step summary or a comment on a pull request."""

import re
from collections.abc import Iterator

from teamlore.cli import check_words
from teamlore.cli.words import _, translated
from teamlore.model import visible
from teamlore.upkeep.check import Outcome, Touched
from teamlore.upkeep.constraints import weakened
from teamlore.upkeep.record_changes import RecordChange
from teamlore.upkeep.remarks import LOSSES, Remark

# Without `--all` a section lists this many, which is as far as a reviewer scrolls.
_MOST_LISTED = 50
# A span of code, a word, or a backtick that opens nothing.
_PIECE = re.compile(r"`[^`]+`|[^\s`]+|`")
_MARKUP = re.compile(r"[\\*_\[\]<>&~|#]")
# GitHub makes a mention, link, emoji or formula of such a word even if it is escaped.
_LIVE_ON_GITHUB = re.compile(r"@|://|www\.|#\d|\bGH-\d|:[\w+-]+:|\$", re.IGNORECASE)


def lines(outcome: Outcome, every: bool, shows_low_doubt: bool) -> Iterator[str]:
    report = outcome.report
    low_doubt = ""
    if not shows_low_doubt:
        report, low_doubt = check_words.with_low_doubt_summed_up(report)
    most = _MOST_LISTED
    if every:
        most = max(len(outcome.remarks), len(report.changes), len(report.touched))

    yield "## teamlore"
    heading = check_words.weakened_heading()
    yield from _section(heading, map(_weakened, report.weakened), len(report.weakened))
    yield ""
    yield check_words.totals(report)
    if low_doubt:
        yield from ("", low_doubt)

    changes = check_words.first_changes(report.changes, most)
    yield from _section(_("Changes to memory"), map(_change, changes), len(report.changes))
    remarks = [remark for remark in outcome.remarks if remark.code != weakened.CODE]
    yield from _section(_("To look at"), map(_remark, remarks[:most]), len(remarks))
    causes = [check_words.cause(entries) for entries in check_words.by_cause(report.unchecked)]
    yield from _section(_("Not checked"), ([f"- {_text(cause)}"] for cause in causes), len(causes))
    touched = map(_touched, report.touched[:most])
    yield from _section(_("Also about the changed files"), touched, len(report.touched))


def _section(heading: str, items: Iterator[list[str]], total: int) -> Iterator[str]:
    """Yield a heading and the lines of its items, and say how many of the `total` are missing."""
    if not total:
        return
    yield from ("", f"### {heading}", "")
    shown = list(items)
    for item in shown:
        yield from item
    if total > len(shown):
        yield from ("", check_words.more(total - len(shown)))


def _weakened(one: weakened.Weakened) -> list[str]:
    heading = f"- **{_text(one.title)}** {_code(one.record or one.path)}"
    return [heading, f"  - {_text(translated(one.message))}"]


def _change(change: RecordChange) -> list[str]:
    line = f"- **{check_words.action(change)}** {_title(change.title, change.severity)}"
    if change.record:
        line += f" {_code(change.record)}"
    if circumstances := check_words.circumstances(change):
        line += f" ({_text(circumstances)})"
    return [line]


def _remark(remark: Remark) -> list[str]:
    label = remark.level
    if remark.code in LOSSES:
        # It is no finding, so the totals do not count it among the warnings.
        label = remark.code.removeprefix("record-")
    heading = f"- **{label}** {_code(f'{remark.spot.path}:{remark.spot.line}')}"
    if remark.title:
        heading += f" {_title(remark.title, remark.severity)}"
    # Stored text never starts a line, where it could open a heading, a list or a fence.
    item = [heading, f"  - {_code(remark.code)} {_text(translated(remark.message))}"]
    if remark.lesson:
        item.append("  - " + _("The record says: {lesson}", lesson=_text(remark.lesson)))
    return item


def _touched(hit: Touched) -> list[str]:
    return [f"- {_code(hit.record)} {_text(hit.title)} ({hit.relation} {_code(hit.target)})"]


def _title(title: str, severity: str) -> str:
    if severity == "standard":
        return _text(title)
    return f"**{severity}:** {_text(title)}"


def _text(text: str) -> str:
    """Return Markdown that shows the text on one line. Only its spans of code stay markup."""
    end_of_code = -1

    def escaped(piece: re.Match[str]) -> str:
        nonlocal end_of_code
        word = piece[0]
        if word == "`":
            return "&#96;"
        if not word.startswith("`") and not _LIVE_ON_GITHUB.search(word):
            return _MARKUP.sub(r"\\\g<0>", word)
        # Two spans that touched would be read as one.
        gap = " " if piece.start() == end_of_code else ""
        end_of_code = piece.end()
        return gap + _code(word.strip("`"))

    return _PIECE.sub(escaped, visible.one_line(text))


def _code(text: str) -> str:
    """Return a span of code, with more backticks around it than any run inside it has."""
    text = visible.one_line(text)
    runs = re.findall("`+", text)
    if not runs:
        return f"`{text}`"
    fence = max(runs, key=len) + "`"
    return f"{fence} {text} {fence}"
