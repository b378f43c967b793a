"""Each target gives one input to a parser, and to the code that first uses what it parsed."""

import contextlib
import dataclasses
import functools
import io
import json
import re
import shutil
import sqlite3
import traceback
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from unittest import mock

import mutations
import seeds

import teamlore
from teamlore.briefs import handoff
from teamlore.briefs.compose import Request
from teamlore.hook import child, main
from teamlore.hosts import configs, contract, wiring
from teamlore.index import database, rows
from teamlore.layouts import gap_lists, shelves, union
from teamlore.layouts.contract import layout_of
from teamlore.layouts.entries import Entered
from teamlore.layouts.staging import StagedFiles
from teamlore.layouts.writing import Writable, writer_of
from teamlore.lookup import brief
from teamlore.markdown import frontmatter, mentions, prose, rules, splice, split
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft, StoredRecord
from teamlore.model.shelf import Shelf
from teamlore.proposals import capture
from teamlore.sessions import budget, snapshot, story, transcript
from teamlore.sessions.contract import Unknown, reader_for
from teamlore.sources import formats, gap_queue, gaps, read, watchlist
from teamlore.system import settings_text
from teamlore.system.project import Project
from teamlore.system.text import decode

PACKAGE = str(Path(teamlore.__file__).parent)
# The folders of the real stores in docs/benchmarks.md start with these words.
_REAL_NAMES = {
    "mk-memory": "meowkit",
    "lore": "okf",
    "markdown": "serena",
    "memory-keeper": "cline",
}
_MOST_ENTRIES = 1000
Seed = tuple[str, bytes]


class Target(NamedTuple):
    """`run` takes a seed's file name and the damaged bytes. `real` is a pattern for more seeds."""

    name: str
    run: Callable[[str, bytes], object]
    seeds: list[Seed]
    real: str = ""


def every(root: Path) -> Iterator[Target]:
    """`root` is a scratch repository, and the working directory."""
    _write(root / "lore/decision/uploads.md", seeds.RECORD.encode())
    _write(root / "src/upload.py", b"def send():\n    pass\n")
    notes = _named("a.md", seeds.RECORD, seeds.BODY)
    yield Target("record", _record, notes, "**/*.md")
    yield Target("splice", _splice, notes, "**/*.md")
    for layout in shelves.LAYOUTS:
        files = [(name, text.encode()) for name, text in seeds.STORES[layout].items()]
        real = f"**/{_REAL_NAMES.get(layout, layout)}*/**/*.[mj][ds]*"
        yield Target(f"layout {layout}", functools.partial(_layout, layout), files, real)
    for host, text in seeds.TRANSCRIPTS.items():
        real = f"**/{host}*/**/[tds]*[ts1].jsonl"
        yield Target(
            f"transcript {host}",
            functools.partial(_transcript, root, host),
            _named("a.jsonl", text),
            real,
        )
    for ending, data in seeds.SOURCES.items():
        yield Target(
            f"source {ending}",
            functools.partial(_source, root),
            [(f"a.{ending}", data)],
            f"**/*.{ending}",
        )
    yield Target("conflict", _conflict, _named("a.md", *seeds.CONFLICTS))
    yield Target("queue", functools.partial(_queue, root), _named("a.md", seeds.QUEUE))
    yield Target("settings", functools.partial(_settings, root), _named("a.toml", *seeds.SETTINGS))
    yield Target(
        "host-settings",
        functools.partial(_host_settings, root),
        _named("a", *seeds.HOST_SETTINGS),
        "**/config/*",
    )
    saved = [
        *_named("memories/context/a.json", seeds.SNAPSHOT),
        *_named("marshal.json", seeds.RETENTION),
    ]
    yield Target("snapshot", functools.partial(_snapshot, root), saved)
    for host in contract.HOSTS:
        for event in contract.EVENTS:
            inputs = _named("a.json", *seeds.hook_inputs(host, event))
            yield Target(
                f"hook {host} {event}", functools.partial(_hook, root, host, event), inputs
            )


def _named(name: str, *texts: str) -> list[Seed]:
    return [(name, text.encode()) for text in texts]


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)


def _record(name: str, data: bytes) -> None:
    text = decode(data)
    _layout("lore", "a.md", data)
    for use in (split.parts, mentions.symbols, prose.sightings, rules.found):
        use(text)


