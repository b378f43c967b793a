"""Everyday commands and hooks after two years of use, beside the same records with no history."""

import argparse
import json
import os
import re
import resource
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import harness
import past

from teamlore.model import dates
from teamlore.store import retention
from teamlore.system.project import Project
from teamlore.upkeep import pruning

MOST_RATIO = 1.5
CITED_RECORDS = 5
CODE = past.module_path(0)
TITLE = "A zeppelin manifest upload may take 30 seconds"
RECORD = "zeppelin"
COMMANDS = (
    ("search", "invoice export retries"),
    ("search", "nothing knows of walruses"),
    ("list",),
    ("show", RECORD),
    ("why", CODE),
    ("brief", "how long may a zeppelin manifest upload take?"),
    ("check",),
    ("check", "--since", "HEAD"),
    ("status",),
    ("tidy", "--dry-run"),
    ("inbox",),
    ("gaps",),
    ("budget",),
    ("snapshot", "list"),
)
FAILURE = {"tool_name": "Bash", "tool_input": {"command": "pytest"}}
HOOKS = {
    "start hook": ("start", {}),
    "prompt hook": ("prompt", {"prompt": "how long may a zeppelin manifest upload take?"}),
    "hook before an edit": (
        "before-tool",
        {"tool_name": "Edit", "tool_input": {"file_path": CODE}},
    ),
    "hook after a command": ("after-tool", FAILURE | {"tool_response": "ok"}),
    "hook after an error": (
        "after-tool",
        FAILURE | {"hook_event_name": "PostToolUseFailure", "error": "KeyError: 'walrus'"},
    ),
    "stop hook": ("stop", {}),
}

Case = Callable[[Path], object]


def build(bench: harness.Bench, old: Path, new: Path) -> None:
    """Make two repositories with the same files, of which only `old` has a past."""
    old.mkdir()
    bench.output(old, "git", "init", "--quiet", "--initial-branch=main")
    past.repository(old)
    shutil.copytree(old, new, ignore=shutil.ignore_patterns(".git"))
    bench.output(new, "git", "init", "--quiet", "--initial-branch=main")
    bench.commit(new)
    past.local_state(old)
    for root in (old, new):
        bench.output(root, "git", "config", "user.email", "dev0@example.com")
        bench.teamlore(root, "add", TITLE, "--cite", f"{CODE}#step_1", "--yes")
        for number in range(1, CITED_RECORDS):
            cited = f"{past.module_path(number)}#step_2"
            title = f"Only two {past.NOUNS[number]} rows fit"
            bench.teamlore(root, "add", title, "--cite", cited, "--yes")
        bench.commit(root)
        bench.teamlore(root, "budget")


def prune(root: Path) -> None:
    """Prune as a clone does whose grace period is over."""
    project = Project(str(root))
    first = Path(project.make_state(retention.FOLDER), "first")
    first.touch()
    os.utime(first, (0, 0))
    pruning.prune(project)


def answers(bench: harness.Bench, root: Path) -> list[dict]:
    """Return what must not change by pruning."""
    record = bench.teamlore(root, "list")["records"][-1]["id"]
    commands = (("check",), ("status",), ("budget", "--report"), ("show", record))
    found = [bench.teamlore(root, *command, ok=(0, 1)) for command in commands]
    del found[1]["index"]
    return found


