"""Changes a setting for a person: in their own clone, or in the committed file."""

import os

from teamlore.markdown import lines
from teamlore.model.proposal import FileChange
from teamlore.store import apply
from teamlore.system import actors, atomic, files
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED, LOCAL
from teamlore.system.settings_text import with_key
from teamlore.system.text import decode_loosely

Setting = str | int | dict[str, str] | None


def shared_change(project: Project, key: str, value: Setting) -> FileChange:
    old = files.read(project, COMMITTED)
    text = with_key(decode_loosely(old), key, value, COMMITTED)
    return FileChange(COMMITTED, old, lines.saved_like(old, text) if text.strip() else None)


def put(project: Project, key: str, value: Setting, shared: bool) -> None:
    with apply.writing(project):
        if not shared:
            location, old = os.path.join(project.state, LOCAL), None
            if os.path.isfile(location):
                with open(location, "rb") as file:
                    old = file.read()
            atomic.write(
                location, lines.saved_like(old, with_key(decode_loosely(old), key, value, location))
            )
        elif (change := shared_change(project, key, value)).old != change.new:
            apply.apply(
                project,
                [change],
                kind="setting",
                title=f"The setting {key}",
                by=actors.person(project),
            )
    project.forget_settings()
