"""teamlore's own layout: `<type>/<date>-<slug>.md`, an Open Knowledge Format bundle."""

import itertools
import posixpath
import re
from collections.abc import Collection, Mapping, Sequence

from teamlore.layouts.contract import Reading
from teamlore.markdown import approval, frontmatter, lines, prose, splice
from teamlore.markdown.fields import as_citation, as_list, as_texts
from teamlore.markdown.frontmatter import Value
from teamlore.markdown.record import read_record
from teamlore.model import dates, names
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError
from teamlore.model.proposal import FileChange
from teamlore.model.record import RELATIONS, Draft, Record
from teamlore.model.shelf import Shelf
from teamlore.system.text import decode

_RESERVED = ("index.md", "log.md")
_DATED = r"\d{4}-\d\d-\d\d-"

approve = approval.approved


def read(shelf: Shelf, path: str, text: str) -> Reading:
    if posixpath.basename(path) in _RESERVED:
        return Reading()
    folder, nested, _ = shelf.name_at(path).partition("/")
    record, findings = read_record(shelf, path, text, names.singular(folder) if nested else "fact")
    return Reading([record], findings)


def add(shelf: Shelf, draft: Draft, by: str, at: str, taken: Collection[str]) -> list[FileChange]:
    kind = draft.type or "fact"
    text = splice.with_values("", {"type": kind, "generated": {"by": by, "at": at}})
    text = splice.with_body(splice.with_values(text, _values(draft, text)), draft.body or "")
    return [FileChange(_free_path(shelf, kind, at[:10], draft.title or "", taken), None, text.encode())]


def place(shelf: Shelf, record: Record, taken: Collection[str]) -> str:
    return _free_path(shelf, record.type, record.date or dates.now()[:10], record.title, taken)


def _free_path(shelf: Shelf, kind: str, day: str, title: str, taken: Collection[str]) -> str:
    name = f"{names.folder_for(kind)}/{day}-{names.slug(title)}"
    # Two hyphens, which no slug has, so that a second `Plan` never meets a first `Plan 2`.
    paths = (shelf.path_of(name if number == 1 else f"{name}--{number}") for number in itertools.count(1))
    return next(path for path in paths if names.folded(path) not in taken)


def edit(shelf: Shelf, record: Record, old: bytes, draft: Draft, at: str) -> list[FileChange]:
    original = decode(old)
    values: dict[str, Value | None] = dict.fromkeys(draft.clear)
    values |= _values(draft, splice.with_values(original, values))
    text = splice.with_values(original, values)
    if draft.body is not None and draft.body != record.body:
        text = splice.with_body(text, _replaced_body(record, draft.body))
    if draft.observe:
        text = prose.with_observation(text, f"- [{at[:10]}] [{(*draft.sources, 'user')[0]}]: {draft.observe}")
    if text != original or draft.rename:
        text = _with_type(text, record)
    return [FileChange(record.path, old, lines.saved_like(old, text))]


def _values(draft: Draft, text: str) -> dict[str, Value]:
    """The keys that the draft sets. A list keeps the items that the text already has."""
    current = frontmatter.parse(text).values()
    singles = ("type", "title", "description", "severity", "applies_when", "outcome")
    values: dict[str, Value] = {key: value for key in singles if (value := getattr(draft, key)) is not None}
    if draft.severity == "standard" and "severity" not in current:
        del values["severity"]
    lists = {"tags": draft.tags, "paths": draft.paths, "errors": draft.errors}
    for key, items in (lists | {relation: draft.targets(relation) for relation in RELATIONS}).items():
        written = current.get(key, "")
        if new := [item for item in dict.fromkeys(items) if item not in as_texts(key, written)]:
            values[key] = [*(written if isinstance(written, list) else as_texts(key, written)), *new]
    if draft.citations:
        new_cites: dict[str, Value] = {str(cited): _cite_value(cited) for cited in draft.citations}
        kept = [new_cites.pop(str(as_citation(item)), item) for item in as_list(current.get("cites", ""))]
        values["cites"] = [*kept, *new_cites.values()]
    if draft.sources and not draft.observe:
        sources = as_list(current.get("sources", ""))
        added: list[Value] = [{"resource": source} for source in draft.sources]
        values["sources"] = [*sources, *(source for source in added if source not in sources)]
    return values


