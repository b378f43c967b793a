"""Serena's memories, `<topic>/<name>.md`, with tiered-memory's conventions where the store follows them."""

import dataclasses
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence

from teamlore.layouts.contract import Reading
from teamlore.layouts.pages import Paged
from teamlore.layouts.serena import audit, indexes, marks
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import CountTokens, Fault
from teamlore.markdown import changes, labels, prose
from teamlore.markdown.changes import Changes
from teamlore.markdown.fields import as_citation, as_list, as_text, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.model import names
from teamlore.model.record import RELATIONS, Draft, Link, RecordText, StoredRecord, Target

_FIRST = r"\[(\d{4}-\d\d-\d\d)\] \[[^\]\n]+\]: First recorded\."
_RETIRED = r"> \*\*DEPRECATED \(\d{4}-\d\d-\d\d\)\*\*: This memory is retired\."
_HEAD = re.compile(
    rf"(?:\s*^# .*$)?(?:\s*^(?:{_FIRST}|{_RETIRED}|\*\*(?:Entity ID|Tags|Summary)\*\*: .*(?!\n[^\s*]))$)*\n?",
    re.M,
)
_BANNER = re.compile(
    r"(?m)^>(?>.*?(?i:deprecated|superseded|obsolete)).*\d{4}-\d\d-\d\d.*(?:\n>.*)*"
)
_REVIEW = re.compile(r"(?m)^((?:[-*] |#+ )?(?:\[\d{4}-\d\d-\d\d\] \[[^\]\n]+\]: )?)\[REVIEW\] ?")
_LABEL = "**{}**: {}"


