"""Splits text into tokens with no grammar: a constraint's text, and files of other languages.

Whatever opens a comment or a string always matches, even if nothing closes it. So no part of a
text is looked at twice.
"""

import functools
import re

from teamlore.constraints.tokens import END, QUOTE, Token, end

SHELLS = ("bash", "make", "docker")

_HASH_COMMENT = r"(?<!\S)\#(?!\[).*"
_SHELL_COMMENT = r"(?<![^\s;&])\#.*"
_BLOCK_COMMENT = r"/\*(?s:.*?)(?:\*/|\Z)"
_SLASH_COMMENTS = rf"(?<!:)//.*|{_BLOCK_COMMENT}"
_MARKUP_COMMENT = r"<!--(?s:.*?)(?:-->|\Z)"
_COMMENTS = {
    **dict.fromkeys(("json", "scss", "kotlin", "swift", "dart", "groovy"), _SLASH_COMMENTS),
    **dict.fromkeys(("zig", "protobuf", "scala", "go", "rust", "java", "csharp"), _SLASH_COMMENTS),
    **dict.fromkeys(("c", "cpp", "javascript", "typescript", "tsx"), _SLASH_COMMENTS),
    **dict.fromkeys(("php", "terraform"), f"{_SLASH_COMMENTS}|{_HASH_COMMENT}"),
    **dict.fromkeys(("make", "docker", "yaml", "perl", "elixir", "ruby"), _HASH_COMMENT),
    **dict.fromkeys(("python", "toml", "r", "graphql", "cmake"), r"\#.*"),
    "bash": _SHELL_COMMENT,
    "powershell": rf"<\#(?s:.*?)(?:\#>|\Z)|{_HASH_COMMENT}",
    "css": _BLOCK_COMMENT,
    "sql": rf"--.*|{_BLOCK_COMMENT}",
    "lua": r"--\[\[(?s:.*?)(?:\]\]|\Z)|--.*",
    "haskell": r"--.*|\{-(?s:.*?)(?:-\}|\Z)",
    "xml": _MARKUP_COMMENT,
    # A page, or a component in Vue or Svelte, also has scripts and styles.
    "html": rf"{_MARKUP_COMMENT}|(?<!\S)(?:{_SLASH_COMMENTS})",
    "plain": r"(?m:^)[ \t]*+[\#;].*",
    "": rf"{_HASH_COMMENT}|(?<!\S)(?:{_SLASH_COMMENTS})",
}

_LONG_STRING = r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)"
_DOUBLE_QUOTED = r'"(?:\\(?s:.)|[^"\\\n])*+"?'
# An apostrophe within a word opens nothing, unless that word is a prefix such as `rb`.
_SINGLE_QUOTED = r"(?<!\w\w\w)'(?:\\.|[^'\\\n])*+'?"
_TEMPLATE = r"`(?:\\(?s:.)|[^`\\])*+`?"
_NOT_A_SHIFT = r"(?!<< ?\w{1,40} ?\))"
_HERE_DOCUMENT = (
    r"""(?<!<)<<[-~]?[ ]?["'\\]?(?P<ending>[A-Za-z_]\w{0,40})\b["']?(?P<rest>.*)"""
    r"(?s:.*?)(?:\n[ \t]*+(?P=ending)(?![^\n)])|\Z)"
)
# Quotes start afresh within `$(...)`.
_SHELL_STRING = (
    r"""(?<!\\)(?:"(?:\\(?s:.)|\$\((?:[^()]|\([^()]*+\))*+\)|[^"\\])*+"?"""
    r"""|\$'(?:\\(?s:.)|[^'\\])*+'?|'[^']*+'?)"""
)
_USUAL_STRINGS = f"{_LONG_STRING}|{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}"
_STRINGS_OVER_LINES = r""""(?:\\(?s:.)|[^"\\])*+"?|'(?:\\(?s:.)|[^'\\])*+'?"""
_STRINGS = {
    **dict.fromkeys(("javascript", "typescript", "tsx", "go"), f"{_TEMPLATE}|{_USUAL_STRINGS}"),
    # Here a single quote also marks a lifetime, or ends a name.
    **dict.fromkeys(("rust", "haskell"), rf"{_DOUBLE_QUOTED}|'(?:\\.|[^'\\])'"),
    **dict.fromkeys(("php", "perl"), _STRINGS_OVER_LINES),
    "bash": f"{_NOT_A_SHIFT}{_HERE_DOCUMENT}|{_SHELL_STRING}",
    "terraform": f"{_HERE_DOCUMENT}|{_DOUBLE_QUOTED}",
    "sql": r"""'(?:''|[^'])*+'?|"[^"\n]*+"?|`\w++`""",
    "prose": r"(?!)",
}

