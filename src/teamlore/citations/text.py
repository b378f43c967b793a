"""Tokens for files that have no grammar here: other languages, data, and prose."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from pygments import token as kinds
from pygments.lexers import get_lexer_by_name

from teamlore.citations.tokens import Token, new_line

_EITHER_QUOTE = ("css", "scss", "toml", "lua", "html", "xml", "dart", "groovy", "php")
# In a selector, `a .b` is not `a.b`.
_CSS_WORD = r"\d*\.\d+|#?\w+|\S|(?<=[\w)\]*&])\s+(?=[.#\[*:][A-Za-z_])"
_WORDS = {
    "css": _CSS_WORD,
    "scss": _CSS_WORD,
    "xml": r"[^\s<>=/\0]+|\S",
    "html": r"\w+|(?!/>|;\s*\n)\S",
}
_DIRECTIVE = re.compile(r"-- ?(?:\+goose|\+migrate|migrate:|name:)|/\*[+!]|# ?(?:syntax|escape)=")
_YAML_DEPTH = 100


def tokens(way: str, language: str, text: str) -> list[Token]:
    if way == "prose":
        return list(_prose(text))
    if language == "yaml" and (parsed := _yaml(text)) is not None:
        return parsed
    if language == "plain":
        masked = re.sub(r"(?m)^[ \t]*(?:#|;|//).*", lambda comment: " " * len(comment[0]), text)
        return list(_by_line(masked, text, keep_spacing=False))
    masked, strings = _lexed(language, text) if language else (text, {})
    if way == "free-form":
        return _free_form(language, masked, strings)
    found = list(_by_line(masked, text, keep_spacing=not language))
    if language == "make":  # Only a tab starts a recipe.
        found = [
            t._replace(text="\n") if t.text[0] == "\n" and text[t.start - 1] != "\t" else t
            for t in found
        ]
    return found


def _lexed(language: str, text: str) -> tuple[str, dict[int, str]]:
    """The text with comments blanked out and each string masked by NULs, and the strings by their offset."""
    parts: list[str] = []
    lexed: Iterator[tuple[int, Any, str]] = get_lexer_by_name(language).get_tokens_unprocessed(text)
    for _, kind, value in lexed:
        if (
            kind in kinds.Comment
            and kind not in (kinds.Comment.Preproc, kinds.Comment.Hashbang)
            and not _DIRECTIVE.match(value)
        ):
            value = re.sub(r"[^\n]", " ", value)
        elif (kind in kinds.String and value != "\\\n") or (
            language == "json" and kind in kinds.Name.Tag
        ):
            value = "\0" * len(value)
        parts.append(value)
    masked = "".join(parts)
    if len(masked) != len(text):  # A few lexers drop or add text on input that they do not expect.
        return text, {}
    return masked, {
        run.start(): text[run.start() : run.end()] for run in re.finditer("\0+", masked)
    }


def _free_form(language: str, masked: str, strings: dict[int, str]) -> list[Token]:
    found: list[Token] = []
    for word in re.finditer("\0+|" + _WORDS.get(language, r"\w+|\S"), masked):
        value = strings.get(word.start()) or word[0].strip() or " "
        if language in _EITHER_QUOTE and re.fullmatch(r"'[^'\"\\$]*'", value):
            value = f'"{value[1:-1]}"'
        if "css" in language and re.fullmatch(r"\d*\.\d+|#(?:[\da-fA-F]{3,4}){1,2}", value):
            value = value.lower() if value[0] == "#" else f"{float(value):g}"
        if (
            value in (")", "]", "}")
            and found
            and found[-1].text in (",", ";" * ("css" in language))
        ):
            found.pop()
        found.append(Token(value, *word.span()))
    return found


def _by_line(masked: str, text: str, keep_spacing: bool, offset: int = 0) -> Iterator[Token]:
    """Only the order of indentation counts, not its width. In an unknown format, spacing within a line counts."""
    margins = [0]
    for line in re.finditer(r"(?m)^([ \t]*)(\S(?:.*\\\n)*.*)", masked):
        start = offset + line.start(2)
        yield new_line(_depth(margins, len(line[1].expandtabs())), start)
        for word in re.finditer(r"\S(?:.*\S)?" if keep_spacing else r"(?:(?!\\\n)\S)+", line[2]):
            first, last = start + word.start(), start + word.end()
            yield Token(text[first:last], first, last)


def _depth(margins: list[int], margin: int) -> int:
    """How deep a line with this margin is. `margins` are those still open, and are brought up to date."""
    while margins[-1] > margin:
        margins.pop()
    margins += [margin] * (margins[-1] < margin)
    return len(margins) - 1


def _prose(text: str) -> Iterator[Token]:
    """Wrapping does not count; paragraphs, list nesting and fenced code do."""
    masked = re.sub(
        r"(?s)<!--.{0,20000}?-->", lambda comment: re.sub(r"[^\n]", " ", comment[0]), text
    )
    pieces = r"(?ms)^ *(?P<fence>```|~~~).*?^ *(?P=fence)|(?P<start>(?:\A|\n *\n|\n(?= *(?:[-*+]|\d+\.) ))\s*)|[^\s|]+|\|"
    margins = [0]
    for piece in re.finditer(pieces, masked):
        if piece["fence"]:
            yield from _by_line(text[piece.start() : piece.end()], text, True, piece.start())
        elif piece["start"] is None:
            # The marks for bullets, emphasis and a table's rule are a matter of style.
            word = re.sub(r"^[_*]+|[_*]+(?=\W*$)", "*", re.sub(r"-{3,}", "---", piece[0]))
            yield Token(
                "-"
                if word in ("*", "+")
                and masked[max(0, piece.start() - 80) : piece.start()].rstrip(" ")[-1:]
                in ("", "\n")
                else word,
                *piece.span(),
            )
        elif piece.end() < len(masked):
            yield new_line(_depth(margins, len(piece[0].rpartition("\n")[2])), piece.end())


def _yaml(text: str) -> list[Token] | None:
    """The data, whichever of YAML's styles spells it. None for a template or a broken file."""
    found: list[Token] = []
    # For each open collection: its sign, and how many nodes it has had.
    nesting: list[tuple[str, int]] = []
    events: Iterator[Any] = yaml.parse(text, Loader=yaml.BaseLoader)
    try:
        for event in events:
            start = event.start_mark.index
            end = start + len(text[start : event.end_mark.index].rstrip())
            if isinstance(event, yaml.CollectionEndEvent):
                sign, nodes = nesting.pop()
                found += [Token(f"empty{sign}", start, end)] * (nodes == 0)
            if isinstance(event, yaml.DocumentStartEvent) and found:
                found.append(Token("---", start, end))
            if not isinstance(event, yaml.NodeEvent):
                continue
            if nesting:
                sign, nodes = nesting.pop()
                if sign == "-" or nodes % 2 == 0:
                    found += [new_line(len(nesting), start), Token(sign, start, start + 1)]
                nesting.append((sign, nodes + 1))
            found += [
                Token(f"&{name}", start, start + 1)
                for name in (event.anchor, getattr(event, "tag", None))
                if name
            ]
            if isinstance(event, yaml.ScalarEvent) and (event.value or event.style):
                found.append(Token(_scalar(event), start, end))
            elif isinstance(event, yaml.CollectionStartEvent):
                nesting.append((":" if isinstance(event, yaml.MappingStartEvent) else "-", 0))
            if len(nesting) > _YAML_DEPTH:
                return None
    except yaml.YAMLError:
        return None
    return found


def _scalar(event: yaml.ScalarEvent) -> str:
    """Quotes matter only where they stop a word from being a number, a flag or null."""
    resolvers = yaml.SafeLoader.yaml_implicit_resolvers.get(event.value[:1], ())
    return (
        f'"{event.value}'
        if event.style and any(rule.match(event.value) for _, rule in resolvers)
        else event.value
    )
