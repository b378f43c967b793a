"""Splits PowerShell text into commands and words. Broken text is read as far as it goes.

Whatever stands in brackets or braces becomes a substitution, since it may run. A statement that
is an expression becomes a `Write-Output` of its words. Variables get capital names.
"""

import re

from teamlore.hosts.shell.syntax import COMMA, Command, Substitution, Variable, Word

# Past this, a bracket only ends a command, which keeps the recursion shallow.
_DEEPEST = 8
_BETWEEN_WORDS = re.compile(
    r"(?:[^\S\n]|`\r?\n)+"  # spaces, or a line that is continued
    r"|<#(?s:.*?)(?:#>|\Z)|#[^\n]*"  # a comment
    r"|[\d*]?>&\d"  # one stream that joins another
    r"|(?P<redirect>[\d*]?>>?)[^\S\n]*"
    r"|(?P<comma>,)\s*"
    r"|(?P<ending>\|\||&&|\||[;&\n)}])"
)
_PIPE_AHEAD = re.compile(r"[ \t\r]*\|(?!\|)")
_SPACE = re.compile(r"\s*")
_PLAIN = re.compile(r"""[^\s(){};,|&>`'"$]+""")
_IN_QUOTES = re.compile(r'[^"`$]+')
_IN_SINGLE_QUOTES = re.compile(r"'((?:[^']|'')*)'?")
_HERE_STRING = re.compile(r"""@(['"])[^\S\n]*\n(?s:(.*?))(?:\r?\n\1@|\Z)""")
_NAME = r"\$(?:\w+:(?=\w))?(\w+)|\$\{(?:\w+:)?(\w+)\}"
_VARIABLE = re.compile(_NAME)
# `$name =`, or the `$name in` of a loop.
_ASSIGNMENT = re.compile(rf"(?i)(?:\[[\w.\[\]]{{1,40}}\])?(?:{_NAME})[^\S\n]*(?:\+?=|in\b)\s*")
_OPENING = re.compile(r"[$@]?\(|@?\{")
# These members of a file or a command stand for its path.
_PATH_MEMBER = re.compile(r"(?i)\.(?:FullName|Path|PSPath|Source)\b")
_FILE_METHOD = re.compile(r"(?i)\[(?:System\.)?IO\.(File|Directory)\]::(\w+)\(")
_KEYWORD = re.compile(
    r"(?i)(?:if|elseif|else|while|for|do|switch|try|catch|finally|function|foreach(?=\s*\())"
    r"(?![\w.-])"
)
_EXPRESSION = re.compile(r"""['"$@({\[]""")
_CALL_OPERATOR = re.compile(r"&(?!&)\s*|\.\s+")
_NAMED_VALUE = re.compile(r"-[A-Za-z]+:(?=[$'\"(])")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def parse(text: str) -> list[Command]:
    return _Parser(text).commands()


def _word(*parts: str | Variable | Substitution) -> Word:
    word = Word()
    word.parts += parts
    return word


