"""Builds two years of a ten-person team's use: its repository, and one member's local state."""

import json
import os
import random
import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from teamlore.layouts import gap_lists
from teamlore.model import dates
from teamlore.model.proposal import Change, FileChange, Proposal
from teamlore.sessions import ledger, ledger_file, snapshot_content
from teamlore.store import entries
from teamlore.system.project import Project

DAYS = 730
PEOPLE = 10
MODULES = 200
# These are for each working day. Those after the first two are of one person.
COMMITS = 20
RECORDS = 2
CONVERSATIONS = 8
CHANGES = 2
# These are for each conversation.
EVENTS = 70
RESPONSES = 40
MARKS = 15
LARGE_SNAPSHOTS = 31
MODEL = "claude-sonnet-4-5"

NOUNS = str.split(
    "invoice export ledger tenant webhook cursor quota session bucket manifest refund schema"
    " replica token upload shard cache mailer billing report audit locale gateway coupon"
    " payout catalog search index worker queue"
)
VERBS = str.split("retries drops delays locks rewrites batches signs expires validates skips")

dice = random.Random(0)


def working_days() -> list[datetime]:
    """Return a morning for each working day, up to yesterday."""
    today = datetime.now(UTC).replace(hour=8, minute=0, second=0, microsecond=0)
    days = [today - timedelta(days=ago) for ago in range(DAYS, 0, -1)]
    return [day for day in days if day.weekday() < 5]


def sentence() -> str:
    first, second, third, fourth = dice.sample(NOUNS, 4)
    return f"The {first} {second} {dice.choice(VERBS)} each {third} {fourth}"


def module_path(number: int) -> str:
    return f"src/{NOUNS[number % len(NOUNS)]}/part_{number}.py"


def module_text(number: int, version: int) -> str:
    steady = [f"def step_{step}(rows):\n    return rows[:{step}]\n" for step in range(20)]
    return "\n\n".join([*steady, f"def limit_{number}():\n    return {version}\n"])


def record_text(day: datetime, person: str) -> str:
    lines = ["---", "type: fact", f"title: {sentence()}"]
    lines.append(f'generated: {{by: "human:{person}", at: {dates.stamp(day)}}}')
    if dice.random() < 0.3:
        lines.append(f"paths: [{module_path(dice.randrange(MODULES))}]")
    lines += ["---", "", f"{sentence()}. {sentence()}. {sentence()}.", ""]
    return "\n".join(lines)


def repository(root: Path) -> None:
    """Give an empty repository its commits, and check out the last."""
    stream = "".join(_commits())
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input=stream.encode(), check=True)
    subprocess.run(["git", "checkout", "--quiet", "main"], cwd=root, check=True)


def _commits() -> Iterator[str]:
    files = {module_path(number): module_text(number, 0) for number in range(MODULES)}
    for day in working_days():
        for count in range(COMMITS):
            at = day + timedelta(minutes=20 * count)
            person = f"dev{dice.randrange(PEOPLE)}"
            module = dice.randrange(MODULES)
            files[module_path(module)] = module_text(module, dice.randrange(10_000))
            if count < RECORDS:
                files[f"lore/fact/{day.date()}-note-{count}.md"] = record_text(at, person)
            message = f"{dice.choice(['Fix', 'Tune', 'Extend'])} part {module}\n\n{sentence()}.\n"
            yield "commit refs/heads/main\n"
            yield f"committer {person} <{person}@example.com> {int(at.timestamp())} +0000\n"
            yield f"data {len(message)}\n{message}"
            for path, text in files.items():
                yield f"M 100644 inline {path}\ndata {len(text)}\n{text}"
            files = {}


def local_state(root: Path) -> None:
    """Write the local state as it is if nothing was ever pruned."""
    project = Project(str(root))
    state = Path(project.make_state())
    records = sorted(root.glob("lore/fact/*.md"))
    ids = [f"fact/{record.stem}" for record in records]
    days = working_days()
    starts = [day + timedelta(hours=hour) for day in days for hour in range(CONVERSATIONS)]
    _events(state, starts, ids)
    _episodes(state, starts)
    _ledger(project, starts)
    _contexts(state, starts)
    _journal(state, root, days, records)
    _rejections(state, days)
    _gaps(state, days)
    _snapshots(state, days)


def _write(file: Path, data: bytes, at: datetime) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    os.utime(file, (at.timestamp(), at.timestamp()))


def _events(state: Path, starts: list[datetime], ids: list[str]) -> None:
    (state / "events").mkdir(exist_ok=True)
    for start in starts:
        with open(state / "events" / f"{start:%Y-%m}.jsonl", "a") as file:
            for count in range(EVENTS):
                at = dates.stamp(start + timedelta(seconds=30 * count))
                common = {"format": 1, "at": at, "checkout": "main", "host": "claude"}
                file.write(json.dumps(common | _event(f"{start:%F-%H}", ids)) + "\n")


def _event(session: str, ids: list[str]) -> dict[str, object]:
    chance = dice.random()
    if chance < 0.002:
        return {"kind": "error", "hook": "prompt", "message": "It gave up after 5 seconds."}
    if chance < 0.005:
        return {"kind": "miss", "message": sentence()}
    if chance < 0.015:
        hook = dice.choice(["edit", "command"])
        return {"kind": "catch", "hook": hook, "session": session, "records": dice.sample(ids, 1)}
    if chance < 0.03:
        return {"kind": "fence", "session": session, "commits": ["0" * 40], "tokens": 80}
    return {
        "kind": "delivery",
        "hook": dice.choice(["start", "prompt", "files", "error"]),
        "session": session,
        "records": dice.sample(ids, dice.randint(1, 3)),
        "tokens": dice.randint(60, 600),
    }


