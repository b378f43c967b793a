"""What a layout must do if teamlore may change its files.

A change takes two steps. First a method such as `created` or `edited` returns a new version of one
record, and touches no file. Then `file` puts that version into the staged files, and keeps up
whatever else the layout has, such as an index or a changelog.

A new layout implements `read` and the five abstract methods here. The rest have defaults that suit
one Markdown file for each record.
"""

import dataclasses
import posixpath
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from teamlore.layouts import capabilities, naming, relinking
from teamlore.layouts.contract import Readable, Reading, layout_of
from teamlore.layouts.relinking import Origin, Retarget
from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import approval, changes, merge, prose, splice
from teamlore.markdown.changes import Changes
from teamlore.markdown.frontmatter import Value
from teamlore.model import names
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError, Unreadable
from teamlore.model.messages import Message
from teamlore.model.record import Draft, RecordText, Sighting, StoredRecord, Target
from teamlore.model.shelf import Shelf

_KNOWN_KEYS = (*splice.KEYS, "created", "id", "also")
# Counts a text's tokens exactly.
CountTokens = Callable[[str], int]


class Parts(NamedTuple):
    """This is a record's keys and body. Every layout uses the keys of the `lore` front matter."""

    values: dict[str, Value]
    body: str


class Fault(NamedTuple):
    """This is something wrong with one of a layout's index files. `code` is that of the finding."""

    code: str
    path: str
    line: int | None
    message: str
    is_mendable: bool = True


