"""Finds the real program behind `sudo`, `timeout 5`, `uv run`, `python -m` and their like."""

from teamlore.hosts.shell.changes import PATH_CHARACTERS, Invocation, joined
from teamlore.hosts.shell.options import Options

OURS = ("teamlore", "teamlore-hook")
# These run the text after one of these options.
_TAKE_A_SCRIPT = {
    **dict.fromkeys(("su", "script", "runuser"), "-c --command"),
    "nix-shell": "--run --command",
}
_PYTHON_RUNNER = (
    "--from --with -w --with-editable --with-requirements --python -p --project --directory"
    " --package --extra --group --only-group --env-file --index --index-url --spec"
)
_NODE_RUNNER = "-p --package --prefix -C --dir --filter -w --workspace"
# The options of each that take a value.
_WRAPPERS = {
    "env": "-u --unset -C --chdir",
    "sudo": "-u --user -g --group -p --prompt -D --chdir -h --host",
    "wsl": "-d --distribution -u --user --cd",
    "doas": "-u -C",
    "time": "-f --format -o --output",
    "timeout": "-s --signal -k --kill-after",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "flock": "-w --timeout -E",
    "exec": "-a",
    "strace": "-e -o -s",
    "caffeinate": "-t -w",
    "xvfb-run": "-s -n",
    "dotenv": "-e -f",
    "uvx": _PYTHON_RUNNER,
    **dict.fromkeys(("npx", "bunx", "pnpx"), _NODE_RUNNER),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "chronic", "unbuffer"), ""),
    **dict.fromkeys(("busybox", "taskset", "winpty", "noglob", "cross-env"), ""),
}
# These run a program after a subcommand, as in `pipenv run`.
_RUNNERS = {
    **dict.fromkeys(("uv", "pipx", "rye", "pipenv"), _PYTHON_RUNNER),
    **dict.fromkeys(("conda", "mamba", "micromamba"), "-n --name -p --prefix --cwd"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), _NODE_RUNNER),
    "poetry": "-C --directory -P --project",
    "pdm": "-p --project --venv",
    "hatch": "-e --env -p --project",
    "pixi": "-e --environment --manifest-path",
    "tox": "-e",
    **dict.fromkeys(("bundle", "pyenv", "asdf", "mise", "direnv", "devbox", "volta"), ""),
    **dict.fromkeys(("op", "doppler", "dotenvx", "aws-vault"), "--env-file"),
}
_SUBCOMMANDS = ("run", "exec", "x", "dlx", "tool")
# yarn and pnpm run any other word as a program.
_PACKAGE_COMMANDS = ("rm", "install", "unlink", "ln", "patch")
# What follows one of these is text or a file's name, never a command.
_NOT_RUNNERS = ("echo", "printf", "git", "grep", "rg", "man", "which", "logger", *OURS)
# Their first operand is a duration, a lock, a mask, a folder or a profile.
_WITH_AN_OPERAND = ("timeout", "flock", "taskset", "direnv", "aws-vault")
_CHANGES_FOLDER = {"env": "-C --chdir", "sudo": "-D --chdir", "uv": "--directory", "conda": "--cwd"}


def program_name(word: str) -> str:
    """Return a program's bare name, without its folder, its `.exe` or a version."""
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    if name.endswith((".exe", ".cmd", ".bat", ".ps1")):
        name = name.rpartition(".")[0]
    return name.partition("@")[0].partition("==")[0]


def is_python(program: str) -> bool:
    return program.rstrip("0123456789.") in ("py", "pyw", "python", "pythonw", "pypy")


def is_a_runner(program: str) -> bool:
    return program in _RUNNERS


