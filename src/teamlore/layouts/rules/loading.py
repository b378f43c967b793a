"""Which rule files each host loads by itself. tests/real_hosts/test_rule_files.py tries these."""

import os
import posixpath
import re
import tomllib
from collections.abc import Iterator
from typing import NamedTuple

from teamlore.layouts.rules import places, scope
from teamlore.layouts.rules.finding import Watcher, real_path
from teamlore.markdown import prose
from teamlore.model import globs
from teamlore.model.errors import Unreadable
from teamlore.system import jsonc

# `@docs/style.md` in an instruction file.
_IMPORT = re.compile(r"(?<!\S)@([\w./-]*\w)")
_DEEPEST_IMPORT = 5
_CLAUDE_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", places.PRIVATE_NAME)
_COPILOT_IMPORTING = ("AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md")


class Load(NamedTuple):
    """A host loads the file at `path` for the scope with this key.

    With a `start`, it does so only when it is started in that folder or below it.
    """

    path: str
    scope: str = ""
    start: str = ""


def by_host(watcher: Watcher, paths: list[str]) -> dict[str, list[list[str]]]:
    files = _Files(watcher, paths)
    loads = {
        "claude": _claude(files),
        "codex": _codex(files),
        "gemini": _gemini(files),
        "copilot": _copilot(files),
        "cursor": _cursor(files),
        "opencode": _opencode(files),
    }
    return {host: [list(load) for load in dict.fromkeys(found)] for host, found in loads.items()}


class _Files:
    """The project's rule files. `bases` are the folders that have instruction files."""

    def __init__(self, watcher: Watcher, paths: list[str]) -> None:
        self.watcher = watcher
        self.project = watcher.project
        self._places = {path: place for path in paths if (place := places.of(path))}
        self.bases = sorted({"", *(place.base for place in self._places.values())})

    def named(self, base: str, *names: str) -> list[Load]:
        """Return those of a folder's instruction files that exist."""
        key = scope.Scope(is_always=not base, globs=(f"{base}/**",)).key
        loads = []
        for name in names:
            path = posixpath.join(base, name)
            if places.of(path) is None:
                self.watcher.watch(path)  # A host's settings gave it this name.
            if os.path.isfile(self.project.at(path)):
                loads.append(Load(path, key))
        return loads

    def rules(self, kind: str) -> Iterator[Load]:
        """Yield a tool's rule files, apart from those that wait to be asked for."""
        for path, place in self._places.items():
            if place.kind == kind:
                its_scope = scope.of_text(path, self.watcher.text(path))
                if not its_scope.is_on_request:
                    yield Load(path, its_scope.key)

    def matching(self, pattern: str) -> list[str]:
        """Return the rule files that a glob from the root matches, or the file that it names."""
        path = posixpath.normpath(pattern)
        if real_path(self.project, path) and os.path.isfile(self.project.at(path)):
            self.watcher.watch(path)
            return [path]
        return [path for path in self._places if globs.covers(f"./{pattern}", path)]

    def with_imports(self, loads: list[Load]) -> list[Load]:
        found = dict.fromkeys(loads)
        latest = loads
        for _ in range(_DEEPEST_IMPORT):
            imported = [other for load in latest for other in self._imports(load)]
            latest = [load for load in dict.fromkeys(imported) if load not in found]
            found.update(dict.fromkeys(latest))
        return list(found)

    def _imports(self, load: Load) -> Iterator[Load]:
        text = self.watcher.text(load.path)
        if "@" not in text:
            return
        for written in _IMPORT.findall(prose.outside_code(text)):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(load.path), written))
            if written.startswith("/") or not real_path(self.project, path):
                continue
            if os.path.isfile(self.project.at(path)):
                self.watcher.watch(path)
                yield load._replace(path=path)

    def setting(self, locations: list[str], *keys: str) -> list[str]:
        """Return the texts under these keys, from the first settings file that has them."""
        for location in locations:
            path = self.project.path_to(os.path.join(self.project.root, location))
            value = _parsed(path, self.watcher.text(path))
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else None
            if isinstance(value, str):
                value = [value]
            if isinstance(value, list):
                texts = [item for item in value if isinstance(item, str)]
                return [text for text in texts if text and text.isprintable()]
        return []


def _parsed(path: str, text: str) -> object:
    """Return a host's settings. If they are broken, it is for the host to say so."""
    try:
        if path.endswith(".toml"):
            return tomllib.loads(text)
        return jsonc.parse(text).value
    except (Unreadable, ValueError, RecursionError):
        return None


def _claude(files: _Files) -> list[Load]:
    """`AGENTS.md` stands in where neither its folder nor the root has a file of Claude's own."""
    loads = list(files.rules(places.CLAUDE))
    has_own_at_the_root = bool(files.named("", *_CLAUDE_NAMES))
    for base in files.bases:
        own = files.named(base, *_CLAUDE_NAMES)
        loads += own
        if not own and not has_own_at_the_root:
            loads += files.named(base, "AGENTS.md", ".claude/AGENTS.md")
    return files.with_imports(loads)


def _codex(files: _Files) -> Iterator[Load]:
    """It loads one file from each folder between the root and where it was started."""
    settings = [".codex/config.toml", os.path.expanduser("~/.codex/config.toml")]
    fallbacks = files.setting(settings, "project_doc_fallback_filenames")
    for base in files.bases:
        for load in files.named(base, "AGENTS.override.md", "AGENTS.md", *fallbacks)[:1]:
            yield load._replace(start=base)


def _gemini(files: _Files) -> list[Load]:
    settings = [".gemini/settings.json", os.path.expanduser("~/.gemini/settings.json")]
    names = files.setting(settings, "context", "fileName")
    loads = []
    for base in files.bases:
        loads += files.named(base, *names, "GEMINI.md")
    return files.with_imports(loads)


def _copilot(files: _Files) -> list[Load]:
    loads = [*files.rules(places.COPILOT), *files.rules(places.CLAUDE)]
    for base in files.bases:
        loads += files.with_imports(files.named(base, *_COPILOT_IMPORTING))
        loads += files.named(base, "GEMINI.md")
    return loads


def _cursor(files: _Files) -> list[Load]:
    loads = [*files.rules(places.CURSOR), *files.named("", "CLAUDE.md", ".cursorrules")]
    for base in files.bases:
        loads += files.named(base, "AGENTS.md")
    return loads


def _opencode(files: _Files) -> list[Load]:
    loads = []
    for base in files.bases:
        loads += files.named(base, "AGENTS.md", "CLAUDE.md")[:1]
    settings = ["opencode.jsonc", "opencode.json", ".opencode/opencode.json"]
    for pattern in files.setting(settings, "instructions"):
        loads += [Load(path) for path in files.matching(pattern)]
    return loads
