"""Tells a language's comments from its strings, and skips all other code.

Nearly every alternative starts with a plain character, which lets `re` leap to the next one.
That makes this many times faster than a lexer. Whatever opens a string always matches, so no text
is read twice.
"""

import functools
import posixpath
import re
from collections.abc import Iterator

from teamlore.citations import kinds

# Each comment ends in an empty group whose name starts with this.
_COMMENT_GROUP = "comment"

# Comments on successive lines match as one.
_HASHES = r"\#.*(?:\n[ \t]*+\#.*)*+"
_SPACED_HASHES = r"\#(?<!\S\#)(?!\[).*(?:\n[ \t]*+\#(?!\[).*)*+"
_SLASHES = r"//(?<!:..)(?<!\\..).*(?:\n[ \t]*+//.*)*+"
_DASHES = r"--.*(?:\n[ \t]*+--.*)*+"
_SEMICOLONS = r";(?<![^\n];).*(?:\n;.*)*+"
_STARS = r"/\*(?s:.*?)(?:\*/|\Z)"
_MARKUP = r"<!--(?s:.*?)(?:-->|\Z)"
_RUBY_BLOCK = r"=begin(?<![^\n]=begin)(?s:.*?)(?:\n=end|\Z)"
_POWERSHELL_BLOCK = r"<\#(?s:.*?)(?:\#>|\Z)"
_LUA_BLOCK = r"--\[\[(?s:.*?)(?:\]\]|\Z)"

_LONG_DOUBLE = r'"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+(?:""")?'
_LONG_SINGLE = r"'''(?:[^'\\]++|\\(?s:.)|'(?!''))*+(?:''')?"
_DOUBLE = r'"(?:[^"\\\n]++|\\(?s:.))*+"?'
_SINGLE = r"'(?:[^'\\\n]++|\\(?s:.))*+'?"
_DOUBLE_OVER_LINES = r'"(?:[^"\\]++|\\(?s:.))*+"?'
_SINGLE_OVER_LINES = r"'(?:[^'\\]++|\\(?s:.))*+'?"
_UNESCAPED_SINGLE = r"'[^']*+'?"
# In settings, an apostrophe within a word opens nothing.
_SINGLE_AFTER_A_GAP = r"'(?<!\w')[^'\n]*+'?"
_CHARACTER = r"'(?:\\.[^'\n]{0,8}|[^'\\\n])'"
_ESCAPE = r"\\."
_TEMPLATE = r"`(?:[^`\\]++|\\(?s:.))*+`?"
_GO_RAW = r"`[^`]*+`?"
_RUST_RAW = r'r(?<![^\Wbc]r)(?P<hashes>\#{0,9})"(?s:.*?)(?:"(?P=hashes)|\Z)'
_CPP_RAW = r'R"(?P<fence>\w{0,16})\((?s:.*?)(?:\)(?P=fence)"|\Z)'
_VERBATIM = r'@\$?"(?:[^"]++|"")*+"?'
_REGEX_LITERAL = (
    r"/(?:(?<=[(,=:!]/)|(?<=[(,=:&|?~]\ /)|(?<=return\ /))"
    r"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,300}+/"
)
_HERE_DOCUMENT = (
    r"""<<<?[-~]?(?:[ ](?=["']|[A-Z]{3}+\n))?["']?(?P<ending>[A-Z_][A-Z_\d]{1,40})\b"""
    r"(?s:.*?)(?:\n[ \t]*+(?P=ending)\b|\Z)"
)
# A block of text in YAML is a string, unless it is a script, whose comments count.
_YAML_TEXT = (
    r"(?:\A|\n)(?P<indent>[ ]*+)(?P<dash>-[ ])?+"
    r"(?!run:|\w*script:|commands?:)[\w.-]++:[ ]++[|>][-+\d]*+"
    r"(?:\n(?:(?P=indent)(?(dash)[ ]{2})[ ].*|(?=\n)))*+"
)

_LIKE_C = (_SLASHES, _STARS)
_QUOTES = (_LONG_DOUBLE, _LONG_SINGLE, _DOUBLE, _SINGLE)
_SETTINGS_QUOTES = (_DOUBLE, _SINGLE_AFTER_A_GAP)

