"""The Markdown half of an mk:memory lesson: a `##` heading with its date and severity, and the text below."""

import re
from collections.abc import Iterator

from teamlore.layouts.writing import Parts
from teamlore.markdown import labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import Value
from teamlore.model import dates

_DAY = r"\d{4}-\d\d-\d\d"
_START = re.compile(r"(?m)^(?:<!-- *migrated-id:(?P<id>[^>\n]*)-->\s*^)?## +(?P<heading>\S.*)")
_MARKS = re.compile(rf" *\((?:(?:{_DAY}|(?:status|severity): *[\w-]++),? *)+\) *$", re.I)
_MARKS_CHARACTERS = 200
_LEAD = re.compile(rf"(?:L\d{{3,}} +(?:--?|[–—:]) +)?(?:\[?{_DAY}\]?(?: +(?:--?|[–—]) +|:? +|$))?")
_HAPPENED = re.compile(r"(?ims)\s*^### +What happened[ \t]*$(.*?)(?=^#{2,3} |\Z)")
_RULE = re.compile(r"(?im)\s*^### +Prevention rule[ \t]*$\n?")


def spans(text: str) -> Iterator[tuple[int, int, str]]:
    starts: list[re.Match[str]] = []
    for found in _START.finditer(prose.outside_fences(text)):
        if not (starts and _is_inside(text, starts[-1], found)):
            starts.append(found)
    for found, end in zip(
        starts, [*(later.start() for later in starts[1:]), len(text)], strict=False
    ):
        content = text[found.start() : end].rstrip()
        yield found.start(), found.start() + len(content.removesuffix("\n---").rstrip()), ""


def _is_inside(text: str, entry: re.Match[str], later: re.Match[str]) -> bool:
    """A migration left some entries with their old heading below the new one."""
    if later["id"] is not None:
        return False
    if not text[entry.end() : later.start()].strip():
        return entry["id"] is not None or _title(later["heading"]) == _title(entry["heading"])
    is_marked = re.search(rf"{_DAY}|severity:", later["heading"])
    return (
        entry["id"] is not None
        and not is_marked
        and "<!-- teamlore:" not in text[entry.end() : later.start()]
    )


def _title_span(heading: str) -> tuple[int, int]:
    end = len(heading.rstrip())
    first = max(0, end - _MARKS_CHARACTERS)
    while marks := _MARKS.search(heading, first, end):
        end = marks.start()
    lead = _LEAD.match(heading, 0, end)
    return lead.end() if lead else 0, end


def _title(heading: str) -> str:
    return heading[slice(*_title_span(heading))]


def _start(text: str) -> re.Match[str]:
    found = _START.match(text)
    assert found
    return found


def ids(text: str) -> list[str]:
    """What its JSON twin may be called."""
    start = _start(text)
    return [
        name.strip() for name in (start["id"], *re.findall(r"^L\d{3,}\b", start["heading"])) if name
    ]


def _body_start(text: str) -> tuple[tuple[int, int] | None, int]:
    """The span of What happened, and where the rest begins."""
    outside, at = prose.outside_fences(text), _start(text).end()
    happened = _HAPPENED.match(outside, at)
    at = happened.end() if happened else at
    rule = _RULE.match(outside, at) if happened else None
    return happened.span(1) if happened else None, rule.end() if rule else at


def parts(text: str) -> Parts:
    heading, (happened, at) = _start(text)["heading"], _body_start(text)
    start, end = _title_span(heading)
    around, body = f"{heading[:start]} {heading[end:]}", text[at:].rstrip().lstrip("\n")
    severity = ["", *re.findall(r"(?i)severity: *(\w+)", around)][-1].lower()
    description = as_text(text[slice(*happened)]) if happened else ""
    title = (
        heading[start:end]
        or prose.headline(description or prose.lead(prose.outside_fences(body)))
        or heading
    )
    values: dict[str, Value] = {
        "title": title,
        "description": description if description != title else "",
        "severity": {"high": "critical"}.get(severity, severity)
        if severity in ("critical", "high", "security")
        else "",
        "date": next(filter(_is_a_day, reversed(re.findall(_DAY, around))), ""),
    }
    return Parts({key: value for key, value in values.items() if value}, body)


def _is_a_day(text: str) -> bool:
    try:
        return bool(dates.parse(text))
    except ValueError:
        return False


def blank(day: str, like: str) -> str:
    """In the form of the last heading of `like`, if that is the shorter one."""
    last = ["", *(found["heading"] for found in _START.finditer(like))][-1]
    if re.search(rf"\({_DAY}(?:, severity: \w+)?\) *$", last):
        return f"## New ({day}, severity: standard)\n\n### What happened\nNew"
    return f"## {day} -- New (status: live-captured, severity: standard)\n\n### What happened\nNew"


def changed(text: str, values: Changes, body: str | None) -> str:
    before, found = parts(text), _start(text)
    heading, title = found["heading"], as_text(values.get("title") or "")
    if title:
        start, end = _title_span(heading)
        heading = heading[:start] + " -- " * (0 < start == end) + title + heading[end:]
    if "severity" in values:
        heading = _with_severity(heading, as_text(values["severity"] or "standard"))
    text = text[: found.start("heading")] + heading + text[found.end("heading") :]
    happened, at = _body_start(text)
    if happened and ("description" in values or (title and "description" not in before.values)):
        written = as_text(values.get("description") or "") or as_text(parts(text).values["title"])
        text = labels.with_content(
            text, *happened, re.sub(r"^(?=#|```|~~~|-+$|<!--)", r"\\", written)
        )
        happened, at = _body_start(text)
    if body is None:
        return text
    if before.body and body.startswith(before.body):
        return text + _lowered(body)[len(_lowered(before.body)) :]
    if happened and happened[1] == at and body and not before.body:
        return f"{text}\n\n### Prevention rule\n{_lowered(body)}"
    return labels.with_content(text, at, len(text), _lowered(body))


def _with_severity(heading: str, severity: str) -> str:
    end = _title_span(heading)[1]
    if marks := list(re.compile(r"(?i)severity: *([\w-]+)").finditer(heading, end)):
        return heading[: marks[-1].start(1)] + severity + heading[marks[-1].end(1) :]
    if end < len(heading.rstrip()):
        return f"{heading.rstrip()[:-1]}, severity: {severity})"
    return f"{heading.rstrip()} (severity: {severity})"


def _lowered(body: str) -> str:
    """A `##` heading would start another lesson."""
    outside = prose.outside_fences(body)
    return re.sub(
        r"(?m)^#{1,2}(?= )",
        lambda found: "####" if outside[found.start()] == "#" else found[0],
        body,
    )
