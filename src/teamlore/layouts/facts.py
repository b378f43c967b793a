"""The forms of a short entry: a dated decision, a `- **Name** - text` item, and plain text."""

import re
from typing import NamedTuple

from teamlore.markdown import blocks, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text

_MARKER = r"(?:[-*] +|#{2,4} +)?"
_LABEL = r"\**\[?(?P<date>\d[\w ,./-]{5,25}?)\]?\** +(?:[-–—] +)?\**Decision\**:\** *"
DECISION = re.compile(rf"(?i)(?P<lead>{_MARKER}{_LABEL})(?P<title>.*)")
# How a decision starts, also a retired one.
OPENING = re.compile(rf"(?i){_MARKER}(?:~~)?{_LABEL}")
GOES_ON = re.compile(r"(?i)(?:[-*] +)?\**(?:Why|Alternatives(?: considered)?)\**:")
_BOLD = re.compile(
    r"\*\*(?P<title>(?:(?!\*\*).)+?\**)\*\*(?P<joint> +[-–—] +|:? +|:?$)(?P<rest>.*)"
)
_DATED = re.compile(r"\[(\d{4}-\d\d-\d\d)[^\]\n]*\] +(?!\[[^\]\n]+\]: )")
_LONGEST_PLAIN = 160


class Fact(NamedTuple):
    """`lead` is what stands before the title and `joint` what follows it, so that an edit keeps the style."""

    form: str
    lead: str
    title: str
    body: str
    date: str = ""
    summary: str = ""
    joint: str = " - "
    is_struck: bool = False


def read(text: str) -> Fact:
    first, _, below = text.replace("\xa0", " ").partition("\n")
    marker = _marker(first)
    struck = re.fullmatch(r"~~(.+)~~", first[len(marker) :].rstrip())
    first, below = (
        marker + struck[1] if struck else first,
        blocks.dedented(below, blocks.margin(marker)),
    )
    summary = re.search(r"(?m)^Summary: (.*)\n?", prose.outside_fences(below))
    below = (below[: summary.start()] + below[summary.end() :] if summary else below).rstrip()
    fact = _in_its_form(marker, first, below)
    return fact._replace(
        body=fact.body.strip("\n"), summary=summary[1] if summary else "", is_struck=bool(struck)
    )


def _in_its_form(marker: str, first: str, below: str) -> Fact:
    if found := DECISION.match(first):
        body = re.sub(r"\A\n*Why:[ \n]", "", below)
        return Fact(
            "decision", found["lead"], found["title"].removesuffix("**"), body, found["date"]
        )
    dated = _DATED.match(first, len(marker))
    lead, day = (first[: dated.end()], dated[1]) if dated else (marker, "")
    rest = first[len(lead) :]
    if found := _BOLD.match(rest):
        title, joint = found["title"], found["joint"] if found["rest"] else " - "
        if title.endswith(":") and found["joint"] == " ":
            title, joint = title[:-1], ": "
        return Fact("bold", lead, title, f"{found['rest']}\n{below}", day, joint=joint)
    # Wrapped lines are one sentence; whatever follows a blank line or starts a list is the body.
    wrapped = (
        re.match(r"(?:[^\s|`~*+-].*(?:\n|$))*", below)
        if not rest.startswith("|") and not dated
        else None
    )
    lines = wrapped[0] if wrapped else ""
    sentence = " ".join(f"{rest} {lines}".split())
    if len(sentence) <= _LONGEST_PLAIN or (dated and len(sentence) <= 300):
        return Fact("plain", lead, sentence, below[len(lines) :], day)
    return Fact("long", lead, prose.headline(sentence), f"{rest}\n{below}", day)


def _written(fact: Fact) -> str:
    """Continuation lines are indented, so no text can start an entry of its own."""
    first, below = _lines(fact)
    below = "\n".join(
        filter(None, (below, fact.summary and f"{blocks.margin(fact.lead)}Summary: {fact.summary}"))
    )
    return "\n".join(filter(None, (_struck(first, fact.is_struck), below)))


def _lines(fact: Fact) -> tuple[str, str]:
    (opening, _, rest), margin = (
        fact.body.partition("\n"),
        blocks.margin(fact.lead) if fact.form != "decision" else "  ",
    )
    if re.match(r"[\s#>|]|```|~~~|[-*+] |\d+[.)] ", opening):
        opening, rest = "", fact.body
    if fact.form == "decision":
        rest = re.sub(
            r"(?im)^  (?=Alternatives(?: considered)?:)", "", blocks.indented(rest, margin)
        )
        labelled = GOES_ON.match(opening) or not fact.body
        why = opening if labelled else f"Why: {opening}".rstrip()
        return fact.lead + fact.title + "**" * (fact.lead.count("**") % 2), "\n".join(
            filter(None, (why, rest))
        )
    if fact.form == "long" and opening and fact.title == prose.headline(" ".join(opening.split())):
        return fact.lead + opening, blocks.indented(rest, margin)
    if fact.date:
        return fact.lead + fact.title, blocks.indented(fact.body, margin)
    if (
        fact.form != "bold"
        and not opening
        and re.match(r"\w", fact.title)
        and len(fact.title) <= _LONGEST_PLAIN
    ):
        return fact.lead + fact.title, rest and f"\n{blocks.indented(rest, margin)}"
    return f"{fact.lead}**{fact.title}**{opening and fact.joint}{opening}", blocks.indented(
        rest, margin
    )


def _marker(first: str) -> str:
    return found[0] if (found := re.match(rf"{blocks.BULLET.pattern}|#+ +", first)) else ""


def _struck(first: str, is_struck: bool) -> str:
    marker = _marker(first)
    rest = re.sub(r"^~~(.+)~~\s*$", r"\1", first[len(marker) :])
    return f"{marker}~~{rest}~~" if is_struck else marker + rest


def spliced(text: str, values: Changes, body: str | None) -> str:
    """Text that is only added to keeps all of its lines."""
    fact = read(text)
    title, summary = (
        as_text(values[key] or "") if key in values else None for key in ("title", "description")
    )
    new = fact._replace(
        title=title or fact.title,
        summary=fact.summary if summary is None else summary,
        body=fact.body if body is None else body,
    )
    added = new.body.removeprefix(fact.body)
    is_appended = added.startswith("\n") if fact.body else prose.OBSERVATION.fullmatch(added)
    if is_appended and new._replace(body=fact.body) == fact and not fact.summary:
        text += blocks.indented(added if fact.body else f"\n{added}", blocks.margin(text))
    elif (
        new._replace(title=fact.title) == fact
        and read(retitled := text.replace(fact.title, new.title, 1)) == new
    ):
        text = retitled
    elif new != fact:
        text = _written(new)
    first, line_break, rest = text.partition("\n")
    return (
        _struck(first, values["status"] == "deprecated") + line_break + rest
        if "status" in values
        else text
    )