def _episodes(state: Path, starts: list[datetime]) -> None:
    for number, start in enumerate(starts):
        at = dates.stamp(start)
        name = f"episode-{start.date()}-claude-{number:08x}"
        events = [
            {"id": f"e{step:03}", "timestamp": at, "type": "tool_call", "content": sentence()}
            for step in range(1, 21)
        ]
        recoveries = []
        if dice.random() < 0.25:
            error = f"RuntimeError: {sentence()}"
            fix = f"Edited {module_path(number % MODULES)}"
            recoveries.append({"error": error, "command": "pytest", "fix": fix, "at": at})
        episode = {
            "id": name,
            "timestamp": at,
            "outcome": "success",
            "task": sentence(),
            "events": events,
            "recoveries": recoveries,
            "host": "claude",
        }
        _write(state / "episodes" / f"{name}.json", json.dumps(episode, indent=2).encode(), start)
        _write(state / "episodes/noted" / name, b"", start)


def _ledger(project: Project, starts: list[datetime]) -> None:
    with ledger_file.opened(project) as db:
        db.execute("BEGIN")
        for start in starts:
            session = ledger.session_number(db, "claude", f"{start:%F-%H}")
            ledger.name_task(db, session, sentence())
            responses = [_response(session, start, count) for count in range(RESPONSES)]
            ledger.put_responses(db, responses)
            spend = ledger.Spend(input=50 * RESPONSES, output=300 * RESPONSES, cost=1.5)
            spend = spend._replace(cache_read=sum(one.cache_read for one in responses))
            end = responses[-1].at
            total = ledger.RunningTotal(dates.stamp(start), 1, end, {MODEL: spend}, True)
            ledger.put_checkpoint(db, ledger.Checkpoint(total, end, "", session))
        db.execute("COMMIT")


def _response(session: int, start: datetime, count: int) -> ledger.Response:
    return ledger.Response(
        key=f"claude 'msg_{session:012}{count:012} req_{session:012}{count:012}'",
        at=dates.stamp(start + timedelta(seconds=30 * count)),
        model=MODEL,
        input=50,
        output=300,
        cache_read=20_000 + 2_000 * count,
        cache_write=0,
        cache_write_1h=0,
        reasoning=0,
        cost=None,
        message=f"'msg_{session:012}{count:012}'",
        is_side_chain=False,
        session=session,
        is_copied=False,
    )


def _contexts(state: Path, starts: list[datetime]) -> None:
    """Write the marks of the last weeks' conversations. Older ones were always deleted."""
    for number, start in enumerate(starts[-30 * CONVERSATIONS :]):
        folder = state / "contexts" / f"{number:016x}"
        for count in range(MARKS):
            _write(folder / f"{count:016x}", b"", start)
        os.utime(folder, (start.timestamp(), start.timestamp()))


def _journal(state: Path, root: Path, days: list[datetime], records: list[Path]) -> None:
    moments = [day + timedelta(hours=count) for day in days for count in range(CHANGES)]
    for number, (at, record) in enumerate(zip(moments, records, strict=False), 1):
        path = record.relative_to(root).as_posix()
        change = Change(
            id=f"{number:08x}",
            kind="add",
            title=sentence(),
            by="human:dev0",
            at=dates.stamp(at),
            checkout="main",
            branch="main",
            proposal=None,
            undoes=None,
            changes=(FileChange(path, None, record.read_bytes()),),
        )
        _write(state / "journal" / f"{number:08}-{change.id}.json", entries.dump(change), at)


def _rejections(state: Path, days: list[datetime]) -> None:
    for number, day in enumerate(days):
        record_id = f"fact/{day.date()}-turned-down"
        path = f"lore/{record_id}.md"
        proposal = Proposal(
            id=f"{number:08x}",
            key=f"{number:016x}",
            kind="add",
            title=sentence(),
            reason="A new fact.",
            by="claude",
            at=dates.stamp(day),
            checkout="main",
            branch="main",
            commit=None,
            records=(record_id,),
            approves=(record_id,),
            changes=(FileChange(path, None, record_text(day, "dev0").encode()),),
            file=path,
        )
        _write(state / "rejected" / f"{proposal.key}.json", entries.dump(proposal), day)


def _gaps(state: Path, days: list[datetime]) -> None:
    """Write two gaps a day. All but those of the last week are closed."""
    lines = []
    for number in range(2 * len(days)):
        gap = {"format": 1, "key": f"{number:08x}", "kind": "decision", "text": sentence()}
        gap |= {"status": "pending", "sources": [f"minutes/{days[number // 2].date()}.md"]}
        if number < 2 * len(days) - 10:
            gap |= {"status": "muted", "closed_by": "mute"}
        lines.append(f"- [{gap['status']}] {gap['text']} <!-- teamlore: {json.dumps(gap)} -->\n")
    _write(state / f"gaps/{gap_lists.GAPS}.md", "".join(lines).encode(), days[-1])


def _snapshots(state: Path, days: list[datetime]) -> None:
    content = [{"step": number, "note": sentence()} for number in range(60_000)]
    data = snapshot_content.file_bytes("[]", "context", "work", None, "main")
    envelope = json.loads(data) | {"content": content}
    data = json.dumps(envelope, indent=2).encode()
    for number in range(LARGE_SNAPSHOTS):
        _write(state / f"snapshots/context/{days[-1].date()}-work-{number}.json", data, days[-1])
