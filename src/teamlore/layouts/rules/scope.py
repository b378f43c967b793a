"""When a rule file applies: always, to some files, or only on request."""

from typing import NamedTuple

from teamlore.layouts import loose
from teamlore.layouts.rules import places
from teamlore.markdown.fields import as_text
from teamlore.markdown.frontmatter import FrontMatter
from teamlore.model.errors import Unreadable

_EVERY_FILE = {"*", "**", "**/*", "**/**"}
_ON_REQUEST = ("manual", "auto")


class Scope(NamedTuple):
    """A rule that has no `globs` and is not `always` on applies when somebody asks for it."""

    is_always: bool
    globs: tuple[str, ...]

    @property
    def is_on_request(self) -> bool:
        return not self.is_always and not self.globs

    @property
    def key(self) -> str:
        """Return a text that is equal for equal scopes, and empty for a rule that is always on."""
        if self.is_always:
            return ""
        return "\n".join(sorted(self.globs)) or "on request"


def of_text(path: str, text: str) -> Scope:
    try:
        return of(path, loose.front_matter(text))
    except Unreadable:
        return of(path, FrontMatter())


def of(path: str, front: FrontMatter) -> Scope:
    place = places.of(path)
    assert place, "Only a rule file has a scope."
    if place.kind == places.INSTRUCTIONS:
        stated = Scope(is_always=True, globs=())
    else:
        stated = _as_stated(place.kind, front)
    if not place.base or stated.is_on_request:
        return stated
    if stated.is_always:
        return Scope(is_always=False, globs=(f"{place.base}/**",))
    return Scope(is_always=False, globs=tuple(_under(place.base, glob) for glob in stated.globs))


def _as_stated(kind: str, front: FrontMatter) -> Scope:
    globs = loose.globs(front)
    inclusion = _word(front, "inclusion")
    if inclusion in _ON_REQUEST:
        return Scope(is_always=False, globs=())
    if _word(front, "alwaysApply") == "true" or inclusion == "always":
        return Scope(is_always=True, globs=globs)
    if globs:
        has_exceptions = any(glob.startswith("!") for glob in globs)
        return Scope(bool(_EVERY_FILE.intersection(globs)) and not has_exceptions, globs)
    # Without a word on it, only Cursor waits to be asked.
    return Scope(is_always=kind != places.CURSOR and inclusion != "filematch", globs=())


def _word(front: FrontMatter, key: str) -> str:
    return as_text(loose.value_of(front, key)).lower()


def _under(base: str, glob: str) -> str:
    """Return a glob of a nested rule as one from the root. People write them from either folder."""
    if glob.startswith("!"):
        return "!" + _under(base, glob[1:])
    if glob.startswith(f"{base}/"):
        return glob
    if "/" not in glob.rstrip("/"):
        return f"{base}/**/{glob}"
    return f"{base}/{glob}"
