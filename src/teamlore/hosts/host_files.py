"""The kinds of file that `init` writes to, and how each keeps what a person wrote.

Each takes a file's text, which is None for a file that does not exist.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import resources

from teamlore.hosts import configs
from teamlore.hosts.claude_settings import ClaudeSettings
from teamlore.hosts.wiring import Block, Entry, Wiring

# The OpenCode plugin passes an event on with a call such as `ask("prompt", ...)`.
_PLUGIN_EVENT = re.compile(r'ask\(\s*["\']([\w-]+)')


@dataclass(frozen=True)
class JsonSettings:
    """A JSON file in which teamlore has some entries."""

    entries: Sequence[Entry]

    def with_ours(self, text: str | None) -> str | None:
        return configs.with_entries(text or "", self.entries)

    def without_ours(self, text: str | None) -> str | None:
        if not text or "teamlore" not in text:
            return text
        return configs.without_entries(text, self.entries)

    def is_edited(self, text: str | None) -> bool:
        """Return whether a person has changed teamlore's part of it."""
        rest = self.without_ours(text) or ""
        return "teamlore" in rest and configs.has_entries(rest, self.entries)


@dataclass(frozen=True)
class TomlSettings:
    """A TOML file in which teamlore has some marked blocks."""

    blocks: Sequence[Block]

    def with_ours(self, text: str | None) -> str | None:
        return configs.with_blocks(text or "", self.blocks)

    def without_ours(self, text: str | None) -> str | None:
        if not text or "teamlore" not in text:
            return text
        return configs.without_blocks(text, self.blocks)

    def is_edited(self, text: str | None) -> bool:
        """Return whether a person has changed teamlore's part of it."""
        return configs.has_blocks(self.without_ours(text) or "")


@dataclass(frozen=True)
class WholeFile:
    """A skill or a plugin, which is teamlore's only until somebody edits it."""

    packaged: str

    def with_ours(self, text: str | None) -> str | None:
        if self.is_edited(text) or digest(text or "") == digest(self.packaged):
            return text
        return self.packaged

    def without_ours(self, text: str | None) -> str | None:
        if text and self._is_released(text):
            return None
        return text

    def is_edited(self, text: str | None) -> bool:
        """Return whether it has a text that no release has written."""
        if not text:
            return False
        return not self._is_released(text)

    def lacks_hooks(self, text: str) -> bool:
        """Return whether this version of a plugin leaves out an event that ours passes on."""
        our_events = set(_PLUGIN_EVENT.findall(self.packaged))
        return not our_events.issubset(_PLUGIN_EVENT.findall(text))

    def _is_released(self, text: str) -> bool:
        return digest(text) in {digest(self.packaged), *released_digests()}


HostFile = JsonSettings | ClaudeSettings | TomlSettings | WholeFile


def of(hosts: Iterable[Wiring]) -> dict[str, HostFile]:
    """Return the files of these hosts, by path."""
    files: dict[str, HostFile] = {}
    for host in hosts:
        for path in dict.fromkeys(entry.path for entry in host.entries):
            files[path] = JsonSettings([entry for entry in host.entries if entry.path == path])
        for path in dict.fromkeys(block.path for block in host.blocks):
            files[path] = TomlSettings([block for block in host.blocks if block.path == path])
        for path, text in host.files.items():
            files[path] = WholeFile(text)
    return files


def digest(text: str) -> str:
    """Return the name of a text in `released.txt`. Its last line end does not count."""
    return hashlib.sha256(text.strip().encode()).hexdigest()[:16]


def released_digests() -> set[str]:
    """Return the digests by which a clone with no journal knows an unedited file."""
    listed = resources.files("teamlore").joinpath("hosts/released.txt").read_text(encoding="utf-8")
    return set(re.findall(r"(?m)^[0-9a-f]{16}", listed))
