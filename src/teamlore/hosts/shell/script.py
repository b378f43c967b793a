"""Follows a command line from left to right: its folders, variables, pipes and inner shells."""

import os

from teamlore.hosts.shell import dialects, programs, syntax, wrappers
from teamlore.hosts.shell.arguments import Arguments, Assignment
from teamlore.hosts.shell.changes import Effects, Invocation, Stream, joined, patched
from teamlore.hosts.shell.dialects import POSIX, POWERSHELL
from teamlore.hosts.shell.options import Options
from teamlore.hosts.shell.syntax import COMMA, Command, Substitution
from teamlore.hosts.shell.words import Expander

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Shells within shells, and wrappers around wrappers. No honest command has more.
_DEEPEST = 16
_KEYWORDS = ("if", "then", "elif", "else", "while", "until", "do", "!", "{")
_DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish")
_WINDOWS_SHELLS = ("pwsh", "powershell", "cmd")
_PATCHERS = ("apply_patch", "applypatch")
_DECIDING_VARIABLES = ("TEAMLORE_REVIEW", "TEAMLORE_TRUST_TYPED")
_ROOT_VARIABLES = ("CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR")
_XARGS_VALUED = "-I -J -n -P -L -d -s -E -a --max-args --max-procs --delimiter --arg-file -j --jobs"
# Each `cd` lengthens every later path. Past this, the folder counts as unknown.
_FOLDER_CHARACTERS = 1000
_UNKNOWN_FOLDER = "$folder"


def effects(command: str, folder: str = "", root: str = "", dialect: str = POSIX) -> Effects:
    """Return what a command line would do, if it starts in `folder` of the repository at `root`."""
    command = command.replace("\0", "")
    script = _Script(folder, root or ".")
    script.inner_shell(command, folder, Stream(), dialect)
    if dialect == POSIX and dialects.is_really_powershell(command, script.posix_programs):
        return effects(command, folder, root, POWERSHELL)
    if script.has_unread_patch:
        script.effects.write(joined(folder, path) for path in patched(command))
    return script.effects


