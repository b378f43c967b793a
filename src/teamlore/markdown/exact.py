"""Tells, without guessing, whether two texts are the same or one holds all that the other says."""

import re
import unicodedata

from teamlore.markdown import prose
from teamlore.model import names

# Headings, items, quotes, tables and indented text do not continue the paragraph above them.
_OWN_LINE = re.compile(r"[\s#>|]|[-*+] |\d+[.)] ")
# An item that only names another record, as in a list of related ones, states nothing.
_BARE_LINK = re.compile(r"[-*] \[([^\]\s]+)\]\((?:[^)\s]*/)?\1\.md\)")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[A-Z])|(?<=[。！？])")
# The sign that starts a quotation or a list item, and the signs of bold text.
_MARKUP = re.compile(r"(?m)^[ \t]*(?:>|[-*+] )|\*\*")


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
    """Return the title without the first capital and the last stop that a sentence has."""
    title = unicodedata.normalize("NFC", " ".join(title.split())).rstrip(".!。")
    first_word = title.partition(" ")[0]
    if first_word.isalpha() and first_word.istitle():
        return title[0].lower() + title[1:]
    return title


def is_drawn_from(summary: str, body: str) -> bool:
    """Return whether the summary is a passage of the body, as a default description is."""
    return _without_markup(summary.rstrip("…")) in _without_markup(body)


def _without_markup(text: str) -> str:
    return " ".join(_MARKUP.sub("", text).split())


def statements(text: str) -> list[str]:
    """Return the text's sentences however they are wrapped, and its other lines as they are."""
    sentences = []
    for paragraph in _unwrapped_lines(text):
        sentences += [sentence for sentence in _SENTENCE_END.split(paragraph) if sentence]
    return sentences


def _unwrapped_lines(text: str) -> list[str]:
    """Return the lines that state something, with those of one paragraph joined."""
    unfenced_lines = prose.outside_fences(text).split("\n")
    lines: list[str] = []
    may_continue = False
    for line, unfenced_line in zip(text.split("\n"), unfenced_lines, strict=True):
        line = line.rstrip()
        is_prose = bool(unfenced_line.strip())
        if may_continue and is_prose and not _OWN_LINE.match(line):
            lines[-1] += f" {line}"
        elif line and not _BARE_LINK.fullmatch(unfenced_line.rstrip()):
            lines.append(line)
        may_continue = is_prose and not line.startswith(("#", "|"))
    return lines


def lacking(text: str, other: str) -> list[str]:
    """Return the statements of `text` that `other` does not make word for word and in order.

    A heading or a lead-in that only `other` has may turn what follows around, as `Never:` does.
    So the statement after one counts as lacking too.
    """
    other_statements = statements(other)
    position = 0
    missing = []
    for statement in statements(text):
        try:
            index = other_statements.index(statement, position)
        except ValueError:
            missing.append(statement)
            continue
        if any(_introduces(skipped) for skipped in other_statements[position:index]):
            missing.append(statement)
        position = index + 1
    return missing


def _introduces(statement: str) -> bool:
    """Return whether the statement is a heading, a code fence, or ends in a colon."""
    if statement.startswith(("#", "```", "~~~")):
        return True
    return statement.rstrip("*_").endswith((":", "："))
