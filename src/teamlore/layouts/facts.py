"""Reads and changes a short entry, as memory-keeper and mk:memory's quick notes have them.

An entry has one of four forms:

    decision    [2026-03-02] Decision: Title, with a `Why:` line below
    bold        - **Title** - body
    plain       - A sentence that is short enough to be the title.
    long        - Any longer text. It is all body, and its start serves as the title.
"""

import re
from typing import NamedTuple

from teamlore.markdown import blocks, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text

_OPTIONAL_MARKER = r"(?:[-*] +|#{2,4} +)?"
# `[2026-03-02] Decision: `, with or without the brackets, a dash and bold type.
_DECISION_LABEL = r"\**\[?(?P<date>\d[\w ,./-]{5,25}?)\]?\** +(?:[-–—] +)?\**Decision\**:\** *"
_DECISION = re.compile(rf"(?i)(?P<lead>{_OPTIONAL_MARKER}{_DECISION_LABEL})(?P<title>.*)")
# How a decision starts, also one that is struck through.
DECISION_START = re.compile(rf"(?i){_OPTIONAL_MARKER}(?:~~)?{_DECISION_LABEL}")
# A `Why:` or `Alternatives:` line, which belongs to the decision above it.
DECISION_DETAIL = re.compile(r"(?i)(?:[-*] +)?\**(?:Why|Alternatives(?: considered)?)\**:")
_INDENT_OF_ALTERNATIVES = re.compile(r"(?im)^  (?=Alternatives(?: considered)?:)")
_BOLD = re.compile(
    r"\*\*(?P<title>(?:(?!\*\*).)+?\**)\*\*(?P<separator> +[-–—] +|:? +|:?$)(?P<rest>.*)"
)
# `[2026-03-02] `, unless a `[source]: ` follows and makes it an observation.
_DATE = re.compile(r"\[(?P<day>\d{4}-\d\d-\d\d)[^\]\n]*\] +(?!\[[^\]\n]+\]: )")
# The lines up to one that is blank or indented, or starts a list, a table or a fence.
_WRAPPED_LINES = re.compile(r"(?:[^\s|`~*+-].*(?:\n|$))*")
# The start of a line that must stay a line of its own, such as a heading or a list item.
_BLOCK_START = re.compile(r"[\s#>|]|```|~~~|[-*+] |\d+[.)] ")
_SUMMARY_LINE = re.compile(r"(?m)^Summary: (.*)\n?")
# The most characters that a sentence may have and still be a title, without a date and with one.
_LONGEST_PLAIN = 160
_LONGEST_DATED = 300
_USUAL_SEPARATOR = " - "


class Fact(NamedTuple):
    """This is an entry taken apart.

    `lead` stands before the title and `separator` after it. They let an edit keep the style.
    An entry that is struck through is retired.
    """

    form: str
    lead: str
    title: str
    body: str
    date: str = ""
    summary: str = ""
    separator: str = _USUAL_SEPARATOR
    is_struck: bool = False

    @property
    def status(self) -> str:
        return "deprecated" if self.is_struck else ""


def read(text: str) -> Fact:
    """Take an entry's text apart."""
    first_line, _, below = text.replace("\xa0", " ").partition("\n")
    marker = _marker(first_line)
    struck = re.fullmatch(r"~~(.+)~~", first_line.removeprefix(marker).rstrip())
    if struck:
        first_line = marker + struck[1]

    below = blocks.dedented(below, blocks.margin(marker))
    summary = ""
    summary_line = _SUMMARY_LINE.search(prose.outside_fences(below))
    if summary_line:
        summary = summary_line[1]
        below = below[: summary_line.start()] + below[summary_line.end() :]

    fact = _read_form(marker, first_line, below.rstrip())
    return fact._replace(body=fact.body.strip("\n"), summary=summary, is_struck=bool(struck))


def _read_form(marker: str, first_line: str, below: str) -> Fact:
    decision = _DECISION.match(first_line)
    if decision:
        title = decision["title"].removesuffix("**")
        body = re.sub(r"\A\n*Why:[ \n]", "", below)
        return Fact("decision", decision["lead"], title, body, decision["date"])

    lead = marker
    day = ""
    date = _DATE.match(first_line, len(marker))
    if date:
        lead = first_line[: date.end()]
        day = date["day"]
    rest = first_line.removeprefix(lead)
    bold = _BOLD.match(rest)
    if bold:
        return _read_bold(bold, lead, day, below)
    return _read_prose(rest, lead, day, below)


def _read_bold(bold: re.Match[str], lead: str, day: str, below: str) -> Fact:
    title = bold["title"]
    if title.endswith(":") and bold["separator"] == " ":  # As in `**Chat:** Slack`.
        title = title.removesuffix(":")
        separator = ": "
    elif bold["rest"]:
        separator = bold["separator"]
    else:
        separator = _USUAL_SEPARATOR
    return Fact("bold", lead, title, f"{bold['rest']}\n{below}", day, separator=separator)


