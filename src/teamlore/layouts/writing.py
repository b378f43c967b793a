"""What a layout that can be written does. It changes one record's sheet at a time, and `file` puts that on the desk."""

import dataclasses
import itertools
import posixpath
import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from teamlore.layouts import shelves
from teamlore.layouts.contract import Readable, Reading, layout_of
from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import approval, changes, merge, prose, splice
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model import names
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.model.record import RELATIONS, Draft, RecordText, Sighting, StoredRecord, Target
from teamlore.model.shelf import Shelf

DATED = r"\d{4}-\d\d-\d\d-"
_KNOWN_KEYS = (*splice.KEYS, "created", "id", "also")


class Parts(NamedTuple):
    """A sheet's content, under the keys of our own front matter."""

    values: dict[str, Value]
    body: str


class Fault(NamedTuple):
    code: str
    path: str
    line: int | None
    message: str
    is_mendable: bool = True


# Counts a text's tokens exactly.
CountTokens = Callable[[str], int]


class Writable(Readable):
    # Where a system's diffs must stay small, an edit leaves an unreviewed record unreviewed.
    every_edit_approves = False
    # Folders outside the shelf that the layout writes to.
    also_writes: tuple[str, ...] = ()
    reserved: tuple[str, ...] = ()

    @abstractmethod
    def reading(self, raw: RecordText) -> Reading:
        """Of this one record."""

    @abstractmethod
    def parts(self, raw: RecordText) -> Parts: ...

    @abstractmethod
    def changed(self, raw: RecordText, values: Changes, body: str | None = None) -> RecordText:
        """With these keys set or removed, and with this body. Other lines keep their bytes."""

    @abstractmethod
    def blank(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        """The frame of a new record, in the place that the layout's rules give it."""

    def around(self, raw: RecordText) -> str:
        """Return the words that are served with the record, and are neither its keys nor its body."""
        return raw.section

    def content(self, raw: RecordText) -> approval.Content:
        """Return all that an approval covers."""
        return approval.Content(*self.parts(raw), self.around(raw))

    def custom_keys(self, raw: RecordText) -> dict[str, Value]:
        """Return the keys that mean nothing to teamlore, but do to whoever wrote them."""
        return {
            key: value for key, value in self.parts(raw).values.items() if key not in _KNOWN_KEYS
        }

    def parsed(self, raw: RecordText) -> StoredRecord:
        try:
            return self.reading(raw).records[0]
        except Unreadable as error:
            raise error.inside(raw.path) from None

    def created(self, staged: StagedFiles, draft: Draft, by: str) -> StoredRecord:
        return self.placed(
            staged, self.edited(self.parsed(self.blank(staged, draft, by)), draft, staged.at)
        )

    def placed(self, staged: StagedFiles, record: StoredRecord) -> StoredRecord:
        """A new record under a free name that follows its title."""
        return self._under_a_free_name(staged, record, self.name_for(record))

    def beside(
        self, staged: StagedFiles, record: StoredRecord, other: StoredRecord
    ) -> StoredRecord:
        """A new record, in the other one's folder."""
        name = posixpath.join(
            posixpath.dirname(other.raw.name), posixpath.basename(self.name_for(record))
        )
        return self._under_a_free_name(staged, record, name)

    def _under_a_free_name(
        self, staged: StagedFiles, record: StoredRecord, name: str
    ) -> StoredRecord:
        # Two hyphens, which no slug has, so that a second `Plan` never meets a first `Plan 2`.
        numbered = (name if number == 1 else f"{name}--{number}" for number in itertools.count(1))
        free = (
            name
            for name in numbered
            if not self.is_taken(staged, name) and not staged.is_superseded(self.shelf, name)
        )
        return self.moved(record, next(free))

    @abstractmethod
    def name_for(self, record: StoredRecord) -> str: ...

    def is_taken(self, staged: StagedFiles, name: str) -> bool:
        return staged.has(self.shelf.path_of(name)) or self.is_reserved(name)

    def is_reserved(self, name: str) -> bool:
        return posixpath.basename(name).lower() in self.reserved

    def moved(self, record: StoredRecord, name: str) -> StoredRecord:
        raw = record.raw._replace(path=self.shelf.path_of(name), name=name)
        return self.relinked(self.parsed(raw), {}, record.path) if raw != record.raw else record

    def renamed(self, staged: StagedFiles, record: StoredRecord, name: str) -> StoredRecord:
        """A bare name stays in its folder and keeps its date; one with `/`, an id or a path is a whole name."""
        typed = name.removesuffix(".md")
        name = typed.removeprefix(self.shelf.prefix).removeprefix(f"{self.shelf.name}:")
        fault = names.unportable(name)
        if not fault and "/" not in name and name == typed:
            folder, stem = posixpath.split(record.raw.name)
            day = None if re.match(DATED, name) else re.match(DATED, stem)
            name = posixpath.join(folder, (day[0] if day else "") + name)
        if not fault and (self.is_reserved(name) or "/." in f"/{name}"):
            fault = Message(
                "the shelf keeps that name for a file of its own, and does not read names that start with a dot"
            )
        if fault:
            hint = Message("Use letters, digits and hyphens, with `/` between folders.")
            raise TeamloreError(
                "bad-name",
                Message("`{name}` cannot name a record: {fault}.", name=name, fault=fault),
                hint,
            )
        if names.folded(name) != names.folded(record.raw.name) and self.is_taken(staged, name):
            raise TeamloreError(
                "name-taken",
                Message("{name} exists already.", name=self.shelf.id_of(name)),
                Message("Choose another name."),
            )
        self.refuse_a_superseded_name(staged, name)
        return self.moved(record, name)

    def refuse_a_superseded_name(self, staged: StagedFiles, name: str) -> None:
        if staged.is_superseded(self.shelf, name):
            message = Message(
                "Another record supersedes `{name}`, so one of that name would be retired at once.",
                name=name,
            )
            raise TeamloreError("name-taken", message, Message("Choose another name."))

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        before = self.parts(record.raw)
        body = before.body
        draft = self.with_bare_names(draft) if self.shelf.repository else draft
        if "observations" in draft.clear:
            body = prose.without_observations(body).strip("\n")
        if draft.body is not None and draft.body not in (body, record.body):
            body = changes.replaced_body(record.title, body, draft.body)
        observed = (
            [Sighting(at[:10], (*draft.sources, "user")[0], draft.observe)] if draft.observe else []
        )
        for sighting in (*draft.sightings, *observed):
            line = self.observation(body, *sighting)
            body = prose.with_observation(prose.with_fences_closed(body), line).strip("\n")
        values = changes.of_draft(draft, before.values)
        return self.parsed(self.changed(record.raw, values, None if body == before.body else body))

    def with_bare_names(self, draft: Draft) -> Draft:
        """Its links to this shelf's records, without the name that the shelf happens to have here."""
        own = f"{self.shelf.name}:"
        return dataclasses.replace(
            draft,
            supersedes=[name.removeprefix(own) for name in draft.supersedes],
            links=[link.replace(f":{own}", ":", 1) for link in draft.links],
        )

    def observation(self, body: str, day: str, source: str, text: str) -> str:
        return f"- [{day}] [{source}]: {text}"

    def retired(self, record: StoredRecord, at: str) -> StoredRecord:
        return self.edited(record, Draft(status="deprecated"), at)

    def recited(self, record: StoredRecord, cites: Sequence[Citation]) -> StoredRecord:
        """With these in place of its citations, one for one."""
        written = self.parts(record.raw).values.get("cites", "")
        renewed = changes.recited(written, dict(zip(record.cites, cites, strict=True)))
        return self.parsed(
            self.changed(record.raw, {"cites": renewed} if tuple(cites) != record.cites else {})
        )

    def approved(self, record: StoredRecord, seen: StoredRecord, by: str, at: str) -> StoredRecord:
        """With a person's approval of the content `seen`."""
        earlier = self.parts(record.raw).values.get("verified", "")
        verified = approval.with_approval(earlier, self.content(seen.raw), by, at)
        return self.parsed(self.changed(record.raw, {"verified": verified}))

    def reworded(self, record: StoredRecord, text: str) -> StoredRecord:
        """With its sheet's text as somebody typed it."""
        return self.parsed(record.raw._replace(text=text))

    def merged(
        self, base: StoredRecord, ours: StoredRecord, theirs: StoredRecord
    ) -> StoredRecord | None:
        text = merge.merged(base.raw.text, ours.raw.text, theirs.raw.text)
        return None if text is None else self.parsed(ours.raw._replace(text=text))

    def relinked(
        self, record: StoredRecord, targets: Mapping[str, Target], old_path: str | None = None
    ) -> StoredRecord:
        """Each link in `targets` then leads to that record, and the others allow for a move from `old_path`."""
        old_folder, new_folder = (
            posixpath.dirname(old_path or record.path),
            posixpath.dirname(record.path),
        )

        def retarget(target: str, by_path: bool) -> str | None:
            if target in targets and by_path:
                return posixpath.relpath(targets[target].path, new_folder or ".")
            if target in targets:
                return self.reference(targets[target])
            if by_path and old_folder != new_folder and not target.startswith("/"):
                return posixpath.relpath(posixpath.join(old_folder, target), new_folder or ".")
            return None

        text = self.with_links(record.raw.text, retarget)
        for target, new in targets.items():
            text = _with_labels(text, target, new)
        raw = record.raw._replace(text=text)
        values = self.parts(raw).values
        written = {relation: as_texts(relation, values.get(relation, "")) for relation in RELATIONS}
        mended: Changes = {
            relation: [retarget(name, False) or name for name in listed]
            for relation, listed in written.items()
            if any(name in targets for name in listed)
        }
        return self.parsed(self.changed(raw, mended) if mended else raw)

    def reference(self, target: Target) -> str:
        """How a link by name is written here."""
        return target.id.removeprefix(f"{self.shelf.repository}:")

    def with_links(self, text: str, retarget: Callable[[str, bool], str | None]) -> str:
        return prose.with_links(text, retarget)

    def refusal(self, path: str) -> str:
        """Why this one file's records may not be changed, if so."""
        return ""

    def notes(self, old: StoredRecord | None, new: StoredRecord, draft: Draft) -> Iterator[str]:
        """What the reviewer should know about how the layout holds this change."""
        return iter(())

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        """Puts the record in its file, or takes it out, and keeps up whatever else the layout requires."""
        # The old file goes first: where case is ignored, `api.md` and `API.md` are one file.
        if old and not (new and new.path == old.path):
            staged.put(old.path, None)
        if new:
            staged.put(new.path, new.raw.text, like=old.path if old else None)

    def index_faults(
        self, staged: StagedFiles, live: Collection[str], count: CountTokens | None
    ) -> Iterator[Fault]:
        """What is wrong with the layout's indexes. `live` has the path of each record that they should list."""
        return iter(())

    def mend_indexes(
        self,
        staged: StagedFiles,
        code: str,
        records: Sequence[StoredRecord],
        count: CountTokens | None,
    ) -> None:
        """Mends every fault with this code. For `unlisted`, these are the records."""

    def locks(self, path: str) -> list[str]:
        """Folders whose existence tells the system's own scripts that this file is being written."""
        return []


def _with_labels(text: str, target: str, new: Target) -> str:
    """A link whose words are only the old name gets the new one."""
    old_stem, new_stem = (
        posixpath.basename(target).removesuffix(".md"),
        posixpath.basename(new.name),
    )
    pattern = rf"\[([^\]\n]*/)?{re.escape(old_stem)}(?=(?:\.md)?\]\(<?(?:[^)\n]*/)?{re.escape(new_stem)}\.md)"
    return re.sub(pattern, lambda found: f"[{new.name if found[1] else new_stem}", text)


def can_write(shelf: Shelf) -> bool:
    return shelf.layout in shelves.WRITABLE and shelf.reach != "outside"


def writer_of(shelf: Shelf) -> Writable:
    layout = layout_of(shelf)
    if not isinstance(layout, Writable) or not can_write(shelf):
        raise TeamloreError(
            "read-only-shelf",
            Message(
                "teamlore reads the shelf `{name}` in {place} but does not write to it.",
                name=shelf.name,
                place=shelf.place,
            ),
            Message(
                "Change the file yourself, or replace a record with: teamlore propose TITLE --supersedes ID"
            ),
        )
    return layout
