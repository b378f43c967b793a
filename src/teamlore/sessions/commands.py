"""What kind of thing a shell command is, and whether a later one is another try at it."""

import re

_WRAPPERS = re.compile(
    r"^(?:cd \S+ *(?:&&|;) *|[A-Za-z_]\w*=\S* +"
    r"|(?:sudo|time|env|npx|timeout \S+|(?:uv|poetry|pipenv|hatch) run|bundle exec|\S*python[\d.]* -m) +)*"
)
_TEST = re.compile(
    r"(?:^|&& *|; *)(?:\S*/)?(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|bats|playwright test"
    r"|(?:npm|pnpm|yarn|bun)(?: run)? test\S*"
    r"|(?:go|cargo|dotnet|mix|swift|deno|mvn|gradlew?|rake|make|just)(?: -\S+)* (?:test\S*|check)"
    r"|(?:(?:ba)?sh |python[\d.]* |node )?\S*\b(?:run[-_])?tests?\w*\.(?:sh|py|js))(?!\S)"
)
_LOOKS = (
    *("ls", "cat", "grep", "rg", "find", "head", "tail", "sed", "which", "test", "["),
    *("diff", "stat", "wc", "echo", "pwd", "type", "awk", "file", "tree"),
)
# The space before a pipe can belong to one filter only, or each filter would double the time of a failed match.
_TRIMMING = re.compile(r"(?: 2>&1|(?<! ) ?\| ?(?:tail|head|cat|tee)\b[^|;&]*)+$")
_TRIMMING_CHARACTERS = 1000
_GIT_LOOKS = re.compile(
    r"git(?: -\S+)* (?:status|diff|log|show|grep|blame|ls-files|rev-parse|branch$)"
)


def core(command: str) -> str:
    """Without what only prepares for it, or trims its output."""
    words = _WRAPPERS.sub("", " ".join(command.split()))
    trimming = _TRIMMING.search(words, max(0, len(words) - _TRIMMING_CHARACTERS))
    return words[: trimming.start()] if trimming else words


def is_a_test(command: str) -> bool:
    return any(_TEST.search(core(part)) for part in command.split("&&"))


def only_looks(command: str) -> bool:
    parts = [core(part) for part in re.split(r"&&|\|\|?|;", core(command)) if part.strip()]
    is_reading = all(part.partition(" ")[0] in _LOOKS or _GIT_LOOKS.match(part) for part in parts)
    return is_reading and not re.search(r"(?<![2&])>(?!&|/dev/null| /dev/null)|sed -i", command)


def is_a_commit(command: str) -> bool:
    return bool(re.search(r"(?:^|[;&|] *)git(?: -[cC] \S+)* commit\b", command, re.M))


def hides_its_status(command: str) -> bool:
    return bool(re.search(r"\||; *(?:echo|true)\b", command)) and not only_looks(command)


def proves_nothing(command: str) -> bool:
    return bool(
        re.search(r" --(?:collect-only|co|help|version|dry-run|list|no-run)\b|[^&>]& *$", command)
    )


def retries(failed: str, passed: str, is_next: bool) -> bool:
    """The same again, or more of it. The very next command may also be a correction. Fewer tests prove nothing."""
    before, after = _words(failed), _words(passed)
    folders = {
        found[1].rstrip("/")
        for command in (failed, passed)
        if (found := re.match(r"cd (\S+) *[&;]", command))
    }
    if len(folders) > 1 or proves_nothing(passed) > proves_nothing(failed):
        return False
    if not before or any(_words(part) == before for part in (passed, *passed.split("&&"))):
        return bool(before)
    if is_a_test(failed) and is_a_test(passed):
        return after[0] == before[0] and all(
            any(word.startswith(one.rstrip("/")) for word in before) for one in after
        )
    # Another subcommand or script is other work, but the same file in another folder is not.
    subjects = {"".join(words[1:2]).rpartition("/")[2] for words in (before, after)}
    same_program = before[:1] == after[:1] and len(subjects) == 1
    return (
        is_next and bool(after) and (same_program or (before[1:] == after[1:] and bool(before[1:])))
    )


def _words(command: str) -> list[str]:
    return [word for word in core(command).split() if not word.startswith("-")]
