"""Programs that rewrite many files at once, and the settings by which they leave some alone."""

import functools
import os
import re

from teamlore.hosts.shell import listings
from teamlore.hosts.shell.changes import Invocation, Selection, joined, select
from teamlore.hosts.shell.options import Options
from teamlore.hosts.shell.words import without_braces

TYPE_CHECKING = False
if TYPE_CHECKING:
    from teamlore.hosts.shell.changes import Test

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
# These format after `fmt`. Each has the names of its settings file.
_SETTINGS_FILES = {
    "deno": ("deno.json", "deno.jsonc"),
    "dprint": ("dprint.json", "dprint.jsonc", ".dprint.json", ".dprint.jsonc"),
}
_FMT_VALUED = "-c --config --ignore --excludes --ext --stdin --log-level --line-width --prose-wrap"


def rewritten(call: Invocation) -> list[str]:
    """Return the Markdown files that the program would change."""
    if call.program in _SETTINGS_FILES:
        return _after_fmt(call)
    if call.program == "replace-in-file":
        return _replaced(call)
    return _formatted(call)


def _formatted(call: Invocation) -> list[str]:
    writes, valued, ignore_file = _FORMATTERS[call.program]
    options = Options(call.arguments, valued)
    if options.has(writes):
        targets = options.operands or ["."]
    elif not writes and not options.has(_ONLY_LOOKS):
        targets = options.operands
    else:
        return []
    tests = []
    if ignore_file:
        listed = joined(call.folder, options.value("--ignore-path") or ignore_file)
        tests.append(listings.not_listed_in(listed))
    return _markdown(call.folder, targets, options.values(_EXCLUDES), tests)


def _after_fmt(call: Invocation) -> list[str]:
    options = Options(call.arguments, _FMT_VALUED)
    if options.operands[:1] != ["fmt"] or options.has(f"{_ONLY_LOOKS} -h --stdin --staged"):
        return []
    targets = options.operands[1:]
    excluded = options.values("--ignore --excludes")
    if options.has("--excludes"):
        # dprint takes every word after this option as one more pattern.
        before = call.arguments
        if "--excludes" in before:
            before = before[: before.index("--excludes")]
        excluded += [target for target in targets if target not in before]
        targets = [target for target in targets if target in before]
    settings = functools.cache(lambda: _by_settings(call, options.value("-c --config")))
    tests: list[Test] = [lambda printed, location: settings()(printed, location)]
    return _markdown(call.folder, targets or ["."], excluded, tests)


def _by_settings(call: Invocation, named: str) -> "Test":
    """Return a test that the settings of deno or dprint let it format a Markdown file."""
    if named:
        file = joined(call.folder, named)
    else:
        file = _nearest_settings(call)
    text = listings.text_of(file)
    if call.program == "dprint" and text and not re.search("markdown|prettier|extends", text):
        return lambda printed, location: False  # It has no plugin for Markdown.
    # deno's other tools have lists of the same names.
    text = re.sub(r'"(?:lint|test|bench|publish)"\s*+:\s*+\{[^{}]*+', "", text)
    folder = os.path.dirname(file)
    included = _patterns(text, "include")
    is_not_excluded = listings.outside(folder, _patterns(text, "exclude"))
    is_not_included = listings.outside(folder, included)

    def test(printed: str, location: str) -> bool:
        if included and is_not_included(printed, location):
            return False
        return is_not_excluded(printed, location)

    return test


def _nearest_settings(call: Invocation) -> str:
    folder = os.path.normpath(call.folder)
    while True:
        for name in _SETTINGS_FILES[call.program]:
            if os.path.isfile(file := os.path.join(folder, name)):
                return file
        if folder == os.path.dirname(folder):
            return ""
        folder = os.path.dirname(folder)


def _patterns(settings: str, key: str) -> list[str]:
    """Return the texts in each list under this key, which dprint spells in the plural."""
    lists = re.findall(rf'"{key}s?"\s*+:\s*+\[([^\]]*+)', settings)
    return re.findall(r'"([^"]*+)"', "".join(lists))


def _replaced(call: Invocation) -> list[str]:
    options = Options(call.arguments, "--ignore --encoding --configFile")
    if options.has("--dry --help -h"):
        return []
    targets: list[str] = []
    # The first two operands are the old text and the new one.
    for word in options.operands[2:]:
        if isinstance(word, Selection):
            targets.append(word)
        else:
            targets += _between_commas([word])
    return _markdown(call.folder, targets, options.values("--ignore"), [])


def _between_commas(words: list[str]) -> list[str]:
    parts = []
    for word in words:
        for alternative in without_braces(word):
            parts += alternative.split(",")
    return parts


def _markdown(folder: str, targets: list[str], ignored: list[str], more: "list[Test]") -> list[str]:
    """Return the Markdown files under the targets that are not ignored and pass more tests."""
    excluded = _between_commas(ignored)
    excluded += [target[1:] for target in targets if target.startswith(("!", "#"))]
    tests = [listings.named(["*.md"]), listings.outside(folder, excluded), *more]
    selections: list[str] = []
    for target in targets:
        if isinstance(target, Selection):
            selections.append(select(folder, target, tests))
        elif target and not target.startswith(("!", "#")):
            selections += [select(folder, root, tests) for root in without_braces(target)]
    return selections