# Each row has languages, their comments, and their strings.
_SYNTAXES: tuple[tuple[str, tuple[str, ...], tuple[str, ...]], ...] = (
    ("python toml elixir graphql r", (_HASHES,), _QUOTES),
    ("javascript typescript tsx", _LIKE_C, (_TEMPLATE, _DOUBLE, _SINGLE, _REGEX_LITERAL)),
    ("go", _LIKE_C, (_GO_RAW, _DOUBLE, _CHARACTER)),
    ("rust", _LIKE_C, (_RUST_RAW, _DOUBLE_OVER_LINES, _CHARACTER)),
    ("c cpp", _LIKE_C, (_CPP_RAW, _DOUBLE, _CHARACTER)),
    ("csharp", _LIKE_C, (_VERBATIM, _LONG_DOUBLE, _DOUBLE, _CHARACTER)),
    ("java kotlin scala swift zig", _LIKE_C, (_LONG_DOUBLE, _DOUBLE, _CHARACTER)),
    ("dart groovy protobuf json css scss", _LIKE_C, _QUOTES),
    (
        "ruby",
        (_HASHES, _RUBY_BLOCK),
        (_HERE_DOCUMENT, _REGEX_LITERAL, _DOUBLE_OVER_LINES, _SINGLE, _ESCAPE),
    ),
    ("perl", (_SPACED_HASHES,), (_HERE_DOCUMENT, _DOUBLE, _SINGLE)),
    ("php", (*_LIKE_C, _SPACED_HASHES), (_HERE_DOCUMENT, _DOUBLE_OVER_LINES, _SINGLE_OVER_LINES)),
    ("terraform", (*_LIKE_C, _SPACED_HASHES), (_HERE_DOCUMENT, _DOUBLE)),
    ("bash", (_SPACED_HASHES,), (_HERE_DOCUMENT, _ESCAPE, _DOUBLE_OVER_LINES, _UNESCAPED_SINGLE)),
    ("powershell", (_POWERSHELL_BLOCK, _SPACED_HASHES), _SETTINGS_QUOTES),
    ("yaml", (_SPACED_HASHES,), (_YAML_TEXT, *_SETTINGS_QUOTES)),
    ("make docker cmake script", (_SPACED_HASHES,), _SETTINGS_QUOTES),
    ("plain", (_SPACED_HASHES, _SEMICOLONS), (_DOUBLE,)),
    ("sql", (_DASHES, _STARS), (_UNESCAPED_SINGLE, _DOUBLE)),
    ("lua haskell", (_LUA_BLOCK, _DASHES), _SETTINGS_QUOTES),
    ("xml", (_MARKUP,), ()),
    ("html", (_MARKUP, *_LIKE_C), (_TEMPLATE, *_SETTINGS_QUOTES)),
)
# Files that citations know no language for, or read in another way, by name or by suffix.
_FURTHER_LANGUAGES = {
    "go.mod": "go",
    **dict.fromkeys((".bzl", ".bazel", ".pyx", ".pxd", "meson.build"), "python"),
    **dict.fromkeys((".m", ".mm", ".cu"), "cpp"),
    **dict.fromkeys((".fish", ".nu", ".nix", ".am", ".ac", "justfile"), "script"),
    **dict.fromkeys((".props", ".targets"), "xml"),
    "jenkinsfile": "groovy",
}


def language_of(path: str, opening: str = "") -> str:
    """Return a file's language, or an empty text if its comments cannot be told."""
    name = posixpath.basename(path).lower()
    further = _FURTHER_LANGUAGES.get(name) or _FURTHER_LANGUAGES.get(posixpath.splitext(name)[1])
    return further or kinds.kind_of(path, opening).language


def comments_and_docstrings(text: str, language: str) -> Iterator[re.Match[str]]:
    """Yield each comment with its marks, and in Python each string in triple quotes."""
    for piece in _expression(language).finditer(text):
        if piece.lastgroup and piece.lastgroup.startswith(_COMMENT_GROUP):
            yield piece


@functools.cache
def _expression(language: str) -> re.Pattern[str]:
    for languages, comments, strings in _SYNTAXES:
        if language not in languages.split():
            continue
        if language == "python":
            comments = (*comments, _LONG_DOUBLE, _LONG_SINGLE)
        marked = [f"{form}(?P<{_COMMENT_GROUP}{index}>)" for index, form in enumerate(comments)]
        return re.compile("|".join((*marked, *strings)))
    return re.compile("(?!)")
