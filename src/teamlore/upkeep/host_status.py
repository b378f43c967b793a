"""Tells whether teamlore is connected to each coding agent, and what would mend it."""

import shutil
from dataclasses import dataclass

from teamlore.hosts import wiring
from teamlore.hosts.host_files import WholeFile
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.setup import install
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_PROGRAMS = ("teamlore-hook", "teamlore")
_CLAUDE_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")


@dataclass(frozen=True)
class Host:
    """`state` is `working` (a hook has run), `wired` (none has yet), `broken` or `not-wired`."""

    name: str
    state: str
    last_run: str | None
    fix: str

    @property
    def is_connected(self) -> bool:
        return self.state in ("working", "wired")


def hosts(project: Project, last_runs: dict[str, str]) -> list[Host]:
    """Describe each host that the project has files for, or whose hook has run here."""
    detected = install.detected(project)
    names = [name for name in wiring.wirings() if name in last_runs or name in detected]
    return [_host(project, name, last_runs.get(name)) for name in names]


def _host(project: Project, name: str, last_run: str | None) -> Host:
    host = wiring.wirings()[name]
    try:
        lacking = _files_that_lack_wiring(project, name)
    except TeamloreError as error:
        return Host(name, "broken", last_run, str(error))

    if plugin := _plugin_without_hooks(project, host):
        fix = Message(
            "{plugin} lacks some hooks. Move it aside, then run: teamlore init --host {name}",
            plugin=plugin,
            name=name,
        )
        return Host(name, "not-wired", last_run, fix)
    if lacking:
        return Host(name, "not-wired", last_run, _how_to_wire(name, lacking, last_run))
    if reason := _why_hooks_cannot_run(project, name):
        return Host(name, "broken", last_run, reason)
    if last_run:
        return Host(name, "working", last_run, "")
    return Host(name, "wired", None, Message("No hook has run yet. {advice}", advice=host.advice))


def _files_that_lack_wiring(project: Project, name: str) -> list[str]:
    """Return the host's files that `init` would add to. Skills are optional, and left out."""
    for entry in wiring.wirings()[name].entries:
        files.located(project, entry.path)
    plan = install.additions(project, [name])
    return [change.path for change in plan.changes if "/skills/" not in change.path]


def _plugin_without_hooks(project: Project, host: wiring.Wiring) -> str | None:
    for path, packaged in host.files.items():
        text = decode_loosely(files.read_code(project, path))
        if text and WholeFile(packaged).lacks_hooks(text):
            return path
    return None


def _how_to_wire(name: str, lacking: list[str], last_run: str | None) -> str:
    elsewhere = ""
    if last_run:
        # Hooks also run from a plugin or a person's own settings, which teamlore does not read.
        elsewhere = " " + Message("Hooks have run, from a plugin or other settings.")
    return Message(
        "Missing from {lacking}.{elsewhere} Run: teamlore init --host {name}",
        lacking=" and ".join(lacking),
        elsewhere=elsewhere,
        name=name,
    )


def _why_hooks_cannot_run(project: Project, name: str) -> str | None:
    for program in _PROGRAMS:
        if not shutil.which(program):
            return Message(
                "{program} is not on the PATH. Install teamlore with pipx or uv tool.",
                program=program,
            )
    if name != "claude":
        return None
    for path in _CLAUDE_SETTINGS:
        content = files.read_code(project, path) or b""
        without_spaces = b"".join(content.split())
        if b'"disableAllHooks":true' in without_spaces:
            return Message("{path} sets disableAllHooks. Remove that.", path=path)
    return None