def _read_prose(first_words: str, lead: str, day: str, below: str) -> Fact:
    # Wrapped lines are one sentence; whatever follows a blank line or starts a list is the body.
    wrapped = ""
    may_wrap = not day and not first_words.startswith("|")
    if may_wrap and (match := _WRAPPED_LINES.match(below)):
        wrapped = match[0]
    sentence = " ".join(f"{first_words} {wrapped}".split())
    longest = _LONGEST_DATED if day else _LONGEST_PLAIN
    if len(sentence) <= longest:
        return Fact("plain", lead, sentence, below.removeprefix(wrapped), day)
    return Fact("long", lead, prose.headline(sentence), f"{first_words}\n{below}", day)


def changed(text: str, values: Changes, body: str | None) -> str:
    """Return the entry with a new title, description, status or body. Other keys are ignored."""
    old = read(text)
    new = old
    if title := as_text(values.get("title") or ""):
        new = new._replace(title=title)
    if "description" in values:
        new = new._replace(summary=as_text(values["description"] or ""))
    if body is not None:
        new = new._replace(body=body)
    text = _with_least_change(text, old, new)

    if "status" not in values:
        return text
    first_line, line_break, rest = text.partition("\n")
    is_struck = values["status"] == "deprecated"
    return _with_strike(first_line, is_struck) + line_break + rest


def _with_least_change(text: str, old: Fact, new: Fact) -> str:
    """Return the text of `new`. An entry that is only added to or retitled keeps its lines."""
    if new == old:
        return text
    is_only_the_body = new._replace(body=old.body) == old
    # A summary is the last line, so nothing can be appended after it.
    if is_only_the_body and not old.summary:
        appended = _appended_lines(old.body, new.body)
        if appended:
            return text + blocks.indented(appended, blocks.margin(text))
    is_only_the_title = new._replace(title=old.title) == old
    if is_only_the_title:
        retitled = text.replace(old.title, new.title, 1)
        if read(retitled) == new:
            return retitled
    return _render(new)


def _appended_lines(old_body: str, new_body: str) -> str:
    """Return what the new body adds below the old one, from its line break on, or else ""."""
    added = new_body.removeprefix(old_body)
    if old_body and added.startswith("\n"):
        return added
    if not old_body and prose.OBSERVATION.fullmatch(added):
        return f"\n{added}"
    return ""


def _render(fact: Fact) -> str:
    """Return the entry's text. Later lines are indented, so that none starts an entry itself."""
    if fact.form == "decision":
        first_line, below = _decision_lines(fact)
    else:
        first_line, below = _item_lines(fact)
    summary = ""
    if fact.summary:
        summary = f"{blocks.margin(fact.lead)}Summary: {fact.summary}"
    return _joined_lines(_with_strike(first_line, fact.is_struck), below, summary)


def _decision_lines(fact: Fact) -> tuple[str, str]:
    """Return a decision's first line, and the lines below it."""
    first_line = fact.lead + fact.title
    leaves_bold_open = fact.lead.count("**") % 2 == 1
    if leaves_bold_open:
        first_line += "**"
    why, rest = _split_body(fact.body)
    if fact.body and not DECISION_DETAIL.match(why):
        why = f"Why: {why}".rstrip()
    rest = _INDENT_OF_ALTERNATIVES.sub("", blocks.indented(rest))
    return first_line, _joined_lines(why, rest)


def _item_lines(fact: Fact) -> tuple[str, str]:
    """Return the first line of an entry that is no decision, and the lines below it."""
    margin = blocks.margin(fact.lead)
    opening, rest = _split_body(fact.body)
    below = blocks.indented(rest, margin)
    if fact.form == "long" and opening and fact.title == prose.headline(" ".join(opening.split())):
        return fact.lead + opening, below
    if fact.date:
        return fact.lead + fact.title, blocks.indented(fact.body, margin)
    if opening:
        return f"{fact.lead}**{fact.title}**{fact.separator}{opening}", below
    can_be_plain = re.match(r"\w", fact.title) and len(fact.title) <= _LONGEST_PLAIN
    if fact.form == "bold" or not can_be_plain:
        return f"{fact.lead}**{fact.title}**", below
    if below:
        below = f"\n{below}"  # The blank line keeps the body from being read as more title.
    return fact.lead + fact.title, below


def _split_body(body: str) -> tuple[str, str]:
    """Return the body's first line if that can follow other words on a line, and the rest."""
    opening, _, rest = body.partition("\n")
    if _BLOCK_START.match(opening):
        return "", body
    return opening, rest


def _marker(line: str) -> str:
    """Return the bullet, number or heading marks at the start of the line, or ""."""
    match = re.match(rf"{blocks.BULLET.pattern}|#+ +", line)
    if match is None:
        return ""
    return match[0]


def _with_strike(line: str, is_struck: bool) -> str:
    """Return the line struck through, or not struck through."""
    marker = _marker(line)
    words = re.sub(r"^~~(.+)~~\s*$", r"\1", line.removeprefix(marker))
    if is_struck:
        return f"{marker}~~{words}~~"
    return marker + words


def _joined_lines(*lines: str) -> str:
    return "\n".join(line for line in lines if line)
