"""Each target gives one input to a parser, and to the code that first uses what it parsed.

Those for the files of a shelf are in `record_targets`.
"""

import contextlib
import dataclasses
import functools
import io
import json
import re
import shutil
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import record_targets
import seeds
from record_targets import MOST_ENTRIES, must_read_back

import teamlore
from teamlore.briefs import handoff
from teamlore.briefs.request import Request
from teamlore.hook import child, main
from teamlore.hosts import configs, contract, wiring
from teamlore.layouts import gap_lists, shelves
from teamlore.lookup import brief
from teamlore.model.errors import TeamloreError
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
_SENTENCE_OR_LINE_END = re.compile(rb"\S[.!?\n]\s|\n\S")
# A file's name and its bytes.
Seed = tuple[str, bytes]


class Target(NamedTuple):
    """`run` takes a seed's file name and the damaged bytes. `real` is a glob for more seeds."""

    name: str
    run: Callable[[str, bytes], object]
    seeds: list[Seed]
    real: str = ""


def every(root: Path) -> Iterator[Target]:
    """Yield all the targets. `root` is a scratch repository, and the working directory."""
    _write(root / "lore/decision/uploads.md", seeds.RECORD.encode())
    _write(root / "src/upload.py", b"def send():\n    pass\n")

    def in_project(run: Callable[..., object], *arguments: str) -> Callable[[str, bytes], object]:
        return functools.partial(run, root, *arguments)

    notes = _seeds("a.md", seeds.RECORD, seeds.BODY)
    yield Target("record", record_targets.read_record, notes, real="**/*.md")
    yield Target("splice", record_targets.splice_keys, notes, real="**/*.md")
    for layout in shelves.LAYOUTS:
        run = functools.partial(record_targets.read_and_edit, layout)
        files = [(name, text.encode()) for name, text in seeds.STORES[layout].items()]
        store_name = _REAL_NAMES.get(layout, layout)
        markdown_and_json = f"**/{store_name}*/**/*.[mj][ds]*"
        yield Target(f"layout {layout}", run, files, markdown_and_json)
    for host, text in seeds.TRANSCRIPTS.items():
        run_transcript = in_project(_read_transcript, host)
        real = f"**/{host}*/**/[tds]*[ts1].jsonl"
        yield Target(f"transcript {host}", run_transcript, _seeds("a.jsonl", text), real)
    for ending, data in seeds.SOURCES.items():
        sources = [(f"a.{ending}", data)]
        yield Target(f"source {ending}", in_project(_read_source), sources, real=f"**/*.{ending}")
    yield Target("conflict", record_targets.unite_conflict, _seeds("a.md", *seeds.CONFLICTS))
    yield Target("queue", in_project(_triage_queue), _seeds("a.md", seeds.QUEUE))
    yield Target("settings", in_project(_edit_settings), _seeds("a.toml", *seeds.SETTINGS))
    host_settings = _seeds("a", *seeds.HOST_SETTINGS)
    yield Target("host-settings", _edit_host_settings, host_settings, real="**/config/*")
    snapshots = _seeds("memories/context/a.json", seeds.SNAPSHOT)
    snapshots += _seeds("marshal.json", seeds.RETENTION)
    yield Target("snapshot", in_project(_use_snapshots), snapshots)
    for host in contract.HOSTS:
        for event in contract.EVENTS:
            inputs = _seeds("a.json", *seeds.hook_inputs(host, event))
            yield Target(f"hook {host} {event}", in_project(_answer_hook, host, event), inputs)


def _seeds(name: str, *texts: str) -> list[Seed]:
    return [(name, text.encode()) for text in texts]


def _write(file: Path, data: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)


def _triage_queue(root: Path, name: str, data: bytes) -> None:
    project = Project(str(root))
    for gap_list in (gap_lists.GAPS, gap_lists.WATCHLIST):
        _write(Path(gap_lists.location(project, gap_list)), data)
    try:
        watchlist.every(project)
        keys = list(gap_queue.current(project))
        gaps.skip(project, keys[:2])
    finally:
        shutil.rmtree(Path(project.state, "gaps"))