# In these languages `--force-with-lease` is one word, and so is not `--force`.
_WITH_HYPHENS = ("bash", "make", "docker", "yaml", "powershell", "css", "scss", "html", "xml")
_WITH_DOLLARS = ("javascript", "typescript", "tsx", "java")
_IGNORING_CASE = ("sql", "powershell")
# In these only a semicolon or a bracket ends a statement.
_WITHOUT_LINES = ("sql", "css", "scss", "php", "json", "html", "xml", "dart", "zig", "protobuf")
_NUMBER = r"(?:\d+\.\d+|(?<![\w.)\]])\.\d+)\w*"
_SIGN = r"\.\.\.|[=!]==?|[<>:+*/%&|^-]=|[=-]>|::|&&|\|\||\+\+|--|\?\?|\S"
# A line goes on after one that ends in one of these, or with one that starts so.
_CONTINUED_AFTER = frozenset(("|", "||", "&&", ",", "=", "+", ".", "(", "["))
_CONTINUED_AFTER_IN_A_SHELL = frozenset(("|", "||", "&&", "("))
_CONTINUED_BY = frozenset(("||", "&&", ")", "]"))
_CONTINUED_BY_IN_A_SHELL = _CONTINUED_BY | {"then", "do"}

_STRING_PARTS = re.compile(
    r"""(?P<prefix>[A-Za-z$@]{0,3}8?)\#*(?P<quote>\"\"\"|'''|["'`])(?P<content>.*)""", re.DOTALL
)
_QUOTED_NAME = re.compile(r'"\w+"|`\w+`')
_ESCAPED_QUOTE = re.compile(r"""\\(["'\n])""")
_COMMAND_SUBSTITUTION = re.compile(r"(?<!\\)\$\(((?:[^()]|\([^()]*+\))*+)\)")


def tokens(text: str, language: str, first_line: int = 1) -> list[Token]:
    """Return the tokens of a text. `language` is as in `citations.kinds`, or `prose`."""
    found: list[Token] = []
    embedded: list[Token] = []
    line = first_line
    continued_after = _CONTINUED_AFTER
    continued_by = _CONTINUED_BY
    if language in SHELLS:
        continued_after = _CONTINUED_AFTER_IN_A_SHELL
        continued_by = _CONTINUED_BY_IN_A_SHELL
    for piece in _expression(language).finditer(text):
        written = piece[0]
        if language == "sql" and _QUOTED_NAME.fullmatch(written):
            found.append(Token(written[1:-1].lower(), line))
        elif piece["string"]:
            found += string(written, line)
            embedded += _code_in(piece, language, line)
        elif piece["code"]:
            _add_code(found, _spelled(written, language), line, continued_by)
        elif written == "\n" and language not in _WITHOUT_LINES and language != "prose":
            if found and found[-1].text not in continued_after:
                found.append(end(line))
        line += written.count("\n")
    return found + embedded


def string(written: str, line: int) -> list[Token]:
    """Return a string literal as one token, after an optional one for a prefix such as `f`."""
    parts = _STRING_PARTS.match(written)
    if not parts:
        return [Token(QUOTE + _content(written), line)]
    content = parts["content"].rstrip("#").removesuffix(parts["quote"])
    literal = Token(QUOTE + _content(content), line)
    prefix = parts["prefix"].lower()
    if parts["quote"] == "`":
        prefix = "`"
    if not prefix:
        return [literal]
    return [Token(prefix, line, is_optional=True), literal]


def _content(written: str) -> str:
    """Spacing counts as one space, since a record keeps its constraint on one line."""
    return re.sub(r"\s+", " ", _ESCAPED_QUOTE.sub(r"\1", written))


@functools.cache
def _expression(language: str) -> re.Pattern[str]:
    comment = _COMMENTS.get(language, r"(?!)")
    literal = _STRINGS.get(language, _USUAL_STRINGS)
    word = r"\w+"
    if language in _WITH_HYPHENS:
        word = r"-{0,2}\w+(?:-+\w+)*+"
    elif language in _WITH_DOLLARS:
        word = r"[\w$]+"
    elif language == "ruby":
        word = r"\w+(?:[!?](?![\w=]))?"
    return re.compile(
        rf"{comment}|\\\n|\n|(?P<string>{literal})|(?P<code>{_NUMBER}|{word}|{_SIGN})"
    )


def _add_code(found: list[Token], text: str, line: int, continued_by: frozenset[str]) -> None:
    if text in continued_by and found and found[-1].text == END:
        found.pop()
    found.append(Token(text, line, is_optional=text == END))


def _spelled(written: str, language: str) -> str:
    """Return one spelling of a word or a number."""
    if language in _IGNORING_CASE:
        return written.lower()
    if written[0].isdigit() or written[:2].lstrip(".").isdigit():
        number = written.lower()
        if re.fullmatch(r"\d*\.\d+", number):
            whole, _, fraction = number.partition(".")
            return f"{whole or '0'}.{fraction.rstrip('0') or '0'}"
        return number
    return written


def _code_in(piece: re.Match[str], language: str, line: int) -> list[Token]:
    """Return the commands that a shell runs within a string, or beside a here-document."""
    if language != "bash":
        return []
    commands = []
    if piece["rest"]:
        commands.append(piece["rest"].partition("<<")[0])
    elif piece[0].startswith('"'):
        commands += _COMMAND_SUBSTITUTION.findall(piece[0])
    found = []
    for command in commands:
        found += [end(line), *tokens(command, language, line)]
    return found
