"""Stops reading a shelf. It changes settings, and never a record."""

from dataclasses import dataclass

from teamlore.layouts import shelves
from teamlore.model import secrets
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.model.shelf import OWN, RULES
from teamlore.setup import change_settings, list_shelves, mount
from teamlore.system.project import Project


@dataclass(frozen=True)
class Removed:
    """The shelf that is no longer read.

    `path` is where its files stay, or a mount's URL.
    `unpushed` names the branches for which a mount's clone was kept. It is None for other shelves.
    """

    removed: str
    path: str
    unpushed: list[str] | None = None


def remove(project: Project, name: str, shared: bool) -> Removed:
    """Remove a shelf from this clone's settings, and from the team's if `shared` is set."""
    # A mount that is the default shelf goes on, to be refused below.
    if name in project.settings.mounts and name != project.settings.shelf:
        url = secrets.redacted(project.settings.mounts[name]["url"])
        unpushed = mount.remove(project, name, shared)
        return Removed(name, url, unpushed)

    shelf = shelves.shelf_named(project, name)
    if shelf.reach == RULES:
        change_settings.put(project, f"shelves.{shelf.name}", False, shared)
        return Removed(shelf.name, shelf.place)
    is_being_read = any(other.name == shelf.name for other in shelves.shelves(project))
    if shelf.name == OWN or not is_being_read:
        raise TeamloreError(
            "not-found",
            Message("`{name}` is not a shelf that can be removed.", name=name),
            Message("See: teamlore shelf list"),
        )
    if shelf.name == list_shelves.default_name(project):
        raise TeamloreError(
            "in-use",
            Message("New records go to `{name}`.", name=shelf.name),
            Message("First change or remove the setting `shelf`."),
        )

    change_settings.put(project, f"shelves.{shelf.name}", None, shared=False)
    if shared:
        change_settings.put(project, f"shelves.{shelf.name}", None, shared=True)
    # A shelf that needs no setting, or that the team's settings still name, has to be hidden.
    for remaining in shelves.shelves(project):
        if remaining.place == shelf.place and remaining.layout == shelf.layout:
            change_settings.put(project, f"shelves.{remaining.name}", False, shared)
    return Removed(shelf.name, shelf.place)
