"""Programs that change a file where it is: stream editors, editors and formatters."""

import re

from teamlore.hosts.shell import wrappers
from teamlore.hosts.shell.changes import Effects, Invocation, Selection, joined, select
from teamlore.hosts.shell.options import Options
from teamlore.hosts.shell.words import without_braces

_EDITORS = ("ed", "ex", "vi", "vim", "nvim", "nano", "emacs", "dos2unix", "unix2dos")
# Each formats Markdown, also in a folder: the options that make it write, if it needs any,
# the options that take a value, and the file that lists what it leaves alone.
_FORMATTERS = {
    "prettier": ("-w --write", "--config --ignore-path --parser --log-level", ".prettierignore"),
    "markdownlint": ("-f --fix", "-c --config -i --ignore", ".markdownlintignore"),
    "markdownlint-cli": ("-f --fix", "-c --config -i --ignore", ".markdownlintignore"),
    "markdownlint-cli2": ("--fix", "--config", ""),
    "mdformat": ("", "--wrap --exclude --end-of-line", ""),
    "doctoc": ("", "--title", ""),
    "codespell": ("-w --write-changes", "-S --skip -L -I", ""),
    "typos": ("-w --write-changes", "--exclude --config", ""),
}
_ONLY_LOOKS = "--check --dry-run --diff --stdout --help --version"
_EXCLUDES = "--ignore -i --exclude --skip -S"
# With one of these, any program is taken to change the Markdown files that it is given.
_WRITING_WORDS = ("--write", "--fix", "--in-place", "--inplace", "fmt")
# The plainest ways for a one-line script to change a file that it names outright.
_SCRIPT_WRITES = (
    r"""\bopen\(\s*['"]([^'"\n]+)['"]\s*,\s*(?:mode\s*=\s*)?['"][wax]""",
    r"""\bPath\(\s*['"]([^'"\n]+)['"]\s*\)\.(?:write_text|write_bytes|unlink)\(""",
    r"""\b(?:os\.remove|os\.unlink|rmtree|File\.write|File\.delete|writeFile|writeFileSync"""
    r"""|appendFileSync|unlinkSync|rmSync)\(\s*['"]([^'"\n]+)['"]""",
)


def note(call: Invocation, found: Effects) -> None:
    program = call.program
    if program in _FORMATTERS:
        found.write(_formatted(call))
        return
    found.write(call.paths(_edited(call)))
    if wrappers.is_python(program) or program in ("node", "ruby"):
        found.write(call.paths(_written_by_a_script(call)))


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


def _formatted(call: Invocation) -> list[str]:
    from teamlore.hosts.shell import listings

    writes, valued, ignore_file = _FORMATTERS[call.program]
    options = Options(call.arguments, valued)
    if options.has(writes):
        targets = options.operands or ["."]
    elif not writes and not options.has(_ONLY_LOOKS):
        targets = options.operands
    else:
        return []
    excluded = [one for value in options.values(_EXCLUDES) for one in value.split(",")]
    excluded += [target[1:] for target in targets if target.startswith(("!", "#"))]
    tests = [listings.named(["*.md"]), listings.outside(call.folder, excluded)]
    if ignore_file:
        listed = joined(call.folder, options.value("--ignore-path") or ignore_file)
        tests.append(listings.not_listed_in(listed))
    selections: list[str] = []
    for target in targets:
        if isinstance(target, Selection):
            selections.append(select(call.folder, target, tests))
        elif not target.startswith(("!", "#")):
            selections += [select(call.folder, one, tests) for one in without_braces(target)]
    return selections


def _written_by_a_script(call: Invocation) -> list[str]:
    options = Options(call.arguments, "-c -e --eval -X -W", in_order=True)
    script = options.value("-c -e --eval")
    if not script and options.operands[:1] in ([], ["-"]):
        script = call.stdin.text
    if not script or "chdir" in script:
        return []
    return [path for pattern in _SCRIPT_WRITES for path in re.findall(pattern, script)]
