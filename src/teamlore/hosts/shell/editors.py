"""Programs that change a file where it is: stream editors, editors and formatters."""

from teamlore.hosts.shell import wrappers
from teamlore.hosts.shell.changes import Effects, Invocation, Selection
from teamlore.hosts.shell.options import MOST_DIGITS, Options

_EDITORS = ("ed", "ex", "vi", "vim", "nvim", "nano", "emacs", "dos2unix", "unix2dos")
_FORMATTERS = (
    "prettier",
    "markdownlint",
    "markdownlint-cli",
    "markdownlint-cli2",
    "mdformat",
    "doctoc",
    "codespell",
    "typos",
    "deno",
    "dprint",
    "replace-in-file",
)
_ONLY_LOOKS = "--check --dry-run --diff --stdout --help --version"
# With one of these, any program is taken to change the Markdown files that it is given.
_WRITING_WORDS = ("--write", "--fix", "--in-place", "--inplace", "fmt")
# A dot is left out: in a substitution on code it nearly always stands for itself.
_SPECIAL_TO_SED = frozenset("\\[*^$&")


def note(call: Invocation, effects: Effects) -> None:
    """Add the files that the program changes to the effects."""
    if call.program in _FORMATTERS:
        from teamlore.hosts.shell import formatters

        effects.write(formatters.rewritten(call))
        return
    edited = call.paths(_edited(call))
    effects.write(edited)
    if edited and call.program in ("sed", "gsed"):
        steps = _plain_substitutions(call.arguments)
        effects.known_edits += [(path, steps) for path in edited]
    effects.write(call.paths(_written_by_its_script(call)))


def _edited(call: Invocation) -> list[str]:
    """Return the operands that the program changes in place."""
    edited_by = _EDITED_BY.get(call.program)
    if edited_by is None:
        return _by_convention(call)
    return edited_by(call.arguments)


def _edited_by_sed(arguments: list[str]) -> list[str]:
    scripts = "-e --expression -f --file"
    # BSD's `-i ''` leaves an empty word.
    options = Options([word for word in arguments if word], scripts, attached="-i")
    if not options.has("-i -I --in-place"):
        return []
    return _files(options, scripts)


def _plain_substitutions(arguments: list[str]) -> list[list[str]]:
    """Return sed's scripts as steps of `hosts.edits`, or none unless each swaps plain texts."""
    options = Options([word for word in arguments if word], "-e --expression", attached="-i")
    if options.has("-E -r --regexp-extended -n --quiet -f --file -z"):
        return []
    steps = []
    for script in options.values("-e --expression") or options.operands[:1]:
        line_number = script[: len(script) - len(script.lstrip("0123456789"))]
        script = script.removeprefix(line_number)
        if (
            len(line_number) > MOST_DIGITS
            or not script.startswith("s")
            or len(script) < len("s///")
        ):
            return []
        parts = script.replace("\\.", ".").split(script[1])
        if len(parts) != len(["s", "old", "new", "flags"]) or parts[3] not in ("", "g"):
            return []
        _, old, new, _ = parts
        if not old or set(old + new) & _SPECIAL_TO_SED:
            return []
        steps.append(["substitute", old, new, line_number])
    return steps


def _edited_by_perl(arguments: list[str]) -> list[str]:
    attached = "-i -M -m -F -x -d -D -C -V -W -K"
    options = Options(arguments, "-e -E -I -r", attached, in_order=True)
    if not options.has("-i"):
        return []
    return _files(options, "-e -E")


def _edited_by_awk(arguments: list[str]) -> list[str]:
    options = Options(arguments, "-i --include -f -e -v -F")
    if not options.value("-i --include").startswith("inplace"):
        return []
    return [word for word in _files(options, "-f -e") if "=" not in word]


def _edited_by_yq(arguments: list[str]) -> list[str]:
    options = Options(arguments, "-f --front-matter -o -p -I")
    if not options.has("-i --inplace --in-place"):
        return []
    return options.operands[1:]


def _edited_by_sd(arguments: list[str]) -> list[str]:
    options = Options(arguments, "-f --flags -n")
    if options.has("-p --preview"):
        return []
    return options.operands[2:]


def _edited_by_rename(arguments: list[str]) -> list[str]:
    options = Options(arguments)
    if options.has("-n --no-act"):
        return []
    return options.operands[1:]


def _edited_by_an_editor(arguments: list[str]) -> list[str]:
    options = Options(arguments, "-c --cmd -S -u --eval -l -f")
    if options.has("-R -M -i --info"):
        return []
    return [word for word in options.operands if not word.startswith("+")]


_EDITED_BY = {
    "sed": _edited_by_sed,
    "gsed": _edited_by_sed,
    "perl": _edited_by_perl,
    "ruby": _edited_by_perl,
    "awk": _edited_by_awk,
    "gawk": _edited_by_awk,
    "yq": _edited_by_yq,
    "sd": _edited_by_sd,
    "rename": _edited_by_rename,
    **dict.fromkeys(_EDITORS, _edited_by_an_editor),
}


def _files(options: Options, scripts: str) -> list[str]:
    """Return the operands but for the script, which comes first unless an option gave it."""
    if options.has(scripts):
        return options.operands
    return options.operands[1:]


def _by_convention(call: Invocation) -> list[str]:
    """Return what an unknown program writes, if its options mean what they usually do."""
    options = Options(call.arguments, "--output")
    if options.has(_ONLY_LOOKS):
        return []
    files = options.values("--output")
    if any(word in _WRITING_WORDS for word in call.arguments):
        files += options.operands
    return [file for file in files if _is_markdown(file)]


def _is_markdown(word: str) -> bool:
    if isinstance(word, Selection):
        return any(name.endswith(".md") for name in word.names)
    return word.endswith(".md")


def _written_by_its_script(call: Invocation) -> list[str]:
    """Return the files that a script on the command line writes."""
    program = call.program
    is_a_language = wrappers.is_python(program) or program in ("node", "ruby")
    if not is_a_language and program not in ("sed", "gsed", "awk", "gawk", "mawk"):
        return []
    from teamlore.hosts.shell import inline

    if is_a_language:
        return inline.written_by_code(call)
    if program in ("sed", "gsed"):
        options = Options(call.arguments, "-e --expression -f --file", attached="-i")
        written = inline.written_by_sed
    else:
        options = Options(call.arguments, "-i --include -f -e -v -F")
        written = inline.written_by_awk
    scripts = options.values("-e --expression") or options.operands[:1]
    return [path for script in scripts for path in written(script)]
