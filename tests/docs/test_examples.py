"""Runs the manual's examples, and compares what they print with what the pages show.

Each page gets a scratch repository, in which these run from top to bottom:

- In a `console` block, a line that starts with `$ ` is a command, and the lines below it are its
  output. A line of `...` stands for any number of lines. Dates, times and ids need not match.
- `<!-- setup: SCRIPT -->` runs a script that the reader need not see. It must succeed.
- `<!-- press: KEY -->` presses that key for the last command of the next block.
"""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]
# The examples need these besides the programs that every test has.
PROGRAMS = {name: shutil.which(name) for name in ("mkdir", "rm")}

PART = re.compile(
    r"<!-- setup:(?P<setup>.*?)-->"
    r"|(?:<!-- press: (?P<key>\w) -->\s*)?```console\n(?P<block>.*?)^```$",
    re.DOTALL | re.MULTILINE,
)
# A command goes on after a backslash, and through a here-document that ends in END.
COMMAND = re.compile(r"^\$ (.*<<'END'\n(?:.*\n)*?END|(?:.*\\\n)*.*)\n", re.MULTILINE)
VARYING = {
    "DATE": r"\d{4}-\d\d(-\d\d)?",
    "TIME": r"\d\d:\d\d(:\d\d)?",
    "DURATION": r"[\d.]+ ms\b",
    "ID": r"\b[0-9a-f]{6,}\b",
}
# The pages show this in place of the folder that holds the scratch repository.
SHOWN_FOLDER = "/home/dev"
END_OF_INPUT = "\x04"


@dataclass
class Step:
    """One command of a page. `shown` is None for set-up, whose output is not compared."""

    command: str
    shown: str | None = None
    key: str | None = None


def steps_of(text):
    steps = []
    for part in PART.finditer(text):
        if part["setup"]:
            steps.append(Step(part["setup"]))
            continue
        before, *pieces = COMMAND.split(part["block"])
        assert not before, f"A console block must start with a command: {before}"
        for command, shown in zip(pieces[::2], pieces[1::2], strict=True):
            steps.append(Step(command, shown))
        steps[-1].key = part["key"]
    return steps


def run(step, folder):
    """Run the step at a terminal, with output and errors in the order that a reader sees them."""
    keyboard, terminal = os.openpty()
    typed = f"{step.key}\n" if step.key else END_OF_INPUT
    os.write(keyboard, typed.encode())
    try:
        return subprocess.run(
            ["bash", "-ec", step.command],
            cwd=folder,
            stdin=terminal,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        )
    finally:
        os.close(keyboard)
        os.close(terminal)


def normalised(output):
    for name, pattern in VARYING.items():
        output = re.sub(pattern, name, output)
    return [line.rstrip() for line in output.rstrip().splitlines()]


def matches(shown, printed):
    pattern = ""
    for line in normalised(shown):
        if line.strip() == "...":
            pattern += r"(?:.*\n)*"
        else:
            pattern += re.escape(line) + r"\n"
    text = "".join(f"{line}\n" for line in normalised(printed))
    return re.fullmatch(pattern, text) is not None


def has_examples(page):
    return "```console" in page.read_text(encoding="utf-8")


@pytest.fixture
def programs(tmp_path, monkeypatch):
    folder = tmp_path / "programs"
    folder.mkdir()
    for name, location in PROGRAMS.items():
        (folder / name).symlink_to(location)
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{folder}")


@pytest.mark.linux("The examples run in a pseudo-terminal, with GNU's tools")
@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, repo, programs):
    for step in steps_of(page.read_text(encoding="utf-8")):
        done = run(step, repo.root)
        printed = done.stdout.replace(str(repo.root.parent), SHOWN_FOLDER)
        report = f"$ {step.command}\n{printed}"
        if step.shown is None:
            assert done.returncode == 0, report
        else:
            assert matches(step.shown, printed), f"{report}\nThe page shows:\n{step.shown}"


@pytest.mark.parametrize(
    ("shown", "printed", "expected"),
    [
        ("Added 0a1b2c3d on 2026-03-02\n", "Added 99ffee00 on 2027-01-31\n", True),
        ("one\n...\nfour\n", "one\ntwo\nthree\nfour\n", True),
        ("one\n...\nfour\n", "one\ntwo\n", False),
        ("1 record\n", "2 records\n", False),
        ("one\n", "one\ntwo\n", False),
        ("", "error: no\n", False),
    ],
)
def test_only_dates_ids_and_left_out_lines_may_differ(shown, printed, expected):
    assert matches(shown, printed) is expected
