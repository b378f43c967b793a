"""Whether two texts are the same, and whether one holds all that the other says. Neither is a guess."""

import re
import unicodedata

from teamlore.markdown import prose
from teamlore.model import names

# Lines that do not continue the paragraph above them: headings, items, quotes, tables and indented text.
_OWN_LINE = re.compile(r"[\s#>|]|[-*+] |\d+[.)] ")
# An item that only names another record, as in a list of related ones, states nothing.
_BARE_LINK = re.compile(r"[-*] \[([^\]\s]+)\]\((?:[^)\s]*/)?\1\.md\)")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])|(?<=[。！？])")


def key(title: str, body: str) -> str:
    """Return a hash that is equal only for the same text.

    Case and indentation count, as in `ls -R` or YAML. A record's dated observations do not,
    nor does its title repeated as a heading, or written as a sentence.
    """
    lines = [line.rstrip() for line in own_text(title, body).split("\n")]
    text = unicodedata.normalize("NFC", "\n".join(lines))
    return names.short_hash("exact", plain_title(title), text)


def own_text(title: str, body: str) -> str:
    """Return the body without the title's heading and the dated observations."""
    heading, _, rest = body.strip("\n").partition("\n")
    if heading.rstrip() == f"# {title}":
        body = rest
    return prose.without_observations(body).rstrip().strip("\n")


def plain_title(title: str) -> str:
    title = unicodedata.normalize("NFC", " ".join(title.split())).rstrip(".!。")
    first_word = title.partition(" ")[0]
    if first_word.isalpha() and first_word.istitle():
        return title[0].lower() + title[1:]
    return title


def is_drawn_from(summary: str, body: str) -> bool:
    """Whether the summary is a passage of the body, as a description is where the record states none."""
    return _bare(summary.rstrip("…")) in _bare(body)


def _bare(text: str) -> str:
    without_marks = re.sub(r"(?m)^[ \t]*(?:>|[-*+] )|\*\*", "", text)
    return " ".join(without_marks.split())


def statements(text: str) -> list[str]:
    """Return its sentences however they are wrapped, and its other lines as they are."""
    paragraphs: list[str] = []
    is_open = False
    for line, outside in zip(text.split("\n"), prose.outside_fences(text).split("\n"), strict=True):
        line = line.rstrip()
        if is_open and outside.strip() and not _OWN_LINE.match(line):
            paragraphs[-1] += f" {line}"
        elif line and not _BARE_LINK.fullmatch(outside.rstrip()):
            paragraphs.append(line)
        is_open = bool(outside.strip()) and not line.startswith(("#", "|"))
    return [
        sentence
        for paragraph in paragraphs
        for sentence in _SENTENCE_END.split(paragraph)
        if sentence
    ]


def lacking(text: str, other: str) -> list[str]:
    """Return the statements of `text` that `other` does not make word for word and in the same order.

    A heading or a lead-in that only `other` has may turn what follows around, as `Never:` does.
    So the statement after one counts as lacking too.
    """
    theirs = statements(other)
    position = 0
    missing = []
    for statement in statements(text):
        try:
            found = theirs.index(statement, position)
        except ValueError:
            missing.append(statement)
            continue
        if any(_introduces(skipped) for skipped in theirs[position:found]):
            missing.append(statement)
        position = found + 1
    return missing


def _introduces(statement: str) -> bool:
    return statement.startswith(("#", "```", "~~~")) or statement.rstrip("*_").endswith((":", "："))
