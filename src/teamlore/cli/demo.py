"""`demo`: the product's story, told by running the real commands in a scratch repository."""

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


@options.command("demo")
def demo_command() -> None:
    """See teamlore at work in a scratch repository."""
    with tempfile.TemporaryDirectory(prefix="teamlore-demo-", ignore_cleanup_errors=True) as folder:
        stage = Stage(Path(folder))
        _story(stage)
    closing = 'The scratch repository is gone. In your own, start with: teamlore add "TITLE" --body "TEXT"'
    output.result({"steps": stage.steps}, ["", closing])


def _story(stage: "Stage") -> None:
    stage.tell(
        "This repository has a record in lore/ and a memory that Serena wrote. There is nothing to set up."
    )
    stage.run("search", "why was the deploy rejected")

    stage.tell(
        "An agent learns something. It can only propose, and teamlore names what is already known."
    )
    stage.run(
        *(
            "propose",
            "Ledger writes take the lock first",
            "--type",
            "decision",
            "--severity",
            "critical",
        ),
        *("--cite", "src/ledger.py#Ledger.post"),
        *(
            "--body",
            "When the database is locked, retries deadlock. Ledger writes begin IMMEDIATE.",
        ),
    )

    stage.tell(
        "A person reviews it: 5 makes it replace the older decision, and 1 accepts. In a terminal each is one key."
    )
    stage.run("review", typed="5\n1\n")

    stage.tell("A search for the old wording now finds the replacement.")
    stage.run("search", "sleep and retry three times")

    stage.tell(
        "An agent need not ask. After `teamlore init`, a hook adds this to a prompt that it bears on."
    )
    stage.run("brief", "make the ledger writes faster")
    stage.run("brief", "rename this variable")

    stage.tell("Records are plain files, ready to commit with the code.")
    stage.run("status", "--short", "--untracked-files", program="git")

    stage.tell("The cited code is reformatted, and moves to another file. The record follows it.")
    stage.commit()
    moved = _SAMPLE["src/ledger.py"].replace('"', "'")
    (stage.root / "src/ledger.py").unlink()
    stage.write("src/books.py", moved)
    stage.run("why", "src/books.py")

    stage.tell("Then somebody changes what it does. The record says so, here and in CI.")
    stage.write("src/books.py", moved.replace("BEGIN IMMEDIATE", "BEGIN"))
    stage.run("check", "--since", "main")
    stage.run("show", "take-the-lock-first")

    stage.tell(
        "The store is kept up the same way: teamlore finds what has aged, and a person decides."
    )
    stage.write(
        "lore/todo/2026-02-01-drop-the-csv-export.md",
        "# Drop the CSV export\n\nDone in the March release.\n",
    )
    stage.run("tidy")
    stage.run("report", "ledger writes")

    stage.tell(
        "Meeting notes and mail can be held against the memory, to see where it is wrong or has a gap."
    )
    stage.run(
        "read",
        "--name",
        "standup",
        typed="We agreed that we no longer tag from main. The steps are in OPS-41.\n",
    )

    stage.tell("Secrets never get in.")
    # Put together here, so that scanners do not take the demo for a leak.
    url = "postgres://app:{}@db.invalid/ledger".format("k7" * 6)
    stage.run("propose", "Staging database", "--body", f"Connect with {url}", status=1)


class Stage:
    def __init__(self, folder: Path) -> None:
        self.root = folder / "shop"
        self.steps: list[dict[str, str]] = []
        kept = {name: value for name, value in os.environ.items() if name.upper() in _PASSED_ON}
        self.environment = kept | {"HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        for path, text in _SAMPLE.items():
            self.write(path, text)
        for command in (
            "init --quiet --initial-branch=main",
            "config user.name dev",
            "config user.email dev@example.com",
        ):
            self.output(["git", *command.split()], "", 0)
        self.commit()

    def commit(self) -> None:
        self.output(["git", "add", "."], "", 0)
        self.output(["git", "commit", "--quiet", "--message", "Record what we learned"], "", 0)

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def tell(self, text: str) -> None:
        if output.is_text():
            output.say([*[""] * bool(self.steps), styled(f"# {text}", "strong")])

    def run(
        self, *arguments: str, program: str = "teamlore", typed: str = "", status: int = 0
    ) -> None:
        start = [sys.executable, "-m", "teamlore"] if program == "teamlore" else [program]
        shown, printed = (
            shlex.join([program, *arguments]),
            self.output([*start, *arguments], typed, status),
        )
        self.steps.append({"command": shown, "output": printed})
        if output.is_text():
            output.say(
                [joined(styled("$ ", "faint"), styled(shown, "name")), *printed.splitlines()]
            )

    def output(self, command: list[str], typed: str, status: int) -> str:
        try:
            done = subprocess.run(
                command,
                cwd=self.root,
                env=self.environment,
                input=typed,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
            )
        except FileNotFoundError:
            raise TeamloreError(
                "no-git",
                Message("The demo needs git."),
                Message("Install it, then run the demo again."),
            ) from None
        if done.returncode != status:
            raise TeamloreError(
                "demo-failed",
                Message(
                    "{command} ended with {returncode}: {stdout}",
                    command=shlex.join(command),
                    returncode=done.returncode,
                    stdout=done.stdout,
                ),
            )
        return done.stdout