def _variable(match: re.Match[str]) -> Variable:
    name = (match[1] or match[2]).upper()
    if name == "PSITEM":
        name = "_"
    return Variable(name, is_quoted=True)  # PowerShell never splits a value.


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.depth = 0

    def commands(self) -> list[Command]:
        """Read to the end, or past the bracket that closes a nested list."""
        commands: list[Command] = []
        while self.position < len(self.text):
            commands += self.pipeline()
            if self.depth and commands[-1].ending in (")", "}"):
                break
        for command in commands:
            if command.ending != "|":
                command.ending = ";"
        return commands

    def pipeline(self) -> list[Command]:
        self.take(_SPACE)
        assignment = self.take(_ASSIGNMENT)
        commands = [self.command()]
        while commands[-1].ending == "|":
            self.take(_SPACE)
            commands.append(self.command())
        if not assignment:
            return commands
        command = Command()
        command.words.append(_word(f"{_variable(assignment).name}=", Substitution(commands)))
        command.ending = commands[-1].ending
        return [command]

    def command(self) -> Command:
        command = Command()
        command.words += self.opening_words()
        while self.position < len(self.text):
            between = self.take(_BETWEEN_WORDS)
            if between is None:
                command.words.append(self.word())
            elif between["comma"]:
                command.words.append(_word(COMMA))
            elif between["redirect"]:
                self.redirect(command, between["redirect"].lstrip("0123456789*"))
            elif between["ending"]:
                command.ending = between["ending"]
                if command.ending == "\n" and self.take(_PIPE_AHEAD):
                    command.ending = "|"
                break
        return command

    def opening_words(self) -> list[Word]:
        """Return the words that make a command of a statement which starts with no program."""
        if self.take(_CALL_OPERATOR):
            return []
        if self.depth < _DEEPEST and (method := self.take(_FILE_METHOD)):
            return [_word(f"{method[1]}::{method[2]}"), *self.arguments()]
        if self.take(_KEYWORD):
            return [_word("Out-Null")]
        if _EXPRESSION.match(self.text, self.position):
            return [_word("Write-Output")]
        return []

    def arguments(self) -> list[Word]:
        """Read a method's arguments, and the bracket that closes them."""
        words = []
        self.depth += 1
        while self.position < len(self.text):
            between = self.take(_BETWEEN_WORDS)
            if between is None:
                words.append(self.word())
            elif between["ending"] == ")":
                break
        self.depth -= 1
        return words

    def redirect(self, command: Command, operator: str) -> None:
        target = self.word()
        if not any(isinstance(part, Variable) and part.name == "NULL" for part in target.parts):
            command.redirects.append((operator, target))

    def word(self) -> Word:
        if here := self.take(_HERE_STRING):
            return _word(here[2] + "\n")
        if named := self.take(_NAMED_VALUE):
            return _word(named[0])
        if _OPENING.match(self.text, self.position):
            return self.bracketed()
        word = Word()
        while self.position < len(self.text):
            if plain := self.take(_PLAIN):
                word.parts.append(plain[0])
            elif quoted := self.take(_IN_SINGLE_QUOTES):
                word.parts.append(quoted[1].replace("''", "'"))
            elif self.skip('"'):
                self.quoted(word)
            elif self.text.startswith(("`\n", "`\r"), self.position):
                break
            elif self.skip("`"):
                word.parts.append(self.character())
            elif self.text.startswith("$", self.position):
                word.parts.append(self.expansion())
                self.take(_PATH_MEMBER)
            else:
                break
        if not word.parts and self.text.startswith("`", self.position):
            self.position += 1  # It stands before a stray carriage return.
        return word

    def bracketed(self) -> Word:
        is_text = self.text.startswith("$", self.position)
        word = _word(self.substitution())
        self.take(_PATH_MEMBER)
        if is_text and (rest := self.take(_PLAIN)):
            word.parts.append(rest[0])
        return word

    def quoted(self, word: Word) -> None:
        word.parts.append("")
        while self.position < len(self.text):
            if plain := self.take(_IN_QUOTES):
                word.parts.append(plain[0])
            elif self.skip('""'):
                word.parts.append('"')
            elif self.skip('"'):
                return
            elif self.skip("`"):
                escaped = self.character()
                word.parts.append(_ESCAPES.get(escaped, escaped))
            else:
                word.parts.append(self.expansion())

    def expansion(self) -> str | Variable | Substitution:
        if variable := self.take(_VARIABLE):
            return _variable(variable)
        if self.text.startswith("$(", self.position):
            return self.substitution()
        return self.character()

    def substitution(self) -> str | Substitution:
        self.take(_OPENING)
        if self.depth >= _DEEPEST:
            return "$()"
        self.depth += 1
        commands = self.commands()
        self.depth -= 1
        return Substitution(commands)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Step over what the pattern matches here, and return the match."""
        match = pattern.match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def skip(self, expected: str) -> bool:
        is_there = self.text.startswith(expected, self.position)
        if is_there:
            self.position += len(expected)
        return is_there

    def character(self) -> str:
        self.position += 1
        return self.text[self.position - 1 : self.position]