def _cite_value(cited: Citation) -> dict[str, Value]:
    return {key: value for key, value in cited._asdict().items() if value}


def recite(shelf: Shelf, record: Record, old: bytes, cites: Sequence[Citation]) -> list[FileChange]:
    text, renewed = _with_type(decode(old), record), dict(zip(record.cites, cites, strict=True))
    items = as_list(frontmatter.parse(text).values().get("cites", ""))
    for number, item in enumerate(items):
        if (cited := as_citation(item)) in renewed and renewed[cited] != cited:
            others = item.items() if isinstance(item, dict) else ()
            unknown = {key: value for key, value in others if key not in (*Citation._fields, "line")}
            items[number] = _cite_value(renewed[cited]) | unknown
    return [FileChange(record.path, old, lines.saved_like(old, splice.with_values(text, {"cites": items})))]


def _replaced_body(record: Record, body: str) -> str:
    """A new body keeps the old one's title heading and its dated observations, which count recurrences."""
    heading = f"# {record.title}"
    if record.body.partition("\n")[0].rstrip() == heading and not body.startswith("# "):
        body = f"{heading}\n\n{body}"
    for observation in prose.OBSERVATION.findall(prose.outside_fences(record.body)):
        if observation not in body:
            body = prose.with_observation(body, observation)
    return body


def _with_type(text: str, record: Record) -> str:
    """The format's one required key, for a hand-written file that is about to get front matter."""
    return text if frontmatter.parse(text).values().get("type") else splice.with_values(text, {"type": record.type})


def retire(shelf: Shelf, record: Record, old: bytes) -> list[FileChange]:
    text = decode(old)
    if frontmatter.parse(text).closing is None:
        text = _with_type(text, record)
    return [FileChange(record.path, old, lines.saved_like(old, splice.with_values(text, {"status": "deprecated"})))]


def renamed(shelf: Shelf, record: Record, name: str) -> str:
    """A bare name stays in its folder and keeps its date; a name with `/` is a whole id."""
    name = name.removesuffix(".md").removeprefix(f"{shelf.folder}/")
    fault = names.unportable(name)
    if not fault and "/" not in name:
        folder, stem = posixpath.split(shelf.name_at(record.path))
        day = None if re.match(_DATED, name) else re.match(_DATED, stem)
        name = posixpath.join(folder, (day[0] if day else "") + name)
    if not fault and (f"{posixpath.basename(name).lower()}.md" in _RESERVED or "/." in f"/{name}"):
        fault = "`index`, `log` and names that start with a dot are not read as records"
    if fault:
        hint = "Use letters, digits and hyphens, with `/` between folders."
        raise TeamloreError("bad-name", f"`{name}` cannot name a record: {fault}.", hint)
    return shelf.path_of(name)


def relinked(text: str, moved: tuple[str, str], targets: Mapping[str, Record]) -> str:
    old_folder, new_folder = map(posixpath.dirname, moved)

    def retarget(target: str, by_path: bool) -> str | None:
        if target in targets:
            return posixpath.relpath(targets[target].path, new_folder) if by_path else targets[target].id
        if by_path and old_folder != new_folder and not target.startswith("/"):
            return posixpath.relpath(posixpath.join(old_folder, target), new_folder)
        return None

    front = frontmatter.parse(text)
    text = text[: front.body_start] + prose.with_links(text[front.body_start :], retarget)
    for relation in RELATIONS:
        written = as_texts(relation, front.values().get(relation, ""))
        if any(target in targets for target in written):
            text = splice.with_values(text, {relation: [retarget(name, False) or name for name in written]})
    return text