def wrapped(call: Invocation) -> tuple[list[str], str] | None:
    """Return the command that this one runs and its folder, or None if this is no wrapper."""
    if is_python(call.program):
        return _module(call)
    if call.program == "env" and (words := _split_string(call)):
        return words, call.folder
    if call.program in _WRAPPERS:
        return _after_options(call, _WRAPPERS[call.program], subcommands=())
    if call.program in _RUNNERS:
        return _after_options(call, _RUNNERS[call.program], _SUBCOMMANDS)
    if call.program == "nix":
        for index, word in enumerate(call.arguments):
            if word in ("-c", "--command"):
                return call.arguments[index + 1 :], call.folder
    return None


def calls_with_a_yes(call: Invocation) -> list[list[str]]:
    """Return the `teamlore ... --yes` that ends the arguments of a runner that no table knows."""
    if call.program in _NOT_RUNNERS or not {"--yes", "-y"}.intersection(call.arguments):
        return []
    for index in reversed(range(len(call.arguments))):
        if program_name(call.arguments[index]) == "teamlore":
            return [["teamlore", *call.arguments[index + 1 :]]]
    return []


def _split_string(call: Invocation) -> list[str]:
    """Return an `env -S TEXT` command with the text as words of its own."""
    options = Options(call.arguments, f"{_WRAPPERS['env']} -S --split-string", in_order=True)
    text = options.value("-S --split-string")
    if not text or len(text) > PATH_CHARACTERS:
        return []
    import shlex

    try:
        words = shlex.split(text)
    except ValueError:
        return []  # env refuses an unclosed quote too.
    return ["env", f"--chdir={options.value('-C --chdir')}", *words, *options.operands]


def _module(call: Invocation) -> tuple[list[str], str] | None:
    """Return the command that `python -m` runs and its folder, or None without `-m`."""
    words = iter(call.arguments)
    for word in words:
        if word in ("-X", "-W"):
            next(words, "")
        elif not word.startswith("-") or word == "-c":
            break
        elif "m" in word and not word.startswith(("--", "-X", "-W")):
            module = word.partition("m")[2] or next(words, "")
            return [module.partition(".")[0], *words], call.folder
    return None


def _after_options(
    call: Invocation,
    valued: str,
    subcommands: tuple[str, ...],
) -> tuple[list[str], str] | None:
    """Return the command after a wrapper's own words and its folder, or None if it runs none."""
    words = call.arguments
    folder = call.folder
    runs = not subcommands
    has_operand = call.program in _WITH_AN_OPERAND
    # Options may stand before and after each subcommand, of which `uv tool run` has the most.
    for _ in range(4):
        options = Options(words, valued, in_order=True)
        if call.program == "command" and options.has("-v -V"):
            return None
        folder = joined(folder, options.value(_CHANGES_FOLDER.get(call.program, "")))
        had_options = len(options.operands) < len(words) and options.dashes_at is None
        words = options.operands
        first = options.operand(0)
        if first in subcommands or (call.program == "dotenv" and first == "run"):
            runs = first != "tool"
        elif has_operand and runs:
            has_operand = False
        elif call.program == "mise" and "--" in words:
            words = words[words.index("--") :]
            break
        elif not (had_options and _is_a_value_before_ours(words)):
            break
        words = words[1:]
    if call.program in ("yarn", "pnpm") and words and words[0] not in _PACKAGE_COMMANDS:
        runs = True
    if not runs:
        return None
    if words[:1] == ["--"]:
        words = words[1:]
    return words, folder


def _is_a_value_before_ours(words: list[str]) -> bool:
    """Say whether the first word is the value of an option that the tables do not know."""
    if len(words) < 2 or program_name(words[1]) not in OURS:
        return False
    return program_name(words[0]) not in _NOT_RUNNERS


def script_of(call: Invocation) -> str:
    """Return the shell text that a program other than a POSIX shell is given to run."""
    if call.program == "eval":
        return " ".join(call.arguments)
    if call.program == "watch":
        return " ".join(Options(call.arguments, "-n --interval", in_order=True).operands)
    if call.program in _TAKE_A_SCRIPT:
        names = _TAKE_A_SCRIPT[call.program]
        return Options(call.arguments, names).value(names)
    return ""
