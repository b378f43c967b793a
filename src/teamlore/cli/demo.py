"""The command `demo`, which tells the story with real commands in a scratch repository."""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from teamlore.cli import options, output
from teamlore.cli.styles import joined, styled
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message

_PASSED_ON = ("PATH", "PYTHONPATH", "SYSTEMROOT", "TMPDIR", "TEMP", "LD_LIBRARY_PATH")
_SAMPLE = {
    "src/ledger.py": """\
class Ledger:
    def post(self, db, entry):
        db.execute("BEGIN IMMEDIATE")
        db.execute("INSERT INTO entries VALUES (?, ?)", entry)
        db.commit()
""",
    "src/charge.py": """\
def charge(gateway, order):
    return gateway.post(order.total, retries=3)
""",
    ".serena/memories/release_steps.md": """\
# Release steps

Tag from main only. The deploy job rejects a tag whose changelog entry is missing.
""",
    "lore/decision/2026-03-02-retry-ledger-writes-when-busy.md": """\
---
type: decision
title: Retry ledger writes when busy
tags: [sqlite]
---

When the database is locked, ledger writes sleep and retry three times.
""",
}
_FIX = (
    "Fix double charges on a retry\n\nA charge must carry the order's idempotency_key,"
    " because the gateway otherwise bills each retry again."
)


@options.command("demo")
def demo_command() -> None:
    """See teamlore at work in a scratch repository."""
    with tempfile.TemporaryDirectory(prefix="teamlore-demo-", ignore_cleanup_errors=True) as folder:
        demo = Demo(Path(folder))
        _show_the_first_day(demo)
        _show_review(demo)
        _show_citations(demo)
        _show_upkeep(demo)
    closing = "The scratch repository is gone. In your own, start with: teamlore init"
    output.result({"steps": demo.steps}, ["", closing])


def _show_the_first_day(demo: "Demo") -> None:
    fixed = _SAMPLE["src/charge.py"].replace("retries=3", "retries=3, idempotency_key=order.id")
    demo.write("src/charge.py", fixed)
    demo.commit(_FIX)

    demo.tell("`init` connects a coding agent, and ends with what the history already knows.")
    demo.run("teamlore init --host claude --yes", shown_from="Changed ")
    demo.commit("Set up teamlore")

    demo.tell("Those leads go to the inbox. A person accepts or rejects each with one key.")
    demo.run("teamlore learn --propose")
    demo.run("teamlore review", typed="a\n")

    demo.tell("From now on a hook tells the agent, with a prompt that the record bears on.")
    demo.run("teamlore brief 'drop the idempotency key from gateway charges'")
    demo.run("teamlore brief 'rename this variable'")


def _show_review(demo: "Demo") -> None:
    demo.tell("This repository also has a memory that Serena wrote. It is read where it is.")
    demo.run("teamlore search 'why was the deploy rejected'")

    demo.tell(
        "An agent learns something. It can only propose, and teamlore names what is already known."
    )
    demo.run(
        "teamlore propose 'Ledger writes take the lock first' --type decision --severity critical"
        " --cite src/ledger.py#Ledger.post"
        " --body 'When the database is locked, retries deadlock. Ledger writes begin IMMEDIATE.'"
    )

    demo.tell(
        "A person reviews it: 5 makes it replace the older decision, and 1 accepts."
        " In a terminal each is one key."
    )
    demo.run("teamlore review", typed="5\n1\n")

    demo.tell("A search for the old wording now finds the replacement.")
    demo.run("teamlore search 'sleep and retry three times'")

    demo.tell("Records are plain files, ready to commit with the code.")
    demo.run("git status --short --untracked-files")


def _show_citations(demo: "Demo") -> None:
    demo.tell("The cited code is reformatted, and moves to another file. The record follows it.")
    demo.commit()
    moved = _SAMPLE["src/ledger.py"].replace('"', "'")
    (demo.root / "src/ledger.py").unlink()
    demo.write("src/books.py", moved)
    demo.run("teamlore why src/books.py")

    demo.tell("Then somebody changes what it does. The record says so, here and in CI.")
    demo.write("src/books.py", moved.replace("BEGIN IMMEDIATE", "BEGIN"))
    demo.run("teamlore check --since main")
    demo.run("teamlore show take-the-lock-first")


def _show_upkeep(demo: "Demo") -> None:
    demo.tell(
        "The store is kept up the same way: teamlore finds what has aged, and a person decides."
    )
    demo.write(
        "lore/todo/2026-02-01-drop-the-csv-export.md",
        "# Drop the CSV export\n\nDone in the March release.\n",
    )
    demo.run("teamlore tidy")
    demo.run("teamlore report 'ledger writes'")

    demo.tell(
        "Meeting notes and mail can be held against the memory,"
        " to see where it is wrong or has a gap."
    )
    notes = "We agreed that we no longer tag from main. The steps are in OPS-41.\n"
    demo.run("teamlore read --name standup", typed=notes)

    demo.tell("Secrets never get in.")
    # It is put together here, so that scanners do not take the demo for a leak.
    url = "postgres://app:{}@db.invalid/ledger".format("k7" * 6)
    demo.run(f"teamlore propose 'Staging database' --body 'Connect with {url}'", status=1)


class Demo:
    """A scratch repository with a scratch home, and the commands that were shown in it."""

    def __init__(self, folder: Path) -> None:
        self.root = folder / "shop"
        self.steps: list[dict[str, str]] = []
        kept = {name: value for name, value in os.environ.items() if name.upper() in _PASSED_ON}
        self.environment = kept | {"HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        for path, text in _SAMPLE.items():
            self.write(path, text)
        self.execute("git init --quiet --initial-branch=main")
        self.execute("git config user.name dev")
        self.execute("git config user.email dev@example.com")
        self.commit()

    def commit(self, message: str = "Record what we learned") -> None:
        self.execute("git add .")
        self.execute(f"git commit --quiet --message {shlex.quote(message)}")

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def tell(self, text: str) -> None:
        if not output.is_text():
            return
        if self.steps:
            output.say([""])
        output.say([styled(f"# {text}", "strong")])

    def run(self, command: str, typed: str = "", status: int = 0, shown_from: str = "") -> None:
        """Run a command, and show it with its output, or with the end of that."""
        printed = self.execute(command, typed, status)
        start = printed.find(f"\n{shown_from}")
        if shown_from and start > 0:
            printed = "…" + printed[start:]
        quoted = shlex.join(shlex.split(command))
        self.steps.append({"command": quoted, "output": printed})
        if output.is_text():
            prompt = joined(styled("$ ", "faint"), styled(quoted, "name"))
            output.say([prompt, *printed.splitlines()])

    def execute(self, command: str, typed: str = "", status: int = 0) -> str:
        """Return all that a command prints. It must end with that status."""
        arguments = shlex.split(command)
        if arguments[0] == "teamlore":
            arguments = [sys.executable, "-m", *arguments]
        try:
            process = subprocess.run(
                arguments,
                cwd=self.root,
                env=self.environment,
                input=typed,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
        except FileNotFoundError:
            hint = Message("Install it, then run the demo again.")
            raise TeamloreError("no-git", Message("The demo needs git."), hint) from None
        if process.returncode != status:
            message = Message(
                "{command} ended with {status}: {printed}",
                command=command,
                status=process.returncode,
                printed=process.stdout,
            )
            raise TeamloreError("demo-failed", message)
        return process.stdout