class Writable(Readable):
    """A layout that can be written. Wherever it appears, `at` is a time and `by` is an author."""

    # Where a system's diffs must stay small, an edit leaves an unreviewed record unreviewed.
    every_edit_approves = False
    # Folders outside the shelf that the layout writes to.
    also_writes: tuple[str, ...] = ()
    # The names, in lower case, of the shelf's files that are not records.
    reserved_names: tuple[str, ...] = ()

    # What each layout must provide.

    @abstractmethod
    def read_record(self, raw: RecordText) -> Reading:
        """Return a reading with exactly this one record, and the findings about it."""

    @abstractmethod
    def parts(self, raw: RecordText) -> Parts:
        """Return the record's keys and body as written, with no defaults filled in."""

    @abstractmethod
    def changed(self, raw: RecordText, values: Changes, body: str | None = None) -> RecordText:
        """Return the text with these keys set, and with this body unless that is None.

        A key whose value is None is removed. All other lines must keep their bytes.
        """

    @abstractmethod
    def skeleton(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        """Return the text of an empty record, in the folder or file where this draft belongs.

        Its title and name are stand-ins. `created` fills in the draft, and then names the record.
        """

    @abstractmethod
    def name_for(self, record: StoredRecord) -> str:
        """Return the name that the record's title gives it, whether or not that name is free."""

    # Reading one record.

    def parsed(self, raw: RecordText) -> StoredRecord:
        """Return the record that this text holds, or raise an error that names its file."""
        try:
            return self.read_record(raw).records[0]
        except Unreadable as error:
            raise error.inside(raw.path) from None

    def surrounding_text(self, raw: RecordText) -> str:
        """Return the words that are served with the record, but are neither keys nor body."""
        return raw.section

    def content(self, raw: RecordText) -> approval.Content:
        """Return all that an approval covers."""
        values, body = self.parts(raw)
        return approval.Content(values, body, self.surrounding_text(raw))

    def custom_keys(self, raw: RecordText) -> dict[str, Value]:
        """Return the keys that mean nothing to teamlore, but do to whoever wrote them."""
        values = self.parts(raw).values
        return {key: value for key, value in values.items() if key not in _KNOWN_KEYS}

    # Making and changing a record.

    def created(self, staged: StagedFiles, draft: Draft, by: str) -> StoredRecord:
        """Return a new record that says what the draft says, under a free name."""
        empty = self.parsed(self.skeleton(staged, draft, by))
        return self.placed(staged, self.edited(empty, draft, staged.at))

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        """Return the record with the draft's changes. Its name stays; `renamed` changes that."""
        before = self.parts(record.raw)
        if self.shelf.repository:
            draft = self.with_bare_names(draft)
        body = self._edited_body(record, before.body, draft, at)
        values = changes.of_draft(draft, before.values)
        if body == before.body:
            return self.parsed(self.changed(record.raw, values))
        return self.parsed(self.changed(record.raw, values, body))

    def _edited_body(self, record: StoredRecord, body: str, draft: Draft, at: str) -> str:
        if "observations" in draft.clear:
            body = prose.without_observations(body).strip("\n")
        if draft.body is not None and draft.body not in (body, record.body):
            body = changes.replaced_body(record.title, body, draft.body)
        if draft.title:
            body = changes.retitled_body(body, record.title, draft.title)
        sightings = list(draft.sightings)
        if draft.observe:
            source = draft.sources[0] if draft.sources else "user"
            sightings.append(Sighting(at[:10], source, draft.observe))
        for sighting in sightings:
            line = self.observation_line(body, sighting)
            body = prose.with_observation(prose.with_fences_closed(body), line).strip("\n")
        return body

    def observation_line(self, body: str, sighting: Sighting) -> str:
        """Return the line that adds this sighting to the body."""
        day, source, text = sighting
        return f"- [{day}] [{source}]: {text}"

    def retired(self, record: StoredRecord, at: str) -> StoredRecord:
        """Return the record marked as no longer true."""
        return self.edited(record, Draft(status="deprecated"), at)

    def recited(self, record: StoredRecord, cites: Sequence[Citation]) -> StoredRecord:
        """Return the record with these citations in place of its own, one for one."""
        written = self.parts(record.raw).values.get("cites", "")
        replacements = dict(zip(record.cites, cites, strict=True))
        values: Changes = {}
        if tuple(cites) != record.cites:
            values = {"cites": changes.recited(written, replacements)}
        return self.parsed(self.changed(record.raw, values))

    def approved(self, record: StoredRecord, seen: StoredRecord, by: str, at: str) -> StoredRecord:
        """Return the record with a person's approval of `seen`, the version that they read."""
        earlier = self.parts(record.raw).values.get("verified", "")
        verified = approval.with_approval(earlier, self.content(seen.raw), by, at)
        return self.parsed(self.changed(record.raw, {"verified": verified}))

    def reworded(self, record: StoredRecord, text: str) -> StoredRecord:
        """Return the record with its whole text replaced by what somebody typed."""
        return self.parsed(record.raw._replace(text=text))

    def merged(
        self, base: StoredRecord, ours: StoredRecord, theirs: StoredRecord
    ) -> StoredRecord | None:
        """Return the record with both sides' changes to `base`, or None if they conflict."""
        text = merge.merged(base.raw.text, ours.raw.text, theirs.raw.text)
        if text is None:
            return None
        return self.parsed(ours.raw._replace(text=text))

    def notes(self, old: StoredRecord | None, new: StoredRecord, draft: Draft) -> Iterator[str]:
        """Yield what the reviewer should know about how the layout holds this change."""
        return iter(())

    # Naming a record.

    def is_taken(self, staged: StagedFiles, name: str) -> bool:
        """Return whether a new record cannot have this name, because something else does."""
        return staged.has(self.shelf.path_of(name)) or self.is_reserved(name)

    def is_reserved(self, name: str) -> bool:
        """Return whether the layout keeps this name for a file of its own, such as an index."""
        return posixpath.basename(name).lower() in self.reserved_names

    def placed(self, staged: StagedFiles, record: StoredRecord) -> StoredRecord:
        """Return a new record under a free name that follows its title."""
        return self.moved(staged, record, self._free_name(staged, self.name_for(record)))

    def beside(
        self, staged: StagedFiles, record: StoredRecord, other: StoredRecord
    ) -> StoredRecord:
        """Return a new record under a free name in the other record's folder."""
        folder = posixpath.dirname(other.raw.name)
        stem = posixpath.basename(self.name_for(record))
        return self.moved(staged, record, self._free_name(staged, posixpath.join(folder, stem)))

    def _free_name(self, staged: StagedFiles, wanted: str) -> str:
        name = wanted
        number = 1
        while self.is_taken(staged, name) or staged.is_superseded(self.shelf, name):
            number += 1
            name = naming.numbered(wanted, number)
        return name

    def renamed(self, staged: StagedFiles, record: StoredRecord, name: str) -> StoredRecord:
        """Return the record under a name that a person typed, or raise if it cannot have that."""
        name = naming.whole_name(self.shelf, name, record.raw.name)
        if self.is_reserved(name) or naming.is_hidden(name):
            raise naming.reserved_error(name)
        is_its_own = names.folded(name) == names.folded(record.raw.name)
        if not is_its_own and self.is_taken(staged, name):
            raise naming.taken_error(self.shelf.id_of(name))
        self.refuse_a_superseded_name(staged, name)
        return self.moved(staged, record, name)

    def refuse_a_superseded_name(self, staged: StagedFiles, name: str) -> None:
        """Raise if a link that was meant for an earlier record would retire one of this name."""
        if staged.is_superseded(self.shelf, name):
            raise naming.superseded_error(name)

    def moved(self, staged: StagedFiles, record: StoredRecord, name: str) -> StoredRecord:
        """Return the record under this name, unchecked, with its relative links adjusted."""
        raw = record.raw._replace(path=self.shelf.path_of(name), name=name)
        if raw == record.raw:
            return record
        return self.relinked(self.parsed(raw), {}, Origin(record.path, staged.exists))

    # Links.

    def relinked(
        self, record: StoredRecord, targets: Mapping[str, Target], origin: Origin | None = None
    ) -> StoredRecord:
        """Return the record with its links changed.

        `targets` maps a link, as it is written, to the record that it should lead to.
        If the record has moved here from `origin`, its other relative links are adjusted too.
        """
        retarget = relinking.retargeter(targets, self.link_name, record.path, origin)
        text = self.with_links(record.raw.text, retarget)
        if origin:
            text = prose.with_links_to_other_files(text, retarget)
        raw = record.raw._replace(text=relinking.with_new_labels(text, targets))
        relations = relinking.changed_relations(self.parts(raw).values, targets, retarget)
        if relations:
            raw = self.changed(raw, relations)
        return self.parsed(raw)

    def link_name(self, target: Target) -> str:
        """Return the name by which a record on this shelf links to the target."""
        return target.id.removeprefix(f"{self.shelf.repository}:")

    def with_links(self, text: str, retarget: Retarget) -> str:
        """Return the text with each link changed to what `retarget` returns for it."""
        return prose.with_links(text, retarget)

    def with_bare_names(self, draft: Draft) -> Draft:
        """Return the draft without the shelf's name in its links to this shelf's records.

        Elsewhere the same shelf may have another name.
        """
        prefix = f"{self.shelf.name}:"
        supersedes = [name.removeprefix(prefix) for name in draft.supersedes]
        links = [link.replace(f":{prefix}", ":", 1) for link in draft.links]
        return dataclasses.replace(draft, supersedes=supersedes, links=links)

    # Files and indexes.

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        """Stage the change from `old` to `new`. Without `old` it adds, and without `new` deletes.

        Override this to keep up an index, a changelog or a backup as well.
        """
        # The old file goes first: where case is ignored, `api.md` and `API.md` are one file.
        if old and (new is None or new.path != old.path):
            staged.put(old.path, None)
        if new:
            staged.put(new.path, new.raw.text, like=old.path if old else None)

    def refusal(self, path: str) -> str:
        """Return why this file's records may not be changed, or "" if they may."""
        return ""

    def locks(self, path: str) -> list[str]:
        """Return the folders that tell the system's own scripts that this file is being written."""
        return []

    def index_faults(
        self, staged: StagedFiles, live: Collection[str], count: CountTokens | None
    ) -> Iterator[Fault]:
        """Yield what is wrong with the index files, which should list each path in `live`.

        Without `count`, the token counts that an index states are not checked.
        """
        return iter(())

    def mend_indexes(
        self,
        staged: StagedFiles,
        code: str,
        records: Sequence[StoredRecord],
        count: CountTokens | None,
    ) -> None:
        """Stage the repair of every fault with this code. `unlisted` adds rows for `records`."""


def can_write(shelf: Shelf) -> bool:
    """Return whether teamlore may change this shelf. A folder outside the project is only read."""
    return capabilities.of(shelf).is_writable and shelf.reach != "outside"


def writer_of(shelf: Shelf) -> Writable:
    """Return the layout that writes to this shelf, or raise if the shelf is read-only."""
    layout = layout_of(shelf)
    if isinstance(layout, Writable) and can_write(shelf):
        return layout
    message = Message(
        "teamlore reads the shelf `{name}` in {place} but does not write to it.",
        name=shelf.name,
        place=shelf.place,
    )
    hint = Message(
        "Change the file yourself, or replace a record with: teamlore propose TITLE --supersedes ID"
    )
    raise TeamloreError("read-only-shelf", message, hint)