def _conflict(name: str, data: bytes) -> None:
    if len(data.splitlines()) > _MOST_ENTRIES:
        return  # As for a layout of entries.
    for layout_name, path in (
        ("lore", "a/a.md"),
        ("serena", "a/a-index.md"),
        ("memory-keeper", "a/decisions.md"),
    ):
        staged, layout = (
            StagedFiles({path: data}.get, [path], seeds.AT),
            writer_of(Shelf("a", layout_name, "a")),
        )
        if union.unite(staged, layout, {path: seeds.RECORD}) is not None:
            with _must_read_back():
                staged.records(layout.shelf, path)


def _queue(root: Path, name: str, data: bytes) -> None:
    project = Project(str(root))
    for one in (gap_lists.GAPS, gap_lists.WATCHLIST):
        _write(Path(gap_lists.location(project, one)), data)
    try:
        watchlist.every(project)
        gaps.skip(project, list(gap_queue.current(project))[:2])
    finally:
        shutil.rmtree(Path(project.state, "gaps"))


def _splice(name: str, data: bytes) -> None:
    # The edit follows from the input, so that a saved input is enough to repeat the case.
    dice, text = Random(zlib.crc32(data)), decode(data)
    before = frontmatter.parse(text)
    word = mutations.words(dice, "a b: c").encode(errors="replace").decode()
    key = dice.choice(("title", "tags", "cites", "errors", "verified", "status", "sources"))
    old = before.values().get(key)
    value = dice.choice(
        (None, word, [word], [{"path": word}], [*old[1:], word] if isinstance(old, list) else "a")
    )
    edited = splice.with_values(text, {key: value})
    after = frontmatter.parse(edited)
    wanted = {name: kept for name, kept in (before.values() | {key: value}).items() if kept}
    assert {name: kept for name, kept in after.values().items() if kept} == wanted, (
        "the keys do not read back"
    )
    assert edited[after.body_start :].strip() == text[before.body_start :].strip(), (
        "the body changed"
    )
    with _must_read_back():
        assert frontmatter.parse(splice.with_body(edited, word)).values() == after.values(), (
            "a body changed the keys"
        )


@contextlib.contextmanager
def _must_read_back() -> Iterator[None]:
    try:
        yield
    except TeamloreError as error:
        raise AssertionError(f"what was written cannot be read: {error}") from None


def _layout(layout_name: str, name: str, data: bytes) -> None:
    shelf = Shelf("a", layout_name, "a")
    layout, path = layout_of(shelf), f"a/{name}"
    files = {f"a/{other}": text.encode() for other, text in seeds.STORES[layout_name].items()} | {
        path: data
    }
    if (
        isinstance(layout, Entered)
        and len(re.findall(rb"\S[\r\n]|\S [\r\n]", data)) > _MOST_ENTRIES
    ):
        return  # Each line may be a record, and so many take seconds with nothing wrong.
    twin = (
        decode(files.get(shelves.other_half(path), b"")) if shelves.has_json_halves(shelf) else ""
    )
    reading = layout.read(path, decode(data), twin)
    with contextlib.closing(database.connect(":memory:")) as db:
        _empty_index().backup(db)
        for record in reading.records[:20]:
            rows._insert(db, record, shelf)
        db.executemany("INSERT INTO keywords VALUES ('', ?, ?)", reading.keywords)
    "".join(finding.message for finding in reading.findings).encode()
    if isinstance(layout, Writable):
        staged = StagedFiles(files.get, files, "2026-03-10T10:00:00Z", "A reason.")
        list(layout.index_faults(staged, list(files), None))
        dice = Random(zlib.crc32(data))
        if records := reading.records or staged.records(shelf, next(iter(files))):
            _edit(layout, staged, dice.choice(records), dice)


@functools.cache
def _empty_index() -> sqlite3.Connection:
    db = database.connect(":memory:")
    database.create(db)
    return db


def _edit(layout: Writable, staged: StagedFiles, old: StoredRecord, dice: Random) -> None:
    if layout.refusal(old.path):
        return
    drafts = (
        *(Draft(title="Wait longer"), Draft(body="Wait a minute."), Draft(observe="Seen again.")),
        *(
            Draft(tags=["slow"], severity="security"),
            Draft(status="deprecated"),
            Draft(description="It is slow."),
        ),
    )
    new = layout.edited(old, dice.choice(drafts), staged.at)
    new = layout.approved(new, new, "human:dev", staged.at)
    layout.file(staged, old, new)
    with _must_read_back():
        found = staged.records(layout.shelf, new.path)
    said = [(record.title, record.tags, record.status) for record in found]
    assert (new.title, new.tags, new.status) in said, "the edit does not read back"