class Layout(Paged):
    reserved = (indexes.ROOT,)

    def read(self, path: str, text: str, twin: str = "") -> Reading:
        name = self.shelf.name_at(path)
        if indexes.is_index(name, text):
            return Reading(keywords=indexes.keywords(self.shelf, text), role="index")
        return self.reading(RecordText(path, name, text))

    def reading(self, raw: RecordText) -> Reading:
        reading, text = super().reading(raw), raw.text
        named = [
            Link(link.relation, link.target, text.count("\n", 0, link.span[0]) + 1)
            for link in marks.links(text)
            if link.relation not in RELATIONS
        ]
        (record,) = reading.records
        # The line that dates the memory is no recurrence of it.
        frequency = record.frequency - ("]: First recorded." in text and record.frequency > 1)
        record = dataclasses.replace(record, links=(*record.links, *named), frequency=frequency)
        return Reading([record], reading.findings)

    def body_span(self, page: str) -> tuple[int, int]:
        head = _HEAD.match(page)
        has_tail = "## Relations" in page or "## Citations" in page
        tail = marks.TAIL.search(prose.outside_fences(page)) if has_tail else None
        return head.end() if head else 0, tail.start() if tail else len(page)

    def keys(self, raw: RecordText, page: str, span: tuple[int, int]) -> dict[str, Value]:
        head = page[: span[0]]
        values: dict[str, Value] = {
            "type": _type_in(raw.name),
            "title": labels.title(head) or labels.title(page),
        }
        if "**" in head:
            values["description"] = labels.value(head, "Summary")
            values["tags"] = list(as_texts("tags", labels.value(head, "Tags")))
        if first := re.search(_FIRST, head):
            values["date"] = first[1]
        values["status"] = _status(head, page)
        values["cites"] = [
            *{cited: changes.cite_value(cited) for cited, _ in marks.citations(page)}.values()
        ]
        named = list(marks.links(page))
        for relation in RELATIONS if named else ():
            values[relation] = list(
                dict.fromkeys(link.target for link in named if link.relation == relation)
            )
        return values

    def shown(self, page: str, body: str) -> str:
        return page

    def own_words(self, text: str, body: str) -> str:
        return self.parts(RecordText("", "", text)).body

    def with_keys(self, raw: RecordText, page: str, values: Changes) -> str:
        if title := values.get("title"):
            page = labels.with_title(page, as_text(title))
        for key, label in (("tags", "Tags"), ("description", "Summary")):
            if key in values:
                page = self._with_head(page, label, as_text(values[key] or ""))
        if "status" in values and values["status"] != "deprecated":
            page = _REVIEW.sub(r"\1", page)
        for relation in filter(values.__contains__, RELATIONS):
            page = marks.with_relation(page, relation, as_texts(relation, values[relation] or ""))
        if "cites" in values:
            page = marks.with_citations(
                page, list(map(as_citation, as_list(values["cites"] or "")))
            )
        return page

    def _with_head(self, page: str, label: str, value: str) -> str:
        end = self.body_span(page)[0]
        head = labels.with_value(page[:end], label, value, _LABEL)
        return (
            head
            + ("\n" if page[end:].strip() and not f"{head[-2:]}{page[end]}".count("\n\n") else "")
            + page[end:]
        )

    def edited(self, record: StoredRecord, draft: Draft, at: str) -> StoredRecord:
        draft = self.with_bare_names(draft)
        if draft.status == "deprecated":
            record = super().edited(record, dataclasses.replace(draft, status=None), at)
            return self._with_banner(record, at) if record.status != "deprecated" else record
        if "status" in draft.clear and re.search(_RETIRED, record.raw.text):
            # It comes back as sure or unsure as it was.
            record = self.reworded(record, re.sub(rf"(?m)^{_RETIRED}\n*", "", record.raw.text))
            draft = dataclasses.replace(
                draft,
                clear=[k for k in draft.clear if k != "status" or record.status == "deprecated"],
            )
        if draft.status == "draft" and draft.body and not _REVIEW.search(draft.body):
            draft = dataclasses.replace(
                draft, body=labels.joined("[REVIEW] This is a draft.", draft.body), status=None
            )
        return super().edited(record, draft, at)

    def _with_banner(self, record: StoredRecord, at: str) -> StoredRecord:
        text = record.raw.text
        start = text.index(record.body.partition("\n")[0]) if record.body else len(text)
        heading = re.compile(r"# .*").match(text, start)
        cut = heading.end() if heading else start
        banner = f"> **DEPRECATED ({at[:10]})**: This memory is retired."
        raw = record.raw._replace(text=labels.with_content(text, cut, cut, banner))
        # Its front matter or its annex may say otherwise.
        stated = self.parts(raw).values.get("status")
        return self.parsed(
            raw if stated == "deprecated" else self.changed(raw, {"status": "deprecated"})
        )

    def observation(self, body: str, day: str, source: str, text: str) -> str:
        earlier = prose.OBSERVATION.findall(body)
        bullet = earlier[-1].partition("[")[0] if earlier else ""
        return f"{bullet}[{day}] [{_source(source)}]: {text}"

    def blank(self, staged: StagedFiles, draft: Draft, by: str) -> RecordText:
        """A flat store stays flat, and keeps its underscores."""
        existing = [self.shelf.name_at(path) for path in staged.under(self.shelf)]
        topics = {name.partition("/")[0] for name in existing if "/" in name}
        is_flat = bool(existing) and not topics and indexes.ROOT not in existing
        first = f"[{draft.date or staged.at[:10]}] [{_source((*draft.sources, by)[0])}]: First recorded."
        if is_flat:
            name = (
                "new_memory"
                if sum("_" in name for name in existing) * 2 >= len(existing)
                else "new"
            )
            return RecordText(self.shelf.path_of(name), name, f"# New\n\n{first}\n")
        topic = _topic(draft, topics)
        entity = f"{topic}-{names.slug(draft.title or '').removeprefix(f'{topic}-')}"
        text = f"# New\n\n{_LABEL.format('Entity ID', entity)}\n\n{first}\n"
        return RecordText(self.shelf.path_of(f"{topic}/new"), f"{topic}/new", text)

    def created(self, staged: StagedFiles, draft: Draft, by: str) -> StoredRecord:
        """The name can imply a type, so the type is set once the name is known."""
        record = super().created(staged, draft, by)
        kept = {
            key: value for key, value in (self.annexed(record.raw) or {}).items() if key != "type"
        }
        raw = self.with_annex(self.bare(record.raw), kept)
        return self.parsed(self.changed(raw, {"type": draft.type or "fact"}))

    def name_for(self, record: StoredRecord) -> str:
        topic, stem = posixpath.split(record.raw.name)
        slug = (
            names.folder_for(record.title)
            if names.unportable(names.slug(record.title))
            else names.slug(record.title)
        )
        return posixpath.join(topic, slug.replace("-", "_") if "_" in stem else slug)

    def reference(self, target: Target) -> str:
        return target.id.removeprefix(f"{self.shelf.name}:")

    def with_links(self, text: str, retarget: Callable[[str, bool], str | None]) -> str:
        return marks.with_links(prose.with_links(text, retarget), retarget)

    def file(self, staged: StagedFiles, old: StoredRecord | None, new: StoredRecord | None) -> None:
        super().file(staged, old, new)
        indexes.keep_up(self.shelf, staged, old, new)
        if old and new:
            # An agent that follows the old record's keywords should arrive at the one that took it over.
            known = {link.target for link in old.links if link.relation == "supersedes"}
            taken = [
                link.target
                for link in new.links
                if link.relation == "supersedes" and link.target not in known
            ]
            for path, text in indexes.every(self.shelf, staged).items() if taken else ():
                staged.put(
                    path,
                    indexes.retargeted(
                        self.shelf,
                        text,
                        dict.fromkeys(map(self.shelf.path_of, taken), new.raw.name),
                    ),
                )

    def index_faults(
        self, staged: StagedFiles, live: Collection[str], count: CountTokens | None
    ) -> Iterator[Fault]:
        return audit.faults(self.shelf, staged, live, count)

    def mend_indexes(
        self,
        staged: StagedFiles,
        code: str,
        records: Sequence[StoredRecord],
        count: CountTokens | None,
    ) -> None:
        audit.list_all(self.shelf, staged, records) if code == "unlisted" else audit.mend(
            self.shelf, staged, code, count
        )


