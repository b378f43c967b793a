"""What kind of thing a shell command is, and whether a later one is another try at it."""

import re

# What only prepares for a command.
_PREPARATION = re.compile(
    r"^(?:"
    r"cd \S+ *(?:&&|;) *"  # cd api &&
    r"|[A-Za-z_]\w*=\S* +"  # DEBUG=1
    r"|(?:sudo|time|env|npx|timeout \S+|(?:uv|poetry|pipenv|hatch) run|bundle exec"
    r"|\S*python[\d.]* -m) +"
    r")*"
)
# What only trims a command's output, such as `2>&1 | tail -5`. The space before a pipe can belong
# to one filter only, or each filter would double the time of a failed match.
_TRIMMING = re.compile(r"(?: 2>&1|(?<! ) ?\| ?(?:tail|head|cat|tee)\b[^|;&]*)+$")
# How far from a command's end that is sought.
_TRIMMING_CHARACTERS = 1000

_TEST = re.compile(
    r"(?:^|&& *|; *)(?:\S*/)?(?:"
    r"pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|playwright test"
    r"|(?:npm|pnpm|yarn|bun)(?: run)? test\S*"
    r"|(?:go|cargo|dotnet|mix|swift|deno|mvn|gradlew?|rake|make|just)(?: -\S+)* (?:test\S*|check)"
    r"|(?:(?:ba)?sh |python[\d.]* |node )?\S*\b(?:run[-_])?tests?\w*\.(?:sh|py|js)"  # run_tests.sh
    r")(?!\S)"
)
_READING_PROGRAMS = {
    "[",
    "awk",
    "cat",
    "diff",
    "echo",
    "file",
    "find",
    "grep",
    "head",
    "ls",
    "pwd",
    "rg",
    "sed",
    "stat",
    "tail",
    "test",
    "tree",
    "type",
    "wc",
    "which",
}
_READING_GIT = re.compile(
    r"git(?: -\S+)* (?:status|diff|log|show|grep|blame|ls-files|rev-parse|branch$)"
)
_SEPARATOR = re.compile(r"&&|\|\|?|;")
# A redirection of the output to a file, or an edit in place.
_WRITING = re.compile(r"(?<![2&])>(?!&|/dev/null| /dev/null)|sed -i")
_COMMIT = re.compile(r"(?m)(?:^|[;&|] *)git(?: -[cC] \S+)* commit\b")
_PIPE_OR_LAST_WORD = re.compile(r"\||; *(?:echo|true)\b")
_RUNS_NOTHING = re.compile(r" --(?:collect-only|co|help|version|dry-run|list|no-run)\b")
_IN_BACKGROUND = re.compile(r"[^&>]& *$")
_CHANGE_OF_FOLDER = re.compile(r"cd (\S+) *[&;]")


def core(command: str) -> str:
    """Return the command without what only prepares for it or trims its output."""
    command = _PREPARATION.sub("", " ".join(command.split()))
    trimming = _TRIMMING.search(command, max(0, len(command) - _TRIMMING_CHARACTERS))
    if trimming:
        return command[: trimming.start()]
    return command


def is_a_test(command: str) -> bool:
    return any(_TEST.search(core(part)) for part in command.split("&&"))


def is_a_commit(command: str) -> bool:
    return bool(_COMMIT.search(command))


def only_reads(command: str) -> bool:
    """Say whether the command changes nothing, like `ls` or `git status`."""
    for part in _SEPARATOR.split(core(command)):
        if part.strip() and not _is_a_reading_program(core(part)):
            return False
    return not _WRITING.search(command)


def _is_a_reading_program(command: str) -> bool:
    program = command.partition(" ")[0]
    return program in _READING_PROGRAMS or bool(_READING_GIT.match(command))


def hides_its_status(command: str) -> bool:
    """Say whether the exit status is some other program's, as in `make | tail` or `make; true`."""
    return bool(_PIPE_OR_LAST_WORD.search(command)) and not only_reads(command)


def proves_nothing(command: str) -> bool:
    """Say whether the command passes without having done its work, like `pytest --help`."""
    return bool(_RUNS_NOTHING.search(command) or _IN_BACKGROUND.search(command))


def is_a_retry(failed: str, later: str) -> bool:
    """Say whether the later command does all that the failed one tried to do."""
    if not _are_comparable(failed, later):
        return False
    failed_words = _words(failed)
    if any(_words(part) == failed_words for part in (later, *later.split("&&"))):
        return True
    if is_a_test(failed) and is_a_test(later):
        return _runs_as_many_tests(failed_words, _words(later))
    return False


def is_a_correction(failed: str, following: str) -> bool:
    """Say whether the very next command is the failed one with a mistake put right.

    A test is never corrected by another test, since running fewer of them proves nothing.
    """
    if not _are_comparable(failed, following):
        return False
    if is_a_test(failed) and is_a_test(following):
        return False
    following_words = _words(following)
    if not following_words:
        return False
    program, *arguments = _words(failed)
    new_program, *new_arguments = following_words
    if program == new_program and _subject(arguments) == _subject(new_arguments):
        return True
    return bool(arguments) and arguments == new_arguments


def is_a_substitute(failed: str, later: str, could_not_start: bool) -> bool:
    """Say whether the later command does the failed one's job by other means.

    `uv pip install x` does that for `pip install x`. If the failed one could not even start, so
    does `yarn build` for `npm run build`, and any test for a test.
    """
    if not _are_comparable(failed, later) or only_reads(later):
        return False
    failed_words = _words(failed)
    later_words = _words(later)
    if could_not_start and is_a_test(failed):
        return is_a_test(later)
    if len(failed_words) < 2:
        return False
    if could_not_start:
        return later_words[-1:] == failed_words[-1:]
    is_wrapped = len(later_words) > len(failed_words) and later_words[0] != failed_words[0]
    return is_wrapped and later_words[-len(failed_words) :] == failed_words


def _are_comparable(failed: str, later: str) -> bool:
    """Say whether the later command's success can say anything about the failed one."""
    folders = set()
    for command in (failed, later):
        change = _CHANGE_OF_FOLDER.match(command)
        if change:
            folders.add(change[1].rstrip("/"))
    if len(folders) > 1:
        return False
    if proves_nothing(later) and not proves_nothing(failed):
        return False
    return bool(_words(failed))


def _runs_as_many_tests(failed_words: list[str], later_words: list[str]) -> bool:
    """Say whether the same runner is given nothing narrower, as `tests/` after `tests/a.py`."""
    if later_words[0] != failed_words[0]:
        return False
    for later_word in later_words:
        prefix = later_word.rstrip("/")
        if not any(word.startswith(prefix) for word in failed_words):
            return False
    return True


def _subject(arguments: list[str]) -> str:
    """Return the subcommand or script, without its folder. Another subject is other work."""
    if not arguments:
        return ""
    return arguments[0].rpartition("/")[2]


def _words(command: str) -> list[str]:
    """Return the program and its arguments, without options."""
    return [word for word in core(command).split() if not word.startswith("-")]
