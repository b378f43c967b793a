"""Replays real commits as an agent's edits through the real hook, and shows the fence's notes.

Each commit is a conversation on a checkout of its parent, with one `Write` for each file, one
`git mv` for each that it renames and one `rm` for each that it deletes. It ends with a run of the
tests, which is only announced to the hook. Then real fixes are undone,
to show that the fence is not silent.

    python bench/fence.py REPOSITORY [--commits 300] [--fixes 30] [--notes FILE]
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import harness
from harness import Bench

from teamlore.history import bearing, commits, reasons
from teamlore.hosts.edits import removes_lines
from teamlore.system.project import Project

HOOK = str(Path(sys.executable).with_name("teamlore-hook"))
MOST_FILES = 20
# A fix is undone on the checkout of this many commits later, so that git has a history to walk.
LATER_COMMITS = 20
SHOWN_LINES = 14
TIMED_EVERY = 5


class Agent:
    """Makes edits in a scratch checkout, and calls the hook around each as Claude Code does."""

    def __init__(self, bench: Bench, root: Path) -> None:
        self.bench = bench
        self.root = root
        self.units: dict[str, list[float]] = defaultdict(list)
        self.edits = 0
        self.late_notes = 0

    def git(self, *arguments: str) -> str:
        done = subprocess.run(
            ["git", *arguments], cwd=self.root, env=self.bench.environment, capture_output=True
        )
        return done.stdout.decode(errors="replace")

    def check_out(self, commit: str) -> None:
        self.git("checkout", "--quiet", "--force", "--detach", commit)
        self.git("clean", "--quiet", "-fdx")

    def edit(self, session: str, path: str, content: str | None) -> list[str]:
        """Write or delete a file, and return the notes that this brings."""
        file = self.root / path
        call = {"tool_name": "Write", "tool_input": {"file_path": str(file), "content": content}}
        if content is None:
            call = {"tool_name": "Bash", "tool_input": {"command": f"rm {shlex.quote(path)}"}}
        old = file.read_text(errors="replace") if file.is_file() else ""
        self.edits += 1
        without = self.time_without_the_fence(session, call) if self.edits % TIMED_EVERY == 0 else 0

        seconds, notes = self.hook(session, "before-tool", call)
        self.wait_for_the_background()
        if content is None:
            file.unlink(missing_ok=True)
        else:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(content)
        _, late = self.hook(session, "after-tool", call)
        self.late_notes += len(late)
        if without:
            kind = "removes lines" if removes_lines(old, content or "") else "removes no line"
            unit = self.bench.timed(self.root, sys.executable, "-c", "import json, sqlite3")
            self.units[kind].append((seconds - without) / unit.seconds)
        return notes + late

    def move(self, session: str, old: str, new: str) -> list[str]:
        """Rename a file, and return the notes that this brings."""
        command = shlex.join(["git", "mv", old, new])
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        _, notes = self.hook(session, "before-tool", call)
        self.git("mv", old, new)
        return notes + self.hook(session, "after-tool", call)[1]

    def finish(self, session: str) -> list[str]:
        """Return the notes that have waited for the edits to end."""
        self.wait_for_the_background()
        call = {"tool_name": "Bash", "tool_input": {"command": "make test"}}
        _, late = self.hook(session, "after-tool", call)
        self.late_notes += len(late)
        return late

    def play(self, session: str, old: str, new: str) -> list[str]:
        """Turn the checkout of one tree into another, and return all the notes."""
        notes = []
        renames = self.git("diff-tree", "-r", "-z", "-M", "--diff-filter=R", old, new).split("\0")
        pairs = list(zip(renames[1::3], renames[2::3], strict=True))
        for source, target in pairs[:MOST_FILES]:
            notes += self.move(session, source, target)
        # The rest are moved unseen, or they would count as deleted.
        for source, target in pairs[MOST_FILES:]:
            (self.root / target).parent.mkdir(parents=True, exist_ok=True)
            self.git("mv", source, target)
        for path, content in self.changes(self.git("write-tree").strip(), new).items():
            notes += self.edit(session, path, content)
        return notes + self.finish(session)

    def time_without_the_fence(self, session: str, call: dict) -> float:
        """Time the same hook with the setting that switches the fence off."""
        return self.hook(session, "before-tool", call, TEAMLORE_DELIVER="approved")[0]

    def hook(
        self, session: str, event: str, call: dict, **variables: str
    ) -> tuple[float, list[str]]:
        payload = json.dumps({"session_id": session, "cwd": str(self.root), **call}).encode()
        started = time.perf_counter()
        done = subprocess.run(
            [HOOK, "claude", event],
            cwd=self.root,
            env=self.bench.environment | variables,
            input=payload,
            capture_output=True,
            check=True,
        )
        seconds = time.perf_counter() - started
        answer = json.loads(done.stdout or "{}").get("hookSpecificOutput", {})
        lines = answer.get("additionalContext", "").split("\n")
        return seconds, [line for line in lines if "` is from commit " in line]

    def wait_for_the_background(self) -> None:
        """Wait as a model would think, until no process works in the checkout. It needs /proc."""
        while any(self.works_here(process) for process in Path("/proc").glob("[0-9]*")):
            time.sleep(0.02)

    def works_here(self, process: Path) -> bool:
        try:
            return (process / "cwd").readlink() == self.root
        except OSError:
            return False

    def changes(self, old: str, new: str) -> dict[str, str | None]:
        """Return the new text of each plain file that differs, and deleted ones last, as None."""
        fields = self.git("diff-tree", "-r", "-z", old, new).split("\0")
        changed: dict[str, str | None] = {}
        for modes, path in list(zip(fields[::2], fields[1::2], strict=False))[:MOST_FILES]:
            if modes.endswith("D"):
                changed[path] = None
            elif modes.split()[1].startswith("100") and not (self.root / path).is_dir():
                text = self.git("show", f"{new}:{path}")
                if "\0" not in text:
                    changed[path] = text
        return dict(sorted(changed.items(), key=lambda item: item[1] is None))


def replay(agent: Agent, history: list[commits.Commit]) -> list[dict]:
    """Return each note, with the edit that brought it."""
    found = []
    for commit in history:
        agent.check_out(commit.parents[0])
        for note in agent.play(commit.id, commit.parents[0], commit.id):
            path = note.removeprefix("- ").partition(" `")[0].rpartition(":")[0]
            diff = agent.git("diff", commit.parents[0], commit.id, "--", path)
            found.append(
                {"commit": commit.id, "subject": commit.subject, "note": note, "edit": diff}
            )
            print(f"\n{commit.short_id} {commit.subject}\n{note}\n{around(note, diff)}")
    return found


def around(note: str, diff: str) -> str:
    """Return the part of a diff that has the line which a note quotes."""
    quoted = note.partition(" `")[2].partition("` is from")[0]
    lines = diff.split("\n")
    removed = (n for n, line in enumerate(lines) if line.startswith("-") and quoted in line)
    start = max(0, next(removed, 0) - 3)
    return "\n".join(f"    {line}" for line in lines[start : start + SHOWN_LINES])


def undo_fixes(agent: Agent, history: list[commits.Commit], wanted: int) -> tuple[int, int]:
    """Return how many undone fixes brought their own note, and how many were undone.

    A fix counts if its message gives a reason and it added a line outside tests and documents.
    It is undone some commits later if its patch still comes off, and else straight away.
    """
    told = undone = 0
    for number, commit in enumerate(history):
        if undone == wanted:
            break
        reason = reasons.reason_in(commit)
        if not reason or not reason.is_fix:
            continue
        if not bearing.sizes(Project(str(agent.root)), [commit])[commit.id]:
            continue
        patch = agent.bench.folder / "fix.patch"
        patch.write_text(agent.git("diff", commit.parents[0], commit.id))
        for start in (history[max(0, number - LATER_COMMITS)].id, commit.id):
            agent.check_out(start)
            agent.git("apply", "--reverse", "--index", str(patch))
            tree = agent.git("write-tree").strip()
            agent.check_out(start)
            if agent.changes(start, tree):
                break
        notes = agent.play(tree, start, tree)
        undone += 1
        if any(commit.short_id in note for note in notes):
            told += 1
        else:
            print(f"No note on undoing {commit.short_id} {commit.subject}")
    return told, undone


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path, help="a clone, which is only read")
    parser.add_argument("--commits", type=int, default=300, help="how many of the last to replay")
    parser.add_argument("--fixes", type=int, default=30, help="how many fixes to undo")
    parser.add_argument("--notes", type=Path, help="write each note and its edit as a JSON line")
    arguments = parser.parse_args()
    origin = Project(str(arguments.repository))
    history = [commit for commit in commits.log(origin, "--no-merges") if commit.parents]
    if not history:
        sys.exit(f"{arguments.repository} is not a checkout with a history.")
    replayed = history[: arguments.commits]

    with harness.scratch() as bench:
        root = bench.folder / "checkout"
        bench.borrow(Path(origin.common_dir or ""), root)
        agent = Agent(bench, root)
        notes = replay(agent, replayed)
        if arguments.notes:
            arguments.notes.write_text("".join(json.dumps(note) + "\n" for note in notes))
        late_notes = agent.late_notes
        print()
        told, undone = undo_fixes(agent, history, arguments.fixes)

    spoken = len({note["commit"] for note in notes})
    print(f"\nIt spoke on {spoken} of {len(replayed)} commits. The target is at most 1 in 10.")
    print(f"{len(notes)} notes, of which {late_notes} came with a later hook.")
    print(f"Undoing a fix with a reason brought its note {told} times in {undone}.")
    for kind, units in sorted(agent.units.items()):
        median = statistics.median(units)
        high = sorted(units)[len(units) * 9 // 10]
        print(f"Added to an edit that {kind}: {median:.1f} units, 9 in 10 within {high:.1f}")


if __name__ == "__main__":
    main()
