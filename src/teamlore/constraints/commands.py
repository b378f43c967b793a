"""Says whether a program that a command line runs is one that a `forbid_command` names.

The constraint's plain words must be the program's first ones. Its options may stand anywhere.
"""

from teamlore.constraints.constraint import Constraint
from teamlore.hosts.shell import dialects, wrappers
from teamlore.hosts.shell.changes import Invocation
from teamlore.hosts.shell.words import without_braces
from teamlore.model import globs

# The word after one of these options is its value, and so no plain word.
_USUALLY_VALUED = (
    "--prefix --cwd --dir --directory --project --filter --workspace --config --context --namespace"
    " --profile --region --env --file --host --registry --loglevel --log-level --message --python"
)
_VALUED = {
    "git": "-C -c -m -F --git-dir --work-tree",
    "npm": "-C -w",
    "pnpm": "-C -F",
    "make": "-C -f",
    "go": "-C",
    "cargo": "-C -Z --color",
    "poetry": "-C -P",
    "docker": "-H -c -p",
    "kubectl": "-n",
    "helm": "-n --kube-context",
    "gh": "-R --repo",
    "sudo": "-u -g",
}
# To these, `-race` is one option and not four.
_WITH_LONG_OPTIONS = ("go", "find", "java", "javac", "terraform", "tofu", "gcc", "clang", "mvn")
_MOST_BUNDLED = 4
_WITH_A_VERSION = ("pip", "python")


class _Words:
    """A program's arguments. An option with a value is there both alone and as `NAME=VALUE`."""

    def __init__(self, program: str, arguments: list[str]) -> None:
        self.plain: list[str] = []
        self.options: set[str] = set()
        valued = f"{_USUALLY_VALUED} {_VALUED.get(program, '')}".split()
        words = iter(arguments)
        for word in words:
            if word == "--":
                self.options.add(word)
                self.plain += words
            elif word.startswith(("-", "+")) and len(word) > 1:
                name, _, value = word.partition("=")
                for option in _unbundled(program, name):
                    self.options.add(option)
                    if option in valued:
                        name = option
                        if not value and word.endswith(option[1:]):
                            value = next(words, "")
                        break
                if value:
                    self.options.add(f"{name}={value}")
            else:
                self.plain.append(_plain(word))


def matches(text: str, call: Invocation) -> bool:
    """Say whether a program's words are those of a constraint's text."""
    words = _split(text)
    if not words:
        return False
    program = wrappers.program_name(words[0])
    if len(words) == 1:
        # A team that forbids a bare `pytest` wants `uv run pytest`, and `python3` for `python`.
        return call.program == program and not call.is_behind_a_runner
    has_a_version = program in _WITH_A_VERSION and call.program.rstrip("0123456789.") == program
    if call.program != program and not has_a_version:
        return False
    if dialects.is_a_cmdlet(program):
        return _has_parameters(program, words[1:], call.arguments)
    wanted = _Words(program, words[1:])
    given = _Words(program, call.arguments)
    return given.plain[: len(wanted.plain)] == wanted.plain and wanted.options <= given.options


def _has_parameters(cmdlet: str, wanted: list[str], arguments: list[str]) -> bool:
    """Say whether a cmdlet is given these parameters, however they are spelled or ordered."""
    from teamlore.hosts.shell.windows import parameters

    given = parameters.bound(cmdlet, [_plain(word).lower() for word in arguments])
    for name, values in parameters.bound(cmdlet, [_plain(word).lower() for word in wanted]).items():
        if name not in given or not set(values) <= set(given[name]):
            return False
    return True


def _plain(word: str) -> str:
    return word.replace("\\", "/").rstrip("/").removeprefix("./")


def applies_in(constraint: Constraint, folder: str | None) -> bool:
    """Say whether the record's paths cover a folder or lie in it. None is outside the project."""
    if folder and globs.is_excepted(constraint.paths, folder):
        return False
    patterns = globs.without_exceptions(constraint.paths)
    if not patterns or folder == "":
        return True
    if folder is None:
        return False
    alternatives = [one for pattern in patterns for one in without_braces(pattern)]
    return any(globs.covers(one, folder) or _lies_in(one, folder) for one in alternatives)


def _lies_in(pattern: str, folder: str) -> bool:
    if "/" not in pattern.rstrip("/"):
        return "*" in pattern  # As `*.js` does, in every folder.
    parts = [part for part in pattern.split("/") if part not in ("", ".")]
    depth = folder.count("/") + 1
    return globs.covers("/" + "/".join(parts[:depth]), folder)


def _split(text: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return text.split()
    import shlex

    try:
        return shlex.split(text)
    except ValueError:
        return text.split()


def _unbundled(program: str, option: str) -> list[str]:
    """Return `-r` and `-f` for `-rf`."""
    letters = option[1:]
    is_a_bundle = option.startswith("-") and letters.isalpha() and len(letters) <= _MOST_BUNDLED
    if not is_a_bundle or program in _WITH_LONG_OPTIONS:
        return [option]
    return [f"-{letter}" for letter in letters]
