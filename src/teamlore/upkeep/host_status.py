"""Tells whether teamlore is connected to each coding agent, and what would mend it."""

import shutil
import sys
from dataclasses import dataclass, replace

from teamlore.hosts import claude_settings, wiring
from teamlore.hosts.host_files import WholeFile
from teamlore.hosts.wiring import CLAUDE_PERSONAL_SETTINGS, CLAUDE_SETTINGS
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.setup import install, personal_settings
from teamlore.system import files
from teamlore.system.project import Project
from teamlore.system.text import decode_loosely

_PROGRAMS = ("teamlore-hook", "teamlore")


@dataclass(frozen=True)
class Host:
    """`state` is `working` (a hook has run), `wired` (none has yet), `broken` or `not-wired`.

    It is `root-only` if no hook runs when the host is started in a sub-folder.
    """

    name: str
    state: str
    last_run: str | None
    fix: str

    @property
    def is_connected(self) -> bool:
        return self.state in ("working", "wired", "root-only")


def hosts(project: Project, last_runs: dict[str, str]) -> list[Host]:
    """Describe each host that the project has files for, or whose hook has run here."""
    detected = install.detected(project)
    names = [name for name in wiring.wirings() if name in last_runs or name in detected]
    described = [_host(project, name, last_runs.get(name)) for name in names]
    return [_with_advice_to_renew(project, host) for host in described]


def _with_advice_to_renew(project: Project, host: Host) -> Host:
    """Tell of an earlier release's hooks, which work except on Windows."""
    if not host.is_connected:
        return host
    paths = install.files_with_earlier_hooks(project, host.name)
    if not paths:
        return host
    advice = Message(
        "The hooks in {paths} are an earlier release's, and fail in PowerShell on Windows."
        " Run: teamlore init --host {name}",
        paths=", ".join(paths),
        name=host.name,
    )
    # One that has run there has found Git Bash.
    if sys.platform == "win32" and not host.last_run:
        return replace(host, state="broken", fix=advice)
    return replace(host, fix=advice)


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
    if name == "claude" and (remedy := _how_to_reach_sub_folders(project)):
        return _root_only(name, last_run, remedy)
    if not last_run:
        fix = Message("No hook has run yet. {advice}", advice=host.advice)
        return Host(name, "wired", None, fix)
    if host.needs_the_root:
        return _root_only(name, last_run, Message("Start it at the project's root."))
    return Host(name, "working", last_run, "")


def _root_only(name: str, last_run: str | None, remedy: str) -> Host:
    fix = Message("Started in a sub-folder, it runs no hook. {remedy}", remedy=remedy)
    return Host(name, "root-only", last_run, fix)


def _how_to_reach_sub_folders(project: Project) -> str | None:
    """Return what would make Claude Code run the hooks in a sub-folder, or None if it does."""
    checkout = personal_settings.main_checkout(project)
    if not checkout or not personal_settings.is_read_from_sub_folders(checkout):
        return Message("Start it at the project's root, or install teamlore's plugin too.")
    path = CLAUDE_PERSONAL_SETTINGS
    text = decode_loosely(files.read_code(checkout, path))
    try:
        if claude_settings.has_every_hook(text):
            return None
    except Unreadable as error:
        return str(error.inside(path))
    if install.is_behind_a_link(checkout, path):
        reason: str | None = install.BEHIND_A_LINK
    else:
        reason = personal_settings.why_git_would_see_it(checkout)
    if reason:
        return Message(
            "teamlore init cannot add them to {path}: {reason}", path=path, reason=reason
        )
    return Message("Run: teamlore init --host claude")


def _files_that_lack_wiring(project: Project, name: str) -> list[str]:
    """Return the host's files that lack a hook or the server, and raise if one is a link."""
    for entry in wiring.wirings()[name].entries:
        files.located(project, entry.path)
    return install.unwired_files(project, name)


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
    main_checkout = personal_settings.main_checkout(project) or project
    for checkout, path in (
        (project, CLAUDE_SETTINGS),
        (project, CLAUDE_PERSONAL_SETTINGS),
        (main_checkout, CLAUDE_PERSONAL_SETTINGS),
    ):
        content = files.read_code(checkout, path) or b""
        without_spaces = b"".join(content.split())
        if b'"disableAllHooks":true' in without_spaces:
            shown = project.path_to(checkout.at(path))
            return Message("{path} sets disableAllHooks. Remove that.", path=shown)
    return None