def _transcript(root: Path, host: str, name: str, data: bytes) -> None:
    _write(file := root / "transcripts/a.jsonl", data)
    # Directly first, so that no handler for lines of the wrong shape can hide a fault.
    reader = reader_for(host)({})
    for line in transcript.Transcript(str(file), host).lines():
        with contextlib.suppress(Unknown):
            reader.recognises(line)
            reader.usage(line)
            list(reader.acts(line))
    project = Project(str(root))
    for found in transcript.in_file(str(file)):
        json.dumps(story.told(project, found), ensure_ascii=False).encode()
    shutil.rmtree(Path(project.state, "usage"), ignore_errors=True)
    json.dumps(dataclasses.asdict(budget.budget(project, str(file.parent))), allow_nan=False)


def _source(root: Path, name: str, data: bytes) -> None:
    project = Project(str(root))
    try:
        # Comparing thousands of sentences takes seconds with nothing wrong.
        if len(re.findall(rb"\S[.!?\n]\s|\n\S", data)) > _MOST_ENTRIES:
            formats.parsed(name, data)
        else:
            read.read(project, name, data, path=name)
    except TeamloreError as error:
        # A library's error becomes a refusal by design. One from our own lines must not hide among those.
        cause = error.__context__
        if cause and type(cause) is not ValueError and not isinstance(cause, TeamloreError):
            frames = traceback.extract_tb(cause.__traceback__)
            if frames[-1].filename.startswith(PACKAGE):
                raise cause from None
    finally:
        shutil.rmtree(Path(project.state, "gaps"), ignore_errors=True)


def _settings(root: Path, name: str, data: bytes) -> None:
    _write(file := root / ".teamlore.toml", data)
    try:
        shelves.shelves(Project(str(root)))
        settings_text.with_key(decode(data), "mute.orphan", True, file.name)
    finally:
        file.unlink()


def _host_settings(root: Path, name: str, data: bytes) -> None:
    text = decode(data)
    if not text.lstrip().startswith("{"):
        blocks = [
            wiring.Block(
                name, ("mcp_servers", "teamlore"), '[mcp_servers.teamlore]\ncommand = "teamlore"'
            )
        ]
        configs.without_blocks(configs.with_blocks(text, blocks), blocks)
        return
    hook = {"hooks": [{"command": "teamlore-hook claude stop"}]}
    entries = [
        wiring.Entry(name, ("hooks", "Stop"), hook, in_list=True),
        wiring.Entry(name, ("mcpServers", "teamlore"), {"a": 1}),
    ]
    added = configs.with_entries(text, entries)
    with _must_read_back():
        configs.without_entries(added, entries)


def _snapshot(root: Path, name: str, data: bytes) -> None:
    _write(root / ".plan/memories/context/a.json", seeds.SNAPSHOT.encode())
    _write(file := root / ".plan" / name, data)
    project = Project(str(root))
    try:
        handoff.offer(project)
        snapshot.query(project, None, "work")
        snapshot.validate(project, str(file))
        with contextlib.suppress(TeamloreError):
            json.dumps(snapshot.load(project, "context", "a"), indent=2, allow_nan=False)
        snapshot.save(project, "context", "b", data.decode(errors="replace"), None)
    finally:
        shutil.rmtree(root / ".plan")


def _hook(root: Path, host: str, event: str, name: str, data: bytes) -> None:
    """Below the handler that hides every error from the host, and with the child's work done in this process."""
    shutil.rmtree(root / ".git/teamlore/contexts", ignore_errors=True)
    with (
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data))),
        # A damaged `cwd` may name any folder of this computer.
        mock.patch.object(main, "Project", lambda directory: Project(str(root))),
        mock.patch.object(child, "start", lambda project, command: None),
        mock.patch.object(child, "run", _as_the_child),
    ):
        json.dumps(main._answer(host, event, ["."]))
    shutil.rmtree(root / ".git/teamlore/inbox", ignore_errors=True)


def _as_the_child(project: Project, command: str, request: dict[str, Any]) -> dict[str, Any]:
    if command == "_capture":
        return {"receipt": capture.capture(project, **request | {"is_yes": False})}
    return vars(brief.for_hook(project, Request(**request)))