class _Script:
    def __init__(self, folder: str, root: str) -> None:
        self.effects = Effects()
        self.root = root
        self.folder = folder
        self.earlier_folders: list[str] = []
        self.depth = 0
        self.dialect = POSIX
        # The programs that the command line itself names, if it is read as a POSIX shell's.
        self.posix_programs: list[str] = []
        self.has_unread_patch = False
        self.is_behind_a_runner = False
        self.expander = Expander(self.substituted)
        self.arguments = Arguments(self.expander)
        self.variables = self.expander.variables
        self.variables.update({name: [root] for name in _ROOT_VARIABLES})
        self.variables["HOME"] = self.variables["USERPROFILE"] = [os.path.expanduser("~")]
        # The text that this command line has put in files, which a later part of it may apply.
        self.written: dict[str, str] = {}

    def follow(self, commands: list[Command], stdin: Stream) -> Stream:
        """Note the effects of a shell of its own, and return the output of its last command."""
        start = self.folder
        outer_folders = []
        piped = stdin
        output = Stream()
        array = ""
        for command in commands:
            self.variables["PWD"] = [self.folder or "."]
            words = self.words_of(command)
            if array:
                self.variables[array] = words
            elif words or command.redirects:
                output = self.command(command, words, piped)
                piped = Stream()
            if command.ending in ("|", "|&"):
                piped = output
                if self.dialect == POWERSHELL:
                    self.variables["_"] = output.names
            array = ""
            if command.ending == "(":
                outer_folders.append(self.folder)
                if words and words[-1].endswith("="):
                    array = words[-1].removesuffix("=")
            elif command.ending == ")" and outer_folders:
                self.folder = outer_folders.pop()
        self.folder = start
        return output

    def words_of(self, command: Command) -> list[str]:
        words = []
        for word in command.words:
            for index, text in enumerate(self.arguments.of_word(word)):
                if index and self.dialect == POWERSHELL:
                    words.append(COMMA)
                words.append(text)
        return words

    def substituted(self, substitution: Substitution) -> "Sequence[str]":
        self.depth += 1
        output = self.follow(substitution.commands, Stream())
        self.depth -= 1
        return output.names

    def command(self, command: Command, words: list[str], stdin: Stream) -> Stream:
        targets = []
        appended_to = []
        for document in command.documents:
            stdin = Stream(self.expander.text(document))
        for operator, word in command.redirects:
            texts = self.arguments.expanded(word)
            if self.dialect != POSIX:
                texts = [text.replace("\\", "/") for text in texts]
            paths = [joined(self.folder, text) for text in texts if text]
            if operator == "<<<":
                stdin = Stream(" ".join(texts), names=texts)
            elif operator == "<" and word.parts and isinstance(word.parts[0], Substitution):
                stdin = Stream(names=texts)
            elif operator == "<":
                stdin = Stream(files=paths)
            elif ">" in operator and not _is_a_descriptor(operator, texts):
                targets += paths
                if operator == ">>":
                    appended_to += paths
        # Between double brackets, `>` compares.
        if "[[" not in words[:2]:
            self.effects.write(targets)
        output = self.run(words, self.folder, stdin)
        if output.text:
            self.written.update(dict.fromkeys(targets, output.text))
            for target in targets:
                kind = "append" if target in appended_to else "write"
                self.effects.known_edits.append((target, [[kind, output.text]]))
        return output

    def run(self, words: list[str], folder: str, stdin: Stream) -> Stream:
        """Note the effects of one program, and return its output."""
        words = self.past_assignments(words)
        if not words or self.depth >= _DEEPEST:
            return Stream()
        call = Invocation(wrappers.program_name(words[0]), words[1:], folder, stdin)
        call.is_behind_a_runner = self.is_behind_a_runner
        self.effects.programs.append(call)
        self.is_behind_a_runner |= wrappers.is_a_runner(call.program)
        self.depth += 1
        if self.dialect != POSIX:
            output = self.dispatch_from_windows(call)
        else:
            if self.depth == 1:
                self.posix_programs.append(call.program)
            output = self.dispatch(call)
        self.depth -= 1
        self.is_behind_a_runner = call.is_behind_a_runner
        return output

    def dispatch_from_windows(self, call: Invocation) -> Stream:
        from teamlore.hosts.shell import windows

        same = windows.as_posix(call, self.dialect)
        call.arguments = [word for word in call.arguments if word != COMMA]
        if self.dialect == POWERSHELL:
            self.effects.programs += windows.other_names(call, same)
        if isinstance(same, Stream):
            return same
        return self.dispatch(same)

    def dispatch(self, call: Invocation) -> Stream:
        if inner := wrappers.wrapped(call):
            words, folder = inner
            return self.run(words, folder, call.stdin)
        if call.program not in ("cd", "xargs"):
            self.effects.only_quotes &= programs.quotes(call)
        if call.program in wrappers.OURS:
            self.effects.calls.append([call.program, *call.arguments])
            return programs.printed_by_teamlore(call)
        if call.program in ("cd", "pushd", "popd"):
            self.change_folder(call)
        elif call.program in ("for", "read"):
            self.bind(call)
        elif call.program in _SHELLS:
            return self.shell(call)
        elif call.program in _WINDOWS_SHELLS:
            from teamlore.hosts.shell import windows

            script, dialect = windows.script_of(call)
            return self.inner_shell(script, call.folder, call.stdin, dialect)
        elif script := wrappers.script_of(call):
            return self.inner_shell(script, call.folder, call.stdin, self.dialect)
        elif call.program in ("xargs", "parallel"):
            return self.for_each_line(call)
        elif call.program in ("find", "fd", "fdfind"):
            return self.for_each_file(call)
        elif call.program in _PATCHERS:
            patch = "\n".join([*call.arguments, call.stdin.text])
            paths = patched(patch)
            self.effects.note_patch(call.folder, patch)
            self.effects.write(call.paths(paths))
            # Some hosts send the patch as further lines of the command.
            self.has_unread_patch |= not paths
        elif call.program == "git" and "--show-toplevel" in call.arguments:
            return Stream(names=[self.root])
        else:
            self.effects.calls += wrappers.calls_with_a_yes(call)
            return programs.note(call, self.effects, self.written)
        return Stream()

    def past_assignments(self, words: list[str]) -> list[str]:
        """Set the variables that a command starts with, and return the rest of its words."""
        for index, word in enumerate(words):
            name, equals, value = word.partition("=")
            if equals and name.isidentifier():
                if isinstance(word, Assignment):
                    self.variables[name] = word.values
                else:
                    self.variables[name] = [value]
                self.effects.sets_teamlore_variable |= name in _DECIDING_VARIABLES
            elif word not in _KEYWORDS and word not in _DECLARATIONS:
                return words[index:]
        return []

    def bind(self, call: Invocation) -> None:
        """Give a loop's variable all the values that it will have."""
        if call.program == "for" and call.arguments[1:2] == ["in"]:
            self.variables[call.arguments[0]] = call.arguments[2:]
        elif call.program == "read" and call.arguments:
            self.variables[call.arguments[-1]] = call.stdin.names

    def change_folder(self, call: Invocation) -> None:
        operands = Options(call.arguments).operands or ["~"]
        target = operands[0]
        if call.program == "popd" or target == "-":
            if self.earlier_folders:
                self.folder = self.earlier_folders.pop()
            return
        self.earlier_folders.append(self.folder)
        self.folder = joined(self.folder, str(target))
        if target.startswith("$") or len(self.folder) > _FOLDER_CHARACTERS:
            self.folder = _UNKNOWN_FOLDER

    def shell(self, call: Invocation) -> Stream:
        options = Options(call.arguments, "-o -O --rcfile", in_order=True)
        operands = options.operands
        if options.has("-n"):
            return Stream()
        if options.has("-c") and operands:
            self.variables["@"] = self.variables["*"] = operands[2:]
            for number, value in enumerate(operands[1:11]):
                self.variables[str(number)] = [value]
            return self.inner_shell(operands[0], call.folder, call.stdin)
        if operands and not options.has("-s"):
            script = wrappers.program_name(operands[0])
            self.effects.programs.append(Invocation(script, operands[1:], call.folder, call.stdin))
            text = self.written.pop(joined(call.folder, operands[0]), "")
            return self.inner_shell(text, call.folder, call.stdin)
        return self.inner_shell(call.stdin.text, call.folder, Stream())

    def inner_shell(self, text: str, folder: str, stdin: Stream, dialect: str = POSIX) -> Stream:
        if dialect == POSIX:
            commands = syntax.parse(text)
        else:
            from teamlore.hosts.shell import windows

            commands = windows.parse(text, dialect)
        outer = (self.folder, self.dialect)
        self.folder, self.dialect = folder, dialect
        output = self.follow(commands, stdin)
        self.folder, self.dialect = outer
        return output

    def for_each_line(self, call: Invocation) -> Stream:
        options = Options(call.arguments, _XARGS_VALUED, attached="-i", in_order=True)
        words = options.operands
        names = self.expander.affordable(call.stdin.names)
        if call.program == "parallel" and ":::" in words:
            index = words.index(":::")
            names = words[index + 1 :]
            words = words[:index]
        marker = options.value("-I -J -i --replace") or "{}"
        if not options.has("-I -J -i --replace") and marker not in words:
            words = [*words, marker]
        return self.run_on(words, marker, names, call.folder)

    def for_each_file(self, call: Invocation) -> Stream:
        from teamlore.hosts.shell import finders

        if call.program == "find":
            search = finders.find(call)
        else:
            search = finders.fd(call)
        self.effects.write(search.outputs)
        for words, selections in search.actions:
            self.run_on(words, "{}", self.expander.affordable(selections), call.folder)
        return Stream(names=search.printed)

    def run_on(self, words: list[str], marker: str, names: "Sequence[str]", folder: str) -> Stream:
        """Run a command in which the marker stands for each of the names."""
        outer = self.arguments.markers
        self.arguments.markers = {marker: names}
        output = self.run(self.arguments.unmarked(words), folder, Stream())
        self.arguments.markers = outer
        return output


def _is_a_descriptor(operator: str, texts: list[str]) -> bool:
    """Say whether this is `2>&1` or its like, rather than `>& FILE`."""
    return operator == ">&" and all(text.isdigit() or text == "-" for text in texts)
