"""Splits shell text into commands and words, in one pass. Broken text is read as far as it goes."""

import re

# In PowerShell this word stands between the items of an array. No command's own text has it.
COMMA = "\0"

# Past this, a substitution is taken for plain text, which keeps the recursion shallow.
_DEEPEST = 8
_PLAIN = re.compile(r"""[^\s();|&<>`'"\\$]+""")
_BETWEEN_WORDS = re.compile(
    r"(?:[^\S\n]|\\\n)+"  # spaces, or a line that is continued
    r"|#[^\n]*"  # a comment
    r"|\(\([^()]*\)\)"  # arithmetic
    r"|(?P<redirect>\d{0,3}(?:&>>?|>[>|&]?|<<[<-]?|<[&>]?)(?!\())"
    r"|(?P<ending>\|[|&]?|&&|[();&\n])"
)
# These are compiled only for a command that needs them.
_IN_QUOTES = r'[^"\\$`]+'
# `$name`, `$1`, `${name}` or `${name[@]}`.
_VARIABLE = r"\$(?:([A-Za-z_]\w*|[\d@*])|\{(\w+|[@*])(?:\[[@*]\])?\})"
# `$((1 + 2))`, `${name:-default}`, `$?` and their like, whose values are not worked out.
_OTHER_DOLLAR = r"\$\(\([^()]*\)\)|\$\{[^}]*\}?|\$(?!\()[#?!$]?"
# The word after `<<`, with its quotes.
_DELIMITER = r"""[ \t]*((?:'[^'\n]*'|"[^"\n]*"|\\.|[^\s();|&<>'"\\])*)"""


class Variable:
    def __init__(self, name: str, is_quoted: bool) -> None:
        self.name = name
        self.is_quoted = is_quoted


class Substitution:
    """`$(...)`, a pair of backticks, or `<(...)`."""

    def __init__(self, commands: "list[Command]") -> None:
        self.commands = commands


class Word:
    """Its text is without quotes. `has_braces` is set for an unquoted `{`, as in `{a,b}`."""

    def __init__(self) -> None:
        self.parts: list[str | Variable | Substitution] = []
        self.has_braces = False


class Command:
    """A simple command. `ending` is the operator after it, such as `|`, `;` or a bracket."""

    def __init__(self) -> None:
        self.words: list[Word] = []
        self.redirects: list[tuple[str, Word]] = []
        self.documents: list[Word] = []
        self.ending = ""


def parse(text: str) -> list[Command]:
    return _Parser(text, 0).commands()


