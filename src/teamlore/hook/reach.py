"""Which guarded files a command would change without naming them.

A command on a folder above a shelf is judged by the files that are there, so that the same
command passes where it would change no record.
"""

import functools
import os
import re
from fnmatch import fnmatchcase

from teamlore.hosts.shell import listings
from teamlore.hosts.shell.changes import (
    PATH_CHARACTERS,
    Copy,
    GitChange,
    Selection,
    Sweep,
    Unpacking,
    is_a_pattern,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from teamlore.hosts.shell import Effects

# Listing a compressed tar means unpacking it, which must end well within the hook's time.
_ARCHIVE_BYTES = 50 << 20
_ARCHIVE_MEMBERS = 10_000
# Each gives the old and the new name: of a unified or context diff, and of a git diff.
_PATCH_HEADINGS = (
    r"(?m)^(?:---|\*\*\*) ([^\t\n]+).*\n(?:\+\+\+|---) ([^\t\n]+)",
    r"(?m)^diff --git (\S+) (\S+)\r?$",
)


class Places:
    """The real locations of the guarded folders and files."""

    def __init__(self, locations: list[str]) -> None:
        self.locations = locations
        self.files = functools.cache(_files)

    def near(self, pattern: str) -> list[str]:
        """Return those that a path or a pattern may lead into, or lie inside."""
        head = _split(pattern)[0]
        return [place for place in self.locations if _is_in(place, head) or _is_in(head, place)]


def changed(effects: "Effects", locations: list[str]) -> "Iterator[str]":
    """Yield real locations that the indirect effects change. Not all of them are guarded."""
    places = Places(locations)
    for change in effects.indirect:
        if isinstance(change, Sweep):
            yield from _swept(change, places)
        elif isinstance(change, Copy):
            yield from _copied(change, places)
        elif isinstance(change, Unpacking):
            yield from _unpacked(change, places)
        else:
            yield from _by_git(change, places)


def _swept(sweep: Sweep, places: Places) -> "Iterator[str]":
    """Yield the guarded files that a pattern or a listing selects."""
    near = places.near(sweep.selection)
    if not near:
        return
    head, patterns = _split(sweep.selection)
    passes = functools.cache(functools.partial(_passes, sweep.selection))
    for place in near:
        if not _may_enter(patterns, _parts(place, head)):
            continue
        for file in places.files(place):
            if not _is_in(file, head):
                continue
            parts = _parts(file, head)
            for depth in _matched_depths(patterns, parts):
                candidates = _with_its_folders(sweep, file, parts[depth:])
                if any(passes(below, location) for below, location in candidates):
                    yield file


def _with_its_folders(sweep: Sweep, file: str, below: list[str]) -> "Iterator[tuple[str, str]]":
    """Yield the file and each folder that would take it along, from the root and as a location."""
    yield "/".join(below), file
    # A listing with no typed root does not list the root itself.
    fewest = 0 if sweep.selection.typed else 1
    while sweep.takes_folders and len(below) > fewest:
        below = below[:-1]
        file = os.path.dirname(file)
        yield "/".join(below), file


def _passes(selection: Selection, below: str, location: str) -> bool:
    """Say whether a listing's tests accept the file at this path below its root."""
    root = selection.typed
    if root and below and not root.endswith("/"):
        root += "/"
    return all(test(root + below, location) for test in selection.tests)


def _parts(location: str, head: str) -> list[str]:
    """Return the names that lead from the folder `head` down to a location."""
    return [part for part in location[len(head) :].split(os.sep) if part]


def _may_enter(patterns: list[str], parts: list[str]) -> bool:
    """Say whether a pattern may lead to a place, which spares most commands a look at its files."""
    for pattern, part in zip(patterns, parts, strict=False):
        if pattern == "**":
            break
        if not _matches(part, pattern):
            return False
    return True


def _matched_depths(patterns: list[str], parts: list[str]) -> set[int]:
    """Return each number of leading parts that the patterns match, as a shell would."""
    depths = {0}
    for pattern in patterns:
        if pattern == "**" and depths:
            depths = set(range(min(depths), len(parts) + 1))
            continue
        depths = {at + 1 for at in depths if at < len(parts) and _matches(parts[at], pattern)}
    return depths


def _matches(name: str, pattern: str) -> bool:
    if name.startswith(".") and not pattern.startswith("."):
        return False
    return name == pattern or fnmatchcase(name, pattern)


def _copied(copy: Copy, places: Places) -> "Iterator[str]":
    """Yield the guarded files that the copy of a folder would write or delete."""
    near = places.near(copy.destination)
    if not near:
        return
    import glob

    destination = os.path.realpath(copy.destination)
    sources = [copy.source]
    if is_a_pattern(copy.source):
        sources = glob.glob(copy.source)
    for source in sources:
        target = destination
        if os.path.isdir(destination):
            target = os.path.normpath(os.path.join(destination, os.path.basename(source)))
        for place in near:
            inner = os.path.relpath(place, target)
            if not _is_in(place, target) or listings.covered(copy.excluded, inner):
                continue
            touched = _arriving(os.path.join(source, inner), place)
            if copy.deletes:
                touched += places.files(place)
            for file in touched:
                if not listings.covered(copy.excluded, os.path.relpath(file, target)):
                    yield file


def _arriving(source: str, place: str) -> list[str]:
    """Return where each file of the source would be, once that is copied over the place."""
    locations = []
    for file in _files(os.path.normpath(source)):
        path = os.path.relpath(file, source)
        locations.append(os.path.normpath(os.path.join(place, path)))
    return locations


def _unpacked(unpacking: Unpacking, places: Places) -> "Iterator[str]":
    """Yield the folder in which a patch or an archive is unpacked, and the files that it writes."""
    if not places.near(unpacking.folder):
        return
    folder = os.path.realpath(unpacking.folder)
    yield folder
    is_a_patch = unpacking.kind == "patch"
    if is_a_patch:
        names = _names_in_patches(unpacking, folder, places)
    else:
        names = [name for file in unpacking.files for name in _members(file)]
    for name in dict.fromkeys(names):
        parts = name.split("/")
        strip = unpacking.strip
        if is_a_patch and parts[0] in ("a", "b"):
            strip = max(strip, 1)
        path = "/".join(parts[strip:])
        # A patch's filters see the stripped path, and an archive's the whole name.
        filtered = path if is_a_patch else name
        if not path or listings.covered(unpacking.excluded, filtered):
            continue
        if not unpacking.included or listings.covered(unpacking.included, filtered):
            yield os.path.normpath(os.path.join(folder, path))


def _names_in_patches(unpacking: Unpacking, folder: str, places: Places) -> list[str]:
    """Return the names in the patch's text, in its files, and in a `git diff` that is piped in."""
    names = list(_patched(unpacking.text))
    for file in unpacking.files:
        names += _patched(listings.text_of(file))
    for selection in unpacking.differing:
        for file in _swept(Sweep(selection, takes_folders=False), places):
            if _is_in(file, folder):
                names.append("/".join(["a", *_parts(file, folder)]))
    return names


def _patched(text: str) -> "Iterator[str]":
    for heading in _PATCH_HEADINGS:
        for pair in re.findall(heading, text):
            for name in pair:
                if name.strip() != "/dev/null":
                    yield name.strip().strip('"')


def _members(archive: str) -> list[str]:
    """Return the names of the files in a zip or tar file, as far as they can be read in time."""
    import tarfile
    import zipfile
    import zlib

    names: list[str] = []
    if not os.path.isfile(archive):
        return names
    try:
        if zipfile.is_zipfile(archive):
            with zipfile.ZipFile(archive) as zipped:
                return [name for name in zipped.namelist() if not name.endswith("/")]
        with tarfile.open(archive) as tar:
            for member in tar:
                if not member.isdir():
                    names.append(member.name)
                if member.offset + member.size > _ARCHIVE_BYTES or len(names) > _ARCHIVE_MEMBERS:
                    break
    except (OSError, EOFError, ValueError, zlib.error, tarfile.TarError, zipfile.BadZipFile):
        pass  # The command will stop at the same damage.
    return names


def _by_git(change: GitChange, places: Places) -> "Iterator[str]":
    """Yield what git changes. Of a listing's root, only the files that it lists count."""
    named = [word for word in change.pathspecs if not isinstance(word, Selection)]
    yield from _overwritten(change, named, places)
    for word in change.pathspecs:
        if not isinstance(word, Selection):
            continue
        if listed := set(_swept(Sweep(word, takes_folders=True), places)):
            yield from sorted(listed.intersection(_overwritten(change, [str(word)], places)))


def _overwritten(change: GitChange, pathspecs: list[str], places: Places) -> "Iterator[str]":
    """Yield what git says that it would change. It is asked only about paths near a place."""
    words = list(pathspecs)
    if change.may_be_a_path:
        words.append(change.source)
    paths = [os.path.join(change.folder, word) for word in words]
    has_magic = any(word.startswith(":") for word in words)
    if os.path.isabs(change.folder) and (has_magic or any(map(places.near, paths))):
        from teamlore.hook import overwrites

        yield from overwrites.changed(change, pathspecs)


def _split(pattern: str) -> tuple[str, list[str]]:
    """Return the real location where a pattern starts, and its parts from the first wildcard."""
    if not os.path.isabs(pattern) or len(pattern) > PATH_CHARACTERS:
        return "", []
    parts = os.path.normpath(pattern).split(os.sep)
    for at, part in enumerate(parts):
        # A real folder may have brackets in its name.
        if is_a_pattern(part) and not os.path.isdir(os.sep.join(parts[: at + 1])):
            return os.path.realpath(os.sep.join(parts[:at]) + os.sep), parts[at:]
    return os.path.realpath(pattern), []


def _is_in(location: str, folder: str) -> bool:
    return bool(folder) and (location + os.sep).startswith(folder.rstrip(os.sep) + os.sep)


def _files(place: str) -> list[str]:
    if os.path.isfile(place):
        return [place]
    return [os.path.join(folder, name) for folder, _, names in os.walk(place) for name in names]