def cases(bench: harness.Bench) -> dict[str, Case]:
    def command(*arguments: str) -> Case:
        return lambda root: bench.output(root, "teamlore", *arguments, ok=(0, 1))

    def hook(event: str, payload: dict) -> Case:
        def run(root: Path) -> None:
            feed = json.dumps({"session_id": os.urandom(8).hex(), "cwd": str(root), **payload})
            bench.timed(root, "teamlore-hook", "claude", event, feed=feed)
            if event in ("start", "prompt") and "additionalContext" not in bench.last_output():
                sys.exit(f"The {event} hook said nothing, so its time would prove nothing.")

        return run

    def show(root: Path) -> None:
        (record,) = root.glob(f"lore/*/*{RECORD}*.md")
        bench.output(root, "teamlore", "show", str(record))

    def propose_and_reject(root: Path) -> None:
        receipt = bench.teamlore(root, "propose", f"Build {os.urandom(4).hex()} is pinned")
        bench.teamlore(root, "reject", receipt["proposal"])

    def add_and_undo(root: Path) -> None:
        bench.teamlore(root, "add", f"Run {os.urandom(4).hex()} is flaky", "--yes")
        bench.teamlore(root, "undo", "--yes")

    def after_a_response(*arguments: str) -> Case:
        def run(root: Path) -> None:
            add_a_response(bench, root)
            bench.teamlore(root, *arguments)

        return run

    every = {" ".join(arguments): command(*arguments) for arguments in COMMANDS}
    every[f"show {RECORD}"] = show
    every["propose, then reject"] = propose_and_reject
    every["add, then undo"] = add_and_undo
    every["budget, after a new response"] = after_a_response("budget")
    every["reflect"] = after_a_response("reflect")
    return every | {name: hook(*call) for name, call in HOOKS.items()}


def add_a_response(bench: harness.Bench, root: Path) -> None:
    """Add a request and its response to a transcript of this repository."""
    folder = bench.folder / ".claude/projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(root))
    folder.mkdir(parents=True, exist_ok=True)
    common = {"sessionId": "today", "cwd": str(root), "timestamp": dates.now()}
    response = {
        "id": os.urandom(8).hex(),
        "model": past.MODEL,
        "content": [],
        "usage": {"input_tokens": 100, "output_tokens": 10},
    }
    with open(folder / "today.jsonl", "a") as file:
        file.write(json.dumps(common | {"type": "user", "message": {"content": "Go on"}}) + "\n")
        file.write(json.dumps(common | {"type": "assistant", "message": response}) + "\n")


def processor_seconds(case: Case, root: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    case(root)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(every: dict[str, Case], old: Path, new: Path, rounds: int) -> list[str]:
    """Print each case's times, and return the names of those that age has slowed too much."""
    too_slow = []
    print(f"{'ms of processor time':52}{'new':>7}{'old':>7}{'ratio':>7}")
    for name, case in every.items():
        case(new)
        case(old)
        pairs = [
            (processor_seconds(case, new), processor_seconds(case, old)) for _ in range(rounds)
        ]
        fresh, aged = map(statistics.median, zip(*pairs, strict=True))
        print(f"{name:52}{fresh * 1000:7.0f}{aged * 1000:7.0f}{aged / fresh:7.2f}", flush=True)
        if aged > MOST_RATIO * fresh:
            too_slow.append(name)
    return too_slow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--keep", type=Path, help="a folder to build in, and to use again")
    parser.add_argument("--only", default="", help="a pattern for the cases to time")
    arguments = parser.parse_args()
    with harness.scratch(arguments.keep) as bench:
        old = bench.folder / "old"
        new = bench.folder / "new"
        if not old.exists():
            (bench.folder / "venv").symlink_to(sys.prefix)
            started = time.monotonic()
            build(bench, old, new)
            print(f"Built in {time.monotonic() - started:.0f} s.", flush=True)
            before = answers(bench, old)
            started = time.process_time()
            prune(old)
            print(f"Pruned in {time.process_time() - started:.0f} s of processor time.")
            if answers(bench, old) != before:
                sys.exit("Pruning has changed an answer.")
        wanted = {
            name: case for name, case in cases(bench).items() if re.search(arguments.only, name)
        }
        too_slow = compare(wanted, old, new, arguments.rounds)
    if too_slow:
        sys.exit(f"Over {MOST_RATIO} times as long: {'; '.join(too_slow)}")


if __name__ == "__main__":
    main()