def _read_transcript(root: Path, host: str, name: str, data: bytes) -> None:
    file = root / "transcripts/a.jsonl"
    _write(file, data)
    # The reader is called directly first, so that no handler for odd lines can hide a fault.
    reader = reader_for(host)({})
    for line in transcript.Transcript(str(file), host).lines():
        with contextlib.suppress(Unknown):
            reader.recognises(line)
            reader.usage(line)
            list(reader.acts(line))
    project = Project(str(root))
    for session in transcript.in_file(str(file)):
        json.dumps(story.told(project, session), ensure_ascii=False).encode()
    shutil.rmtree(Path(project.state, "usage"), ignore_errors=True)
    costs = budget.budget(project, str(file.parent))
    json.dumps(dataclasses.asdict(costs), allow_nan=False)


def _read_source(root: Path, name: str, data: bytes) -> None:
    project = Project(str(root))
    try:
        # Comparing thousands of sentences takes seconds with nothing wrong.
        if len(_SENTENCE_OR_LINE_END.findall(data)) > MOST_ENTRIES:
            formats.parsed(name, data)
        else:
            read.read(project, name, data, path=name)
    except TeamloreError as error:
        # A library's error becomes a refusal by design. One of ours must not hide among those.
        cause = error.__context__
        if cause and _is_our_fault(cause):
            raise cause from None
    finally:
        shutil.rmtree(Path(project.state, "gaps"), ignore_errors=True)


def _is_our_fault(error: BaseException) -> bool:
    """Say whether teamlore's own code raised this, and not as a way of refusing its input."""
    if type(error) is ValueError or isinstance(error, TeamloreError):
        return False
    innermost_frame = traceback.extract_tb(error.__traceback__)[-1]
    return innermost_frame.filename.startswith(PACKAGE)


def _edit_settings(root: Path, name: str, data: bytes) -> None:
    file = root / ".teamlore.toml"
    _write(file, data)
    try:
        shelves.shelves(Project(str(root)))
        settings_text.with_key(decode(data), "mute.orphan", True, file.name)
    finally:
        file.unlink()


def _edit_host_settings(name: str, data: bytes) -> None:
    """Add teamlore's entries to a host's JSON or TOML, and take them out again."""
    text = decode(data)
    is_json = text.lstrip().startswith("{")
    if not is_json:
        table = '[mcp_servers.teamlore]\ncommand = "teamlore"'
        blocks = [wiring.Block(name, ("mcp_servers", "teamlore"), table)]
        configs.without_blocks(configs.with_blocks(text, blocks), blocks)
        return
    hook = {"hooks": [{"command": "teamlore-hook claude stop"}]}
    entries = [
        wiring.Entry(name, ("hooks", "Stop"), hook, in_list=True),
        wiring.Entry(name, ("mcpServers", "teamlore"), {"a": 1}),
    ]
    added = configs.with_entries(text, entries)
    with must_read_back():
        configs.without_entries(added, entries)


def _use_snapshots(root: Path, name: str, data: bytes) -> None:
    _write(root / ".plan/memories/context/a.json", seeds.SNAPSHOT.encode())
    file = root / ".plan" / name
    _write(file, data)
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


def _answer_hook(root: Path, host: str, event: str, name: str, data: bytes) -> None:
    """Run the hook without the handler that hides errors from the host, all in this process."""
    shutil.rmtree(root / ".git/teamlore/contexts", ignore_errors=True)
    with (
        mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data))),
        # A damaged `cwd` may name any folder of this computer.
        mock.patch.object(main, "Project", lambda directory: Project(str(root))),
        mock.patch.object(child, "start", lambda project, command: None),
        mock.patch.object(child, "run", _do_the_childs_work),
    ):
        json.dumps(main._answer(host, event, ["."]))
    shutil.rmtree(root / ".git/teamlore/inbox", ignore_errors=True)


def _do_the_childs_work(project: Project, command: str, request: dict[str, Any]) -> dict[str, Any]:
    if command == "_capture":
        without_a_yes = request | {"is_yes": False}
        return {"receipt": capture.capture(project, **without_a_yes)}
    return vars(brief.for_hook(project, Request(**request)))
