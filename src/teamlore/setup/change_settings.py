"""Changes a setting for a person: in their own clone, or in the committed file."""

import os

from teamlore.markdown import lines
from teamlore.model.proposal import FileChange
from teamlore.store import apply
from teamlore.system import actors, atomic, files
from teamlore.system.project import Project
from teamlore.system.settings import COMMITTED, LOCAL
from teamlore.system.text import decode_loosely

# None removes the setting.
Setting = str | int | dict[str, str] | None


def put(project: Project, key: str, value: Setting, shared: bool) -> None:
    """Save a setting in the committed file if it is `shared`, and else in the local one."""
    with apply.writing(project):
        if shared:
            _put_shared(project, key, value)
        else:
            _put_local(project, key, value)
    project.forget_settings()


def shared_change(project: Project, key: str, value: Setting) -> FileChange:
    """Plan the change to the committed file. It removes a file that would be left empty."""
    old = files.read(project, COMMITTED)
    text = _edited_text(old, key, value, COMMITTED)
    if not text.strip():
        return FileChange(COMMITTED, old, None)
    return FileChange(COMMITTED, old, lines.saved_like(old, text))


def _put_shared(project: Project, key: str, value: Setting) -> None:
    change = shared_change(project, key, value)
    if change.old != change.new:
        title = f"The setting {key}"
        apply.apply(project, [change], kind="setting", title=title, by=actors.person(project))


def _put_local(project: Project, key: str, value: Setting) -> None:
    location = os.path.join(project.state, LOCAL)
    old = None
    if os.path.isfile(location):
        with open(location, "rb") as file:
            old = file.read()
    text = _edited_text(old, key, value, location)
    atomic.write(location, lines.saved_like(old, text))


def _edited_text(data: bytes | None, key: str, value: Setting, path: str) -> str:
    # It loads tomlkit, which the commands that only read should not wait for.
    from teamlore.system import settings_text

    return settings_text.with_key(decode_loosely(data), key, value, path)
