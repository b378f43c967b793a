"""teamlore's part of Claude Code's two settings files: the team's, and each person's own.

Claude Code reads the team's file only when it is started at the root, and the personal one from
any folder. So both get the same part. A hook that is the same in both runs once.
"""

import dataclasses
import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass

from teamlore.hosts import configs, hook_commands, wiring
from teamlore.hosts.wiring import Entry
from teamlore.system import jsonc

# These MCP tools only read, so the agent may call them without asking.
READING_TOOLS = ("search", "get", "why")

# A rule names the server as `.mcp.json` has it, or as the plugin does.
_SERVER = "mcp__teamlore"
_PLUGIN_SERVER = "mcp__plugin_teamlore_teamlore"
_ALLOW = ("permissions", "allow")
_HOOKS = wiring.claude_hooks("")
# The plugin's hooks would run beside the same ones of this file. Where Claude Code does not read
# the file, the plugin stays on.
_PLUGIN_OFF = Entry("", ("enabledPlugins", "teamlore@teamlore"), False)


@dataclass(frozen=True)
class ClaudeSettings:
    """One of the two files.

    `team_text` is given for the personal file, which follows the team's.
    `earlier_texts` are what the file held before each `init`, newest first.
    """

    team_text: str = ""
    earlier_texts: Sequence[str] = ()

    def with_ours(self, text: str | None) -> str | None:
        text = text or ""
        hooks = self._hooks()
        if calls_our_hook(text):
            outdated = [hook for hook in _HOOKS if hook not in hooks]
            text = configs.without_entries(text, outdated) or ""
        return configs.with_entries(text, [*self._rules_to_add(text), _PLUGIN_OFF, *hooks])

    def without_ours(self, text: str | None) -> str | None:
        if not text or not calls_our_hook(text):
            return text
        theirs = self._written_by_a_person(text)
        extras = [entry for entry in _extras(text) if entry not in theirs]
        return configs.without_entries(text, [*extras, *_HOOKS, *self._hooks()])

    def is_edited(self, text: str | None) -> bool:
        """Return whether a person has changed one of teamlore's hooks in it."""
        return calls_our_hook(self.without_ours(text) or "")

    def _hooks(self) -> list[Entry]:
        """Return the hooks as the team has adjusted them, since two forms of one would both run."""
        return [_as_written_in(self.team_text, hook) for hook in _HOOKS]

    def _rules_to_add(self, text: str) -> list[Entry]:
        # In a sub-folder the team's rules are not read, so an `allow` there would undo them.
        restrictions = _restrictions(text) + _restrictions(self.team_text)
        allowed = _list_at(text, _ALLOW)
        rules = []
        for tool in READING_TOOLS:
            if f"{_SERVER}__{tool}" in allowed or _is_restricted(tool, restrictions):
                continue
            rules += _rules_for(tool)
        return rules

    def _written_by_a_person(self, text: str) -> list[Entry]:
        """Return the entries that look like ours, but that `init` did not add."""
        theirs: list[Entry] = []
        for version in (text, *self.earlier_texts):
            extras = _extras(version)
            if not calls_our_hook(version):
                return theirs + extras
            # `init` leaves a tool's rule in both spellings, so one that stands alone is not its.
            for tool in READING_TOOLS:
                present = [rule for rule in _rules_for(tool) if rule in extras]
                if len(present) == 1:
                    theirs += present
        return theirs


def calls_our_hook(text: str) -> bool:
    """Return whether these settings run any hook of teamlore's."""
    return "teamlore" in text and configs.calls_our_hook(_value_at(text, ("hooks",)))


def has_every_hook(text: str) -> bool:
    return all(configs.calls_our_hook(_value_at(text, hook.keys)) for hook in _HOOKS)


def allowed_tools(text: str) -> list[str]:
    """Return the reading tools that these settings have an `allow` rule for."""
    allowed = _list_at(text, _ALLOW)
    return [tool for tool in READING_TOOLS if f"{_SERVER}__{tool}" in allowed]


def _rules_for(tool: str) -> list[Entry]:
    names = (f"{_SERVER}__{tool}", f"{_PLUGIN_SERVER}__{tool}")
    return [Entry("", _ALLOW, name, in_list=True) for name in names]


def _extras(text: str) -> list[Entry]:
    """Return what the text has of the entries that `init` adds beside the hooks."""
    allowed = _list_at(text, _ALLOW)
    extras = []
    for tool in READING_TOOLS:
        extras += [rule for rule in _rules_for(tool) if rule.value in allowed]
    if _value_at(text, _PLUGIN_OFF.keys) is False:
        extras.append(_PLUGIN_OFF)
    return extras


def _restrictions(text: str) -> list[str]:
    rules = _list_at(text, ("permissions", "deny")) + _list_at(text, ("permissions", "ask"))
    return [rule for rule in rules if isinstance(rule, str)]


def _is_restricted(tool: str, restrictions: Sequence[str]) -> bool:
    """Return whether a rule names the tool or its whole server, perhaps by a wildcard."""
    for server in (_SERVER, _PLUGIN_SERVER):
        for rule in restrictions:
            if rule == server or fnmatch.fnmatchcase(f"{server}__{tool}", rule):
                return True
    return False


def _as_written_in(text: str, hook: Entry) -> Entry:
    """Return the hook in the form that the text gives it, without anybody else's handlers."""
    for group in _list_at(text, hook.keys):
        if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
            continue
        handlers = [handler for handler in group["hooks"] if configs.calls_our_hook(handler)]
        if handlers:
            value = configs.without_blanks(group | {"hooks": handlers})
            return dataclasses.replace(hook, value=hook_commands.renewed(value))
    return hook


def _list_at(text: str, keys: Sequence[str]) -> list[object]:
    value = _value_at(text, keys)
    if isinstance(value, list):
        return value
    return []


def _value_at(text: str, keys: Sequence[str]) -> object:
    if not text.strip():
        return None
    nodes = jsonc.trail(jsonc.parse(text), keys)
    if len(nodes) <= len(keys):
        return None
    return nodes[-1].value
