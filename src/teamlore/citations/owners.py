"""Says what a line of a file belongs to: its function, class, section, key or block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.citations.source import Source
from teamlore.citations.tokens import Token

# Names from the outermost inwards, such as ("Ledger", "post"). It is empty at the top level.
Owner = tuple[str, ...]

# In these, a name decides what a setting applies to, so another name is another owner.
_SETTINGS_LANGUAGES = ("json", "toml", "yaml", "plain", "terraform", "xml", "css", "scss", "")
# Formatters indent these freely, and they have no brackets that would tell.
_LANGUAGES_WITHOUT_OWNERS = ("html",)
_INDENTED_LANGUAGES = ("make", "lua", "elixir", "sql", "haskell", "")
# Such as `[prod]` or `[[servers]]`, on a line of its own.
_SECTION = re.compile(r"^[ \t]*\[+(?P<name>[^\[\],=\n]+)\]+[ \t]*(?:[#;].*)?$", re.MULTILINE)
_DOCKER_STAGE = re.compile(r"^FROM\b(?:.*\bAS[ \t]+(?P<name>\S+))?", re.MULTILINE | re.IGNORECASE)
_XML_TAG = re.compile(
    r"<!--.{0,20000}?-->|<(?P<closes>/?)(?P<name>\w[^\s<>/]*+)(?P<rest>[^<>]*)>", re.DOTALL
)
_XML_NAME = re.compile(r"""\b(?:[\w:]*:)?(?:name|id)\s*=\s*["']([^"']*)""")
# A branch or a loop is part of its function, and owns nothing.
_CONTROL_FLOW = re.compile(
    r"\W*(?:if|else|elseif|elif|unless|for|foreach|while|do|switch|case|when|try|catch|finally)\b"
)
# How far before a brace its name is looked for. A minified file has only one line.
_MOST_HEADING_CHARACTERS = 300
# The keys that tell one item of a YAML list from the next.
_NAMING_KEYS = ("name", "id")


class _Block(NamedTuple):
    """An owner's text runs from the offset `start`, where its name is, to `end`."""

    name: str
    start: int
    end: int


class Owners:
    """The owners in one version of a file."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._blocks = sorted(_blocks(source), key=lambda block: (block.start, -block.end))

    @property
    def are_settings(self) -> bool:
        return self._source.kind.language in _SETTINGS_LANGUAGES

    def of(self, position: int) -> Owner:
        """Return the owner of what starts at this token. A definition does not own itself."""
        if not 0 <= position < len(self._source.tokens):
            return ()
        return self._at(self._source.tokens[position].start)

    def has(self, owner: Owner) -> bool:
        """Say whether the file has this owner anywhere."""
        namesakes = [block for block in self._blocks if (block.name,) == owner[-1:]]
        return any(self._at(block.start + 1) == owner for block in namesakes)

    def every(self) -> Iterator[Owner]:
        """Yield each owner in the file, and first the top level."""
        yield ()
        still_open: list[_Block] = []
        for block in self._blocks:
            still_open = [outer for outer in still_open if block.start + 1 < outer.end]
            still_open.append(block)
            yield tuple(outer.name for outer in still_open)

    def _at(self, offset: int) -> Owner:
        return tuple(block.name for block in self._blocks if block.start < offset < block.end)


def can_have_owners(source: Source) -> bool:
    if source.kind.method == "prose" or source.is_binary:
        return False
    return source.kind.language not in _LANGUAGES_WITHOUT_OWNERS


def _blocks(source: Source) -> list[_Block]:
    if not can_have_owners(source):
        return []
    language = source.kind.language
    if source.kind.method == "grammar":
        return [*_symbols(source), *_keyed_brackets(source, (":", "=>"))]
    if language == "json":
        return list(_keyed_brackets(source, (":",)))
    if language == "toml":
        return [*_sections(source, _SECTION), *_keyed_brackets(source, ("=",))]
    if language == "plain":
        return [*_sections(source, _SECTION), *_braces(source)]
    if language == "docker":
        return list(_sections(source, _DOCKER_STAGE))
    if language == "yaml":
        return list(_yaml_entries(source))
    if language == "xml":
        return list(_xml_elements(source))
    if language == "":
        return [*_sections(source, _SECTION), *_indented(source)]
    if language in _INDENTED_LANGUAGES:
        return list(_indented(source))
    return list(_braces(source))


def _symbols(source: Source) -> Iterator[_Block]:
    for symbol in source.symbols:
        for start, end in symbol.spans:
            # A Go or Rust method stands outside its type, so only its name has the type.
            yield _Block(symbol.short_name, start, end)


def _keyed_brackets(source: Source, signs: tuple[str, ...]) -> Iterator[_Block]:
    """Yield each object or list that is the value of a key, as in `prod: {…}`."""
    texts = source.texts
    for opening, closing in _pairs(source.tokens, "{[", "}]"):
        sign = opening - 1
        # JavaScript's tokens put implied brackets around an expression.
        while sign > 0 and texts[sign] == "(":
            sign -= 1
        if sign < 1 or texts[sign] not in signs:
            continue
        key = texts[sign - 1].strip("\"'")
        if re.search(r"\w", key):
            yield _Block(key, source.tokens[sign - 1].start, source.tokens[closing].end)


def _braces(source: Source) -> Iterator[_Block]:
    """Yield each block in braces, named by the words before it on its line or the line above."""
    for opening, closing in _pairs(source.tokens, "{", "}"):
        brace = source.tokens[opening].start
        window = max(0, brace - _MOST_HEADING_CHARACTERS)
        before = source.text[window:brace].rstrip()
        heading = re.split(r"[\n{}]", before)[-1].lstrip()
        if heading and not _CONTROL_FLOW.match(heading):
            start = window + len(before) - len(heading)
            yield _Block(_name_in(heading), start, source.tokens[closing].end)


def _name_in(heading: str) -> str:
    """Return the words of a block's first line, without parameters and spacing."""
    heading = heading.partition("(")[0].replace("'", '"')
    heading = re.sub(r"\s*([,>+~=])\s*", r"\1", heading)
    return " ".join(heading.split())


def _pairs(tokens: list[Token], opening: str, closing: str) -> Iterator[tuple[int, int]]:
    """Yield the positions of each opening bracket and of the one that closes it."""
    still_open = []
    for position, token in enumerate(tokens):
        if len(token.text) != 1:
            continue
        if token.text in opening:
            still_open.append(position)
        elif token.text in closing and still_open:
            yield still_open.pop(), position


def _sections(source: Source, header: re.Pattern[str]) -> Iterator[_Block]:
    """Yield the text from each header to the next."""
    end = len(source.text)
    for match in reversed(list(header.finditer(source.text))):
        start = match.end() - len(match[0].lstrip())
        name = re.sub(r"[\s\"']", "", match["name"] or "FROM")
        yield _Block(name, start, end)
        end = start


def _indented(source: Source) -> Iterator[_Block]:
    """Yield each line that has more deeply indented ones under it."""
    lines = []
    for line in re.finditer(r"^([ \t]*)([^\s#].*)", source.text, re.MULTILINE):
        name = ""
        if not _CONTROL_FLOW.match(line[2]) and not _SECTION.match(line[2]):
            name = _name_in(line[2].partition(":")[0])
        lines.append((len(line[1].expandtabs()), name, line.start(2)))
    return _nested(lines, len(source.text))


def _yaml_entries(source: Source) -> Iterator[_Block]:
    """Yield each key, and each item of a list that starts with its name. See `yaml_tokens`."""
    entries = []
    for position, token in enumerate(source.tokens):
        if not token.text.startswith("\n"):
            continue
        name = ""
        match source.texts[position + 1 : position + 6]:
            case [":", key, *_]:
                name = key
            case ["-", _, ":", key, value] if key in _NAMING_KEYS:
                name = value
        entries.append((len(token.text), name, token.start))
    return _nested(entries, len(source.text))


def _nested(lines: list[tuple[int, str, int]], text_end: int) -> Iterator[_Block]:
    """Yield a block for each depth, name and offset. It ends at the next that is no deeper."""
    still_open: list[tuple[int, str, int]] = []
    for depth, name, offset in [*lines, (-1, "", text_end)]:
        while still_open and still_open[-1][0] >= depth:
            _, open_name, start = still_open.pop()
            if open_name:
                yield _Block(open_name, start, offset)
        still_open.append((depth, name, offset))


def _xml_elements(source: Source) -> Iterator[_Block]:
    still_open = []
    for tag in _XML_TAG.finditer(source.text):
        if not tag["name"] or tag["rest"].endswith("/"):
            continue
        if not tag["closes"]:
            still_open.append(tag)
        elif still_open:
            opening = still_open.pop()
            name = " ".join([opening["name"], *_XML_NAME.findall(opening["rest"])])
            yield _Block(name, opening.start(), tag.end())