def _type_in(name: str) -> str:
    """A topic folder or a name's first word is the type when it is one of ours."""
    words = (name.partition("/")[0], re.split(r"[-_]", posixpath.basename(name))[0])
    return next((kind for kind in map(names.singular, words) if kind in names.TYPES), "fact")


def _status(head: str, page: str) -> str:
    if "DEPRECATED" in head and re.search(_RETIRED, head):
        return "deprecated"
    # Any other banner speaks only for the text that is struck through below it.
    if "~~" in page and (banner := _BANNER.search(page)):
        rest = f"{page[: banner.start()]}{page[banner.end() :]}"
        if not re.search(r"\w", re.sub(r"(?s:~~.*?~~)|(?m:^#.*|^ *\d+\.)", "", rest)):
            return "deprecated"
    return "draft" if "[REVIEW]" in page and _REVIEW.search(prose.outside_fences(page)) else ""


def _topic(draft: Draft, topics: set[str]) -> str:
    """An existing folder that a tag, a word of the title or the type names; or else a new one."""
    kind, tags = draft.type or "fact", [names.folder_for(tag) for tag in draft.tags]
    words = re.findall(r"[\w-]+", (draft.title or "").lower())
    by_word = {names.singular(topic): topic for topic in sorted(topics)} | {
        topic.lower(): topic for topic in topics
    }
    return next(
        (by_word[word] for word in (*tags, *words, kind) if word in by_word),
        (*tags, names.folder_for(kind))[0],
    )


def _source(source: str) -> str:
    """In one of the five forms: an agent's name, `user`, `doc:`, `decision:` or `ext:`."""
    source = re.sub(r"[][]", "", source)
    if source.startswith("human:"):
        return "user"
    if re.match(r"(?:doc|decision|ext):", source):
        return source
    if re.fullmatch(r"(?i)adr-?\d+", source):
        return f"decision:{source.upper()}"
    if agent := re.fullmatch(r"(?:process:)?([\w-]+)(?:/v?\d[\w.+-]*)?", source):
        return agent[1]
    return (
        f"doc:{source}"
        if re.fullmatch(r"[^\s:]*(?:/[^\s:]+|\.(?:md|txt|rst|pdf))", source)
        else f"ext:{source}"
    )