def _feed_loops(commands: list[Command]) -> None:
    """Move the input in `done < LIST` to the head of its loop, which is where it is read."""
    heads = []
    for command in commands:
        first = [word.parts for word in command.words[:2]]
        if ["while"] in first or ["for"] in first or ["until"] in first:
            heads.append(command)
        elif first == [["done"]] and heads:
            heads.pop().redirects += command.redirects
            command.redirects = []


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.depth = depth
        self.position = 0
        # The here-documents that start on the next line: their command, operator and delimiter.
        self.waiting: list[tuple[Command, str, str]] = []
        self.lines: dict[tuple[str, str], list[int]] = {}

    def commands(self, is_nested: bool = False) -> list[Command]:
        """Read to the end, or past the bracket that closes a nested list."""
        commands = [Command()]
        open_brackets = 0
        while self.position < len(self.text):
            match = _BETWEEN_WORDS.match(self.text, self.position)
            if match is None:
                commands[-1].words.append(self.word())
                continue
            self.position = match.end()
            ending = match["ending"]
            if match["redirect"]:
                self.redirect(commands[-1], match["redirect"].lstrip("0123456789"))
            elif ending == ")" and is_nested and not open_brackets:
                break
            elif ending:
                open_brackets += ending.count("(") - ending.count(")")
                commands[-1].ending = ending
                commands.append(Command())
                if ending == "\n":
                    self.documents()
        _feed_loops(commands)
        return commands

    def redirect(self, command: Command, operator: str) -> None:
        if operator in ("<<", "<<-"):
            self.waiting.append((command, operator, self.take(_DELIMITER).lstrip()))
            return
        while self.text.startswith((" ", "\t", "\\\n"), self.position):
            self.skip("\\")
            self.position += 1
        command.redirects.append((operator, self.word()))

    def word(self) -> Word:
        word = Word()
        while self.position < len(self.text):
            if plain := _PLAIN.match(self.text, self.position):
                word.parts.append(plain[0])
                word.has_braces |= "{" in plain[0]
                self.position = plain.end()
            elif self.skip("'"):
                word.parts.append(self.up_to("'"))
            elif self.skip("$'"):
                inside = self.take(r"(?s)(?:\\.|[^'\\])*")
                word.parts.append(inside.replace("\\n", "\n").replace("\\'", "'"))
                self.skip("'")
            elif self.skip('"'):
                self.quoted(word, closing='"')
            elif self.skip("\\"):
                word.parts.append(self.character().strip("\n"))
            elif self.text.startswith(("$", "`", "<(", ">("), self.position):
                word.parts.append(self.expansion(is_quoted=False))
            else:
                break
        return word

    def quoted(self, word: Word, closing: str) -> None:
        """Read the inside of double quotes or, with no `closing`, a here-document."""
        word.parts.append("")
        while self.position < len(self.text) and not (closing and self.skip(closing)):
            if self.text[self.position] in "$`":
                word.parts.append(self.expansion(is_quoted=True))
            elif self.skip("\\"):
                escaped = self.character()
                if escaped not in ("$", "`", "\\", "\n", closing):
                    word.parts.append("\\")
                word.parts.append(escaped.strip("\n"))
            else:
                word.parts.append(self.take(_IN_QUOTES) or self.character())

    def expansion(self, is_quoted: bool) -> str | Variable | Substitution:
        if self.skip("`"):
            inside = self.take(r"(?s)(?:\\.|[^`\\])*")
            self.skip("`")
            if self.depth >= _DEEPEST:
                return "$()"
            return Substitution(_Parser(inside, self.depth + 1).commands())
        if variable := re.compile(_VARIABLE).match(self.text, self.position):
            self.position = variable.end()
            return Variable(variable[1] or variable[2], is_quoted)
        if other := self.take(_OTHER_DOLLAR):
            return other
        self.position += len("$(")
        if self.depth >= _DEEPEST:
            return "$()"
        self.depth += 1
        commands = self.commands(is_nested=True)
        self.depth -= 1
        return Substitution(commands)

    def documents(self) -> None:
        """Read the here-documents that the line before has opened."""
        waiting = self.waiting
        self.waiting = []
        for command, operator, written in waiting:
            delimiter = re.sub(r"""\\(.)|['"]""", r"\1", written)
            end = self.closing_line(delimiter, operator)
            if not written or end is None:
                continue
            body = self.text[self.position : end]
            self.position = self.text.index(delimiter, end) + len(delimiter)
            document = Word()
            if delimiter == written and self.depth < _DEEPEST:
                # Under a bare delimiter, the shell runs the substitutions in the text.
                _Parser(body, self.depth + 1).quoted(document, closing="")
            else:
                document.parts.append(body)
            command.documents.append(document)

    def closing_line(self, delimiter: str, operator: str) -> int | None:
        """Return where the next line with this delimiter starts, or failing that one like it."""
        if not self.lines:
            self.index_lines()
        for way in (operator, "loose"):
            starts = self.lines.get((way, delimiter), [])
            while starts and starts[-1] < self.position:
                starts.pop()
            if starts:
                return starts[-1]
        return None

    def index_lines(self) -> None:
        """Note where each line starts, last first, so that an unclosed document costs no search."""
        end = len(self.text)
        for line in reversed(self.text.split("\n")):
            start = end - len(line)
            end = start - 1
            self.lines.setdefault(("<<", line), []).append(start)
            self.lines.setdefault(("<<-", line.lstrip("\t")), []).append(start)
            self.lines.setdefault(("loose", line.strip().rstrip(')"')), []).append(start)

    def skip(self, expected: str) -> bool:
        """Step over this text if it comes next, and return whether it did."""
        is_there = self.text.startswith(expected, self.position)
        if is_there:
            self.position += len(expected)
        return is_there

    def take(self, pattern: str) -> str:
        """Step over what the pattern matches here, and return it."""
        match = re.compile(pattern).match(self.text, self.position)
        if match is None:
            return ""
        self.position = match.end()
        return match[0]

    def character(self) -> str:
        self.position += 1
        return self.text[self.position - 1 : self.position]

    def up_to(self, closing: str) -> str:
        start = self.position
        end = self.text.find(closing, start)
        if end < 0:
            end = len(self.text)
        self.position = end + 1
        return self.text[start:end]
