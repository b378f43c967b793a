"""The rule files that a project has. Finding them takes git, so the answer is kept."""

import contextlib
import json
import os

from teamlore.layouts.rules import places
from teamlore.model.shelf import RuleShelf, Shelf
from teamlore.system import stamps
from teamlore.system.project import Project

# Raise this when other files are found, or a host loads other ones.
_VERSION = 1


class Survey:
    """What was found at one moment.

    `shared` has the rule files that may be read as records, and `private` those that are one
    person's. `loaded` has, for each host, what it loads by itself: see `loading.Load`.
    `watched` has a stamp for each path that all this was read from, and a hook compares those.
    `hints` has stamps that change when a nested file may have come, and for many other reasons.
    """

    def __init__(
        self,
        shared: list[str],
        private: list[str],
        loaded: dict[str, list[list[str]]],
        watched: dict[str, str],
        hints: dict[str, str],
    ) -> None:
        self.shared = shared
        self.private = private
        self.loaded = loaded
        self.watched = watched
        self.hints = hints


def current(project: Project) -> Survey:
    saved = _saved(project)
    if saved and _is_current(project, saved):
        return saved
    from teamlore.layouts.rules import finding  # It takes longer to load than a search.

    survey = finding.find(project)
    _save(project, survey)
    return survey


def shelves(project: Project, stores: list[Shelf], survey: Survey | None = None) -> list[RuleShelf]:
    """Return the shelves of rule files that are not switched off. `stores` are all the others."""
    settings = project.settings.shelves
    return [shelf for shelf in found(project, stores, survey) if shelf.name not in settings]


def found(project: Project, stores: list[Shelf], survey: Survey | None = None) -> list[RuleShelf]:
    """Return each shelf that has a rule file, also if it is switched off.

    A file that one of the `stores` reads stays there, and so does a name that one of them has.
    """
    survey = survey or current(project)
    paths_by_kind: dict[str, list[str]] = {}
    for path in survey.shared:
        place = places.of(path)
        if place and not any(_reads(store, path) for store in stores):
            paths_by_kind.setdefault(place.kind, []).append(path)

    taken_names = {name for name, setting in project.settings.shelves.items() if setting}
    taken_names.update(project.settings.mounts)
    rule_shelves = []
    for kind, paths in paths_by_kind.items():
        name = kind
        number = 1
        while name in taken_names:
            number += 1
            name = f"{kind}-{number}"
        folder, _ = places.FOLDERS.get(kind, (".", ""))
        rule_shelves.append(RuleShelf(name, folder, paths))
    return rule_shelves


def _reads(store: Shelf, path: str) -> bool:
    is_hidden = "/." in "/" + path.removeprefix(store.prefix)
    return store.holds(path) and path.endswith(".md") and not is_hidden


def _saved(project: Project) -> Survey | None:
    try:
        with open(places.survey_location(project), encoding="ascii") as file:
            stored = json.load(file)
        if stored.pop("version") == _VERSION:
            return Survey(**stored)
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        pass
    return None


def _is_current(project: Project, survey: Survey) -> bool:
    for path, stamp in [*survey.watched.items(), *survey.hints.items()]:
        if stamps.of_folder(project.at(path)) != stamp:
            return False
    return True


def _save(project: Project, survey: Survey) -> None:
    """Keep the survey, unless that would be the only reason for the project to have local state."""
    if project.git_has_failed:
        return
    location = places.survey_location(project)
    is_worth_state = bool(project.git_dir and survey.shared)
    if not is_worth_state and not os.path.isdir(os.path.dirname(location)):
        return
    text = json.dumps({**vars(survey), "version": _VERSION})
    # It is only a cache. Whoever finds half of it looks for the files again.
    with contextlib.suppress(OSError):
        project.make_state("index")
        with open(location, "w", encoding="ascii") as file:
            file.write(text)
