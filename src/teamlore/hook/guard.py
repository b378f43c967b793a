"""Stops an agent from writing records itself, and from saying yes for the person."""

import os

from teamlore.hosts.shell import Effects
from teamlore.hosts.shell.options import Options
from teamlore.layouts.shelves import NOT_MEMORY, at_place, has_json_halves, shelf_named
from teamlore.model.errors import TeamloreError
from teamlore.model.shelf import OWN, Shelf
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED, LOCAL

_PROPOSE = (
    "Use teamlore's `propose` tool, or `teamlore propose`, `edit` or `retire`."
    " A person then decides with `teamlore review`."
)
# A verdict is a subcommand that decides what only a person may.
_ALWAYS_A_VERDICT = ("accept", "review", "reject", "undo", "mute", "purge", "ui", "_capture")
_A_VERDICT_WITH_YES = ("add", "init", "uninstall", "shelf")
# The options whose value could be mistaken for a subcommand or a flag.
_VALUED = "-C --format --body --reason"


def refusal(project: Project, effects: Effects) -> str:
    """Return why the tool must not run, or an empty text. The effects' paths are real locations."""
    if reason := _write_reason(project, effects):
        return f"{reason} {_PROPOSE}"
    gives_a_verdict = any(_is_a_verdict(call) for call in effects.calls)
    if gives_a_verdict or (effects.calls and effects.sets_teamlore_variable):
        return f"That command would decide for the person, so teamlore stopped it. {_PROPOSE}"
    return ""


def _write_reason(project: Project, effects: Effects) -> str:
    """Return why one of the files that the tool would change is guarded, or an empty text."""
    if not effects.writes and not effects.indirect:
        return ""
    guarded = _Guarded(project)
    for location in effects.writes:
        if reason := guarded.reason(location):
            return reason
    return _indirect_reason(guarded, effects)


class _Guarded:
    """The records and settings of every worktree, the personal shelf, and the local state."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.shelves = _guarded_shelves(project)
        # One worktree may lie inside another, so the innermost comes first.
        roots = sorted(project.checkouts(), key=len, reverse=True)
        self.roots = [os.path.join(root, "") for root in roots]
        self.personal = os.path.join(project.at(project.personal), "")
        self.state = os.path.join(project.state, "")

    def places(self) -> list[str]:
        """Return the location of each guarded folder and file."""
        places = []
        for root in self.roots:
            places.append(root + COMMITTED)
            places += [root + shelf.folder for shelf in self.shelves]
        places += [self.personal, self.state + LOCAL, self.state + "inbox"]
        return list(dict.fromkeys(os.path.normpath(place) for place in places))

    def path(self, location: str) -> str:
        """Return the path from the root of its worktree, or an empty one."""
        for root in self.roots:
            if _is_in(location, root):
                return location[len(root) :].replace(os.sep, "/")
        return ""

    def reason(self, location: str) -> str:
        """Return why an agent may not change this file, or an empty text if it may."""
        path = self.path(location).lower()
        for shelf in self.shelves:
            if f"{path}/".startswith(shelf.prefix.lower()) and _may_hold_records(shelf, path):
                place = f"{shelf.folder}/"
                return f"Records in {place} change only through review, so teamlore stopped this."
        if _is_in(location + os.sep, self.personal):
            return "The personal shelf changes only through review, so teamlore stopped this."
        if path == COMMITTED or _is_in(location + os.sep, self.state):
            why = "teamlore's settings and inbox decide what needs a yes"
            return f"{why}, so they are the person's to change."
        return ""


def _is_in(location: str, folder: str) -> bool:
    # On Windows and macOS, other capitals name the same folder.
    return location[: len(folder)].lower() == folder.lower()


def _indirect_reason(guarded: _Guarded, effects: Effects) -> str:
    """Return the reason for a guarded file that the command changes without naming it."""
    if not effects.indirect:
        return ""
    from teamlore.hook import reach
    from teamlore.model import visible

    for location in reach.changed(effects, guarded.places()):
        if reason := guarded.reason(location):
            name = visible.one_line(guarded.path(location) or location)
            return f"{reason} It would change {name}; leave that out to go on."
    return ""


def _guarded_shelves(project: Project) -> list[Shelf]:
    """Return teamlore's own shelf and the default one.

    Another system's agents may write to its store, until the team makes it the default shelf.
    """
    own = at_place(project, OWN, OWN, OWN)
    try:
        default = shelf_named(project, None)
    except TeamloreError:
        return [own]
    if not default.folder:
        return [own]
    return [own, default]


def _may_hold_records(shelf: Shelf, path: str) -> bool:
    """Say whether it may be a record or a folder of them. A package may be called `lore` too."""
    name, ending = os.path.splitext(os.path.basename(path))
    if name in NOT_MEMORY and shelf.name != OWN:
        return False
    if not ending:
        return name not in (".ds_store", ".gitkeep", "__pycache__")
    if any(character in ending for character in "*?[{$"):
        return True  # A pattern or a variable may stand for any ending.
    return ending == ".md" or (ending == ".json" and has_json_halves(shelf))


def subcommand(call: list[str]) -> str:
    """Return the subcommand, past `-C DIR` and the other common options."""
    return Options(call[1:], _VALUED).operand(0)


def _is_a_verdict(call: list[str]) -> bool:
    if call[0] == "teamlore-hook":
        return "prompt" in call
    options = Options(call[1:], _VALUED)
    name = options.operand(0)
    argument = options.operand(1)
    says_yes = options.has("--yes -y")
    if options.has("--help -h") and not says_yes:
        return False
    if name == "shelf" and argument in ("add", "remove"):
        return True
    if name == "mute" and not argument:
        return options.has("--undo")  # Without a key it only lists.
    if name in _A_VERDICT_WITH_YES:
        return says_yes and not options.has("--dry-run")
    return name in _ALWAYS_A_VERDICT
