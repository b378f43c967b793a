"""Programs that change a file where it is: stream editors, editors and formatters."""

from teamlore.hosts.shell import wrappers
from teamlore.hosts.shell.changes import Effects, Invocation, Selection
from teamlore.hosts.shell.options import Options

_EDITORS = ("ed", "ex", "vi", "vim", "nvim", "nano", "emacs", "dos2unix", "unix2dos")
_FORMATTERS = (
    *("prettier", "markdownlint", "markdownlint-cli", "markdownlint-cli2", "mdformat", "doctoc"),
    *("codespell", "typos", "deno", "dprint", "replace-in-file"),
)
_ONLY_LOOKS = "--check --dry-run --diff --stdout --help --version"
# With one of these, any program is taken to change the Markdown files that it is given.
_WRITING_WORDS = ("--write", "--fix", "--in-place", "--inplace", "fmt")


def note(call: Invocation, found: Effects) -> None:
    if call.program in _FORMATTERS:
        from teamlore.hosts.shell import formatters

        found.write(formatters.rewritten(call))
        return
    found.write(call.paths(_edited(call)))
    found.write(call.paths(_written_by_its_script(call)))


def _edited(call: Invocation) -> list[str]:
    program = call.program
    if program in ("sed", "gsed"):
        scripts = "-e --expression -f --file"
        # BSD's `-i ''` leaves an empty word.
        options = Options([word for word in call.arguments if word], scripts, attached="-i")
        return _files(options, scripts) if options.has("-i -I --in-place") else []
    if program in ("perl", "ruby"):
        attached = "-i -M -m -F -x -d -D -C -V -W -K"
        options = Options(call.arguments, "-e -E -I -r", attached, in_order=True)
        return _files(options, "-e -E") if options.has("-i") else []
    if program in ("awk", "gawk"):
        options = Options(call.arguments, "-i --include -f -e -v -F")
        files = [word for word in _files(options, "-f -e") if "=" not in word]
        return files if options.value("-i --include").startswith("inplace") else []
    if program == "yq":
        options = Options(call.arguments, "-f --front-matter -o -p -I")
        return options.operands[1:] if options.has("-i --inplace --in-place") else []
    if program == "sd":
        options = Options(call.arguments, "-f --flags -n")
        return [] if options.has("-p --preview") else options.operands[2:]
    if program == "rename":
        options = Options(call.arguments)
        return [] if options.has("-n --no-act") else options.operands[1:]
    if program in _EDITORS:
        options = Options(call.arguments, "-c --cmd -S -u --eval -l -f")
        files = [word for word in options.operands if not word.startswith("+")]
        return [] if options.has("-R -M -i --info") else files
    return _by_convention(call)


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
    return list(filter(_is_markdown, files))


def _is_markdown(word: str) -> bool:
    if isinstance(word, Selection):
        return any(name.endswith(".md") for name in word.names)
    return word.endswith(".md")


def _written_by_its_script(call: Invocation) -> list[str]:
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
