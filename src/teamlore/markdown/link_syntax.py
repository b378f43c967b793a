"""Tells the links in Markdown from the text that only looks like one.

Some text could be either: `[[bin]]` names a note or a table of TOML. Such a link is doubtful. It
counts if it leads to a record, and is ordinary text if it does not.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

# `[[name]]`, `[[name|label]]` or `[[name#anchor]]`. In a table the bar has a backslash.
_WIKI_LINK = re.compile(
    r"""(?x)
    \[\[ (?<! [A-Za-z0-9)$\\] \[\[ )                # not `a[[0]]`, and not escaped
    (?P<name> [^\[\]|#\n]{1,300}? )
    (?: (?: \\?\| | \# ) [^\]\n]{0,300} )? \]\]
    (?! \( [^\s)]{1,500} \) )                       # not `[[1]](https://...)`
    """
)
# What a program has between double brackets, and the name of a note seldom has.
_LIKE_CODE = re.compile(
    r"""(?x)
      ^[\s"'(:.@-] (?<!\.(?=\.?/))                  # [[ -f x ]], [["a"]], [[:alpha:]], [[...slug]]
    | [=<>{}$*;\\`] | :: | \w\( | \.\.\. | …        # [[a == b]], [[<name>]], [[gnu::cold]]
    | ^[\d\s.,+-]+$ (?<!^\d{4}-\d\d-\d\d)           # [[1, 2]], but not a day
    | ^\w (?:, [ ]? \w)+ $                          # [[x, y]]
    | \.(?!md$) [A-Za-z][\w-]* $                    # [[tool.mypy.overrides]], or an attachment
    | ^(?:nodiscard|noreturn|maybe_unused|fallthrough|deprecated|likely|unlikely)$   # C++
    """
)
_ONE_WORD = re.compile(r"[a-z][a-z0-9_-]*")
_TOML_KEY = re.compile(r"\s*[\w.\"-]+ *= *\S")
_CALLED_A_TABLE = re.compile(r" (?:section|table|block|entr(?:y|ies)|array|stanza|target)s?\b")
# Words around a link are looked at as far as this.
_NEAR_CHARACTERS = 200

# `<a file.md>` or `file.md`, then perhaps a `?query` or an `#anchor`, and a title.
_DESTINATION = r"""
    (?: < (?P<bracketed> [^>\#\n]{1,500}\.md ) (?: [\#?][^>\n]{0,500} )? >
      | (?P<bare> (?: [^\s()\#<] | [ ](?!["']) | \( [^\s()]{0,100} \) ){1,500}? \.md )
        (?: [\#?][^\s)]{0,500} )?
    )
    (?: \s{1,20} (?: ".{0,500}?" | '.{0,500}?' | \( [^()\n]{0,500} \) ) )?
"""
_INLINE_LINK = re.compile(rf"\]\( [ ]*+ {_DESTINATION} [ ]*+ \)", re.VERBOSE)
# `[label]: file.md` is a line of its own. `[^1]: ...` is a footnote.
_DEFINITION = re.compile(
    rf"^[ >]*+ (?P<label> \[ (?!\^) [^\[\]\n]{{1,500}} \] ) : [ ]*+ {_DESTINATION} [ \t]*$",
    re.VERBOSE | re.MULTILINE,
)
# The same two forms for any file. Serena's `[cite:file](...)` and `[link:...](...)` are no paths.
_ANY_DESTINATION = r"""
    (?: < (?P<bracketed> [^>\#?\n]{1,500} ) [^>\n]{0,500} >
      | (?P<bare> (?: [^\s()\#?<] | \( [^\s()]{0,100} \) ){1,500}+ )
    )
"""
_ANY_INLINE_LINK = re.compile(rf"\]\( [ ]*+ {_ANY_DESTINATION}", re.VERBOSE)
_ANY_DEFINITION = re.compile(
    rf"^[ >]*+ \[ (?!\^) [^\[\]\n]{{1,500}} \] : [ ]*+ {_ANY_DESTINATION}",
    re.VERBOSE | re.MULTILINE,
)
_LABEL = re.compile(r"\[[^\[\]\n]++\]")
_URL_START = re.compile(r"[\w+.-]+:|//")
_ESCAPED = re.compile(r"\\([^\w\s.]|_)")
_ENTITY = re.compile(r"&\w+;")
# Markdown allows no space in a destination. The rest stand for a file that the reader fills in.
_UNLIKE_A_PATH = re.compile(r"[ {}<>$*…]|\.\.\.|^~|\bpath/to/")
_LONGEST_LABEL = 1000

_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->")
_LIST_ITEM = re.compile(r" {0,3}(?:[-*+]|\d+[.)]|\[\^.*\]:|!!!)\s")


class Target(NamedTuple):
    """Where a link's target is written. `by_path` is false for a wiki link, which has a name."""

    start: int
    end: int
    target: str
    by_path: bool
    is_doubtful: bool


def targets(text: str) -> list[Target]:
    """Return the wiki links and the links to Markdown files in a text whose code is blanked out."""
    return sorted([*_wiki_links(text), *_inline_links(text), *_definitions(text)])


def targets_in_other_files(text: str) -> list[Target]:
    """Return the links to code, pictures and folders in a text whose code is blanked out."""
    links = list(_ANY_DEFINITION.finditer(text))
    for link in _ANY_INLINE_LINK.finditer(text):
        opening = _opening_bracket(text, link.start())
        if opening is not None and not text.startswith(("[cite:", "[link:"), opening):
            links.append(link)
    found = [target for link in links for target in _path_target(link, False)]
    return sorted(each for each in found if not (each.is_doubtful or each.target.endswith(".md")))


def whole_wiki_link(text: str, link: Target) -> tuple[int, int]:
    """Return where a wiki link starts and ends, with its brackets."""
    return link.start - len("[["), text.index("]]", link.end) + len("]]")


def outside_comments(text: str) -> str:
    """Return the text with HTML comments blanked out."""
    return _COMMENT.sub(lambda comment: re.sub(r"[^\n]", " ", comment[0]), text)


def _wiki_links(text: str) -> Iterator[Target]:
    for link in _WIKI_LINK.finditer(text):
        name = link["name"].strip()
        if not name:
            continue
        is_doubtful = (
            bool(_LIKE_CODE.search(link["name"]))
            or _is_a_toml_table(text, link)
            or _is_indented_code(text, link.start())
        )
        yield Target(link.start("name"), link.end("name"), name, False, is_doubtful)


def _is_a_toml_table(text: str, link: re.Match[str]) -> bool:
    if not _ONE_WORD.fullmatch(link[0][2:-2]):
        return False
    before = text[max(0, link.start() - _NEAR_CHARACTERS) : link.start()]
    after = text[link.end() : link.end() + _NEAR_CHARACTERS]
    line = before.rpartition("\n")[2] + after.partition("\n")[0]
    return "toml" in line.lower() or bool(_TOML_KEY.match(after) or _CALLED_A_TABLE.match(after))


def _is_indented_code(text: str, offset: int) -> bool:
    """Return whether the offset is in an indented block that is no part of a list."""
    earlier, _, line = text[max(0, offset - _LONGEST_LABEL) : offset].rpartition("\n")
    if not line.startswith(("    ", "\t")):
        return False
    follows_a_gap = False
    for other in reversed(earlier.split("\n")):
        if _LIST_ITEM.match(other):
            return False
        if other[:1].strip():
            return follows_a_gap
        follows_a_gap = not other.strip()
    return False


def _inline_links(text: str) -> Iterator[Target]:
    for link in _INLINE_LINK.finditer(text):
        opening = _opening_bracket(text, link.start())
        if opening is None:
            continue
        before = text[max(0, opening - 1) : opening]
        if before == "\\":
            continue
        is_a_call = before.isascii() and before.isalnum()  # `readers[kind](notes.md)`
        yield from _path_target(link, is_a_call or _is_indented_code(text, opening))


def _opening_bracket(text: str, closing: int) -> int | None:
    """Return where the label that ends at this bracket starts, or None if there is none."""
    earliest = max(0, closing - _LONGEST_LABEL)
    opening = text.rfind("[", earliest, closing)
    while opening >= 0:
        if text.count("[", opening, closing) > text.count("]", opening, closing):
            return opening
        opening = text.rfind("[", earliest, opening)
    return None


def _definitions(text: str) -> Iterator[Target]:
    if "]:" not in text:
        return
    label_counts = Counter(_LABEL.findall(text.lower()))
    for definition in _DEFINITION.finditer(text):
        is_unused = label_counts[definition["label"].lower()] == 1
        yield from _path_target(definition, is_unused)


def _path_target(link: re.Match[str], is_doubtful: bool) -> Iterator[Target]:
    group = "bracketed" if link["bracketed"] else "bare"
    written = link[group]
    if _URL_START.match(written):
        return
    if group == "bracketed":
        is_doubtful |= bool(_UNLIKE_A_PATH.search(written.replace(" ", "")))
    else:
        is_doubtful |= bool(_UNLIKE_A_PATH.search(written))
    path = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPED.sub(r"\1", written))
    yield Target(link.start(group), link.end(group), unquote(path), True, is_doubtful)
