"""Tries each published limit, at it and just past it, through the real commands and under caps on memory and time.

A row has the slowest of its commands, and the highest peak of memory. The status is 1 if any outcome is wrong.
"""

import argparse
import io
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import docx
import harness

MIB = 1 << 20
MEMORY_BYTES = 2048 * MIB
REFUSAL_SECONDS, USUAL_SECONDS, LONG_SECONDS = 20, 120, 1200
HOST_CHARACTERS = 10_000
# A child's peak counts from its parent's size, so a small process stands between this one and the command.
CAPPED = """
import resource, subprocess, sys, time
report, memory, seconds, *command = sys.argv[1:]
resource.setrlimit(resource.RLIMIT_AS, (int(memory), int(memory)))
started = time.perf_counter()
try:
    status = subprocess.run(command, timeout=int(seconds)).returncode
except subprocess.TimeoutExpired:
    status = 124
with open(report, "w") as file:
    print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024, file=file)
sys.exit(status)
"""
SOUND = "# Retry uploads\n\nWe retry uploads 3 times, since the bucket drops connections.\n"
CHANGED = "We retry uploads 5 times."


class Wrong(Exception):
    pass


def expect(is_right: object, otherwise: str) -> None:
    if not is_right:
        raise Wrong(otherwise)


class Trial:
    """A scratch repository with one sound record."""

    def __init__(self, bench: harness.Bench) -> None:
        self.bench, self.root = bench, Path(tempfile.mkdtemp(dir=bench.folder))
        self.samples: list[harness.Sample] = []
        self.notices = ""
        self.write("lore/sound.md", SOUND)
        bench.commit(self.root)

    def write(self, path: str, content: str | bytes) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content if isinstance(content, bytes) else content.encode())

    def run(self, *command: str, feed: str = "", seconds: int = USUAL_SECONDS) -> Any:
        report = self.bench.folder / "report"
        capped = [
            sys.executable,
            "-c",
            CAPPED,
            str(report),
            str(MEMORY_BYTES),
            str(seconds),
            *command,
        ]
        done = subprocess.run(
            capped,
            cwd=self.root,
            env=self.bench.environment,
            input=feed,
            capture_output=True,
            encoding="utf-8",
        )
        self.samples.append(harness.Sample(*map(float, report.read_text().split())))
        self.notices = done.stderr
        expect(done.returncode != 124, f"took over {seconds} seconds")
        is_clean = done.returncode in (0, 1) and "Traceback" not in done.stderr
        expect(is_clean, f"crashed: {done.stderr.strip().splitlines()[-1:] or done.returncode}")
        return json.loads(done.stdout or "{}")

    def works(self, *arguments: str, feed: str = "", seconds: int = USUAL_SECONDS) -> Any:
        answer = self.run("teamlore", "--json", *arguments, feed=feed, seconds=seconds)
        expect("error" not in answer, f"refused: {str(answer)[:200]}")
        return answer

    def refuses(self, limit: str, *arguments: str, feed: str = "") -> str:
        answer = self.run("teamlore", "--json", *arguments, feed=feed, seconds=REFUSAL_SECONDS)
        expect(
            "error" in answer and limit in str(answer),
            f"no refusal that names {limit}: {str(answer)[:200]}",
        )
        return f"refused, naming {limit}"

    def found(self, query: str, seconds: int = USUAL_SECONDS) -> list[str]:
        return [hit["id"] for hit in self.works("search", query, seconds=seconds)["hits"]]

    def context(self, event: str, **payload: str) -> str:
        feed = json.dumps({"session_id": str(len(self.samples)) + str(payload)[:20], **payload})
        answer = self.run("teamlore-hook", "claude", event, feed=feed, seconds=REFUSAL_SECONDS)
        return str(answer.get("hookSpecificOutput", {}).get("additionalContext", ""))


Case = tuple[str, Callable[[Trial], str]]


def filled(start: str, piece: str, size: int, end: str = "") -> str:
    """Exactly `size` characters, with spaces for what whole pieces leave over."""
    return (start + piece * ((size - len(start) - len(end)) // len(piece))).ljust(
        size - len(end)
    ) + end


def served(text: str) -> Callable[[Trial], str]:
    def case(trial: Trial) -> str:
        trial.write("lore/large.md", text)
        expect(trial.found("zebra") == ["large"], "the record is not found")
        trial.works("show", "large")
        errors = [
            finding for finding in trial.works("check")["findings"] if finding["level"] == "error"
        ]
        expect(not errors, f"check fails: {str(errors)[:200]}")
        return "searched, shown, checked"

    return case


def set_aside(text: str, limit: str, path: str = "lore/large.md") -> Callable[[Trial], str]:
    def case(trial: Trial) -> str:
        trial.write(path, text)
        findings = trial.works("check", seconds=REFUSAL_SECONDS)["findings"]
        expect(
            any(f["path"] == path and limit in f["message"] for f in findings),
            f"no finding names {limit}",
        )
        expect(trial.found("uploads") == ["sound"], "the other record is not served")
        return f"a finding, naming {limit}; the rest served"

    return case


def record() -> Iterator[Case]:
    shapes = {
        "prose": "The export job reads the ledger each night.\n\n",
        "one word": "a",
        "one line of words": "ab ",
        "spaces": " ",
        "blank lines": "\n",
        "backticks": "`",
        "brackets": "[",
        "links": "[[a]] ",
        "headings": "## a\n",
    }
    for name, piece in shapes.items():
        yield f"1 MiB of {name}", served(filled("# Zebra\n\nA ", piece, MIB, "z\n"))
    yield (
        "1 MiB of front matter",
        served(filled("---\ntitle: Zebra\ntags: [", "a, ", MIB, "z]\n---\n")),
    )
    yield "1 MiB and a byte", set_aside(filled("# Zebra\n\n", "a", MIB + 1), "1 MiB")
    body = "ab " * (MIB // 3)
    yield (
        "proposing over 1 MiB",
        lambda trial: trial.refuses("1 MiB", "propose", "Zebra", "--body", "-", feed=body),
    )


def nesting() -> Iterator[Case]:
    def nested(depth: int) -> str:
        return f"---\ntitle: Zebra\nmore: {'[' * (depth - 1)}a{']' * (depth - 1)}\n---\n"

    yield "20 deep", served(nested(20))
    yield "21 deep", set_aside(nested(21), "20 deep")
    yield "500,000 deep", set_aside(nested(500_000), "20 deep")
    bomb = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 30))
    yield "an alias bomb", set_aside(f"---\nk0: &k0 a\n{bomb}---\n", "aliases")


def records() -> Iterator[Case]:
    def stock(trial: Trial, count: int) -> None:
        for number in range(count - 1):
            trial.write(
                f"lore/part-{number % 200}/note-{number}.md",
                f"# Note {number}\n\nJob j{number} is nightly.\n",
            )

    def at(trial: Trial) -> str:
        stock(trial, 200_000)
        expect(
            trial.found("j199998", LONG_SECONDS)[:1] == ["part-198/note-199998"],
            "the last record is not found",
        )
        return "indexed and searched"

    def past(trial: Trial) -> str:
        stock(trial, 200_001)
        return trial.refuses("200,000", "search", "uploads")

    graph = "".join(f'{{"type":"entity","name":"n{number}"}}\n' for number in range(200_001))
    yield "200,000 files", at
    yield "200,001 files", past
    yield "200,001 in one memory.jsonl", set_aside(graph, "200,000", "memory.jsonl")


def prompt() -> Iterator[Case]:
    question = " why do we retry uploads when the bucket drops connections"

    def at(trial: Trial) -> str:
        text = filled("", "zebra ", 10_000, question)
        expect(trial.found(text) == ["sound"], "the search misses the last words")
        expect("[sound]" in trial.context("prompt", prompt=text), "the hook misses the last words")
        return "search and hook use the last words"

    def past(trial: Trial) -> str:
        text = filled("", "zebra ", 10_000) + question
        expect(
            not trial.found(text) and not trial.context("prompt", prompt=text),
            "words past the limit count",
        )
        return "the rest is ignored"

    def far_past(trial: Trial) -> str:
        trial.found("uploads")
        expect(
            "[sound]" in trial.context("prompt", prompt=filled(question, ". ", 20 * MIB)),
            "the hook is silent",
        )
        return "the hook uses the start"

    yield "10,000 characters", at
    yield "words after 10,000", past
    yield "20 MiB", far_past


def proposals() -> Iterator[Case]:
    def stock(trial: Trial, count: int) -> None:
        script = f"from teamlore.api import Memory\nfor n in range({count}): Memory().propose(f'Job j{{n}} is late')"
        trial.run("python", "-c", script, seconds=LONG_SECONDS)
        trial.samples.clear()

    def at_and_past(trial: Trial) -> str:
        stock(trial, 499)
        expect(
            trial.works("propose", "Zebras are striped")["state"] == "pending",
            "the 500th is not pending",
        )
        refusal = trial.refuses("500", "propose", "Llamas hum")
        expect(len(trial.works("inbox")["proposals"]) == 500, "the inbox does not hold 500")
        return f"the 500th waits; the 501st is {refusal}"

    def imported(trial: Trial) -> str:
        for number in range(501):
            trial.write(
                f".serena/memories/note-{number}.md",
                f"# Note {number}\n\nJob j{number} is nightly.\n",
            )
        trial.works("shelf", "copy", "serena", "lore")
        waiting = trial.works("inbox")["proposals"]
        expect(len(waiting) == 1, f"it makes {len(waiting)} proposals")
        trial.works("accept", waiting[0]["id"], "--yes")
        expect(len(list(trial.root.glob("lore/**/*.md"))) == 502, "not every record is written")
        return "one proposal, accepted"

    yield "500 and 501", at_and_past
    yield "an import of 501 records", imported


def word_file(paragraph: str, size: int) -> bytes:
    """Its text is padded with this XML until the whole unpacks to `size` bytes."""
    document, plain, packed = docx.Document(), io.BytesIO(), io.BytesIO()
    document.add_paragraph(CHANGED)
    document.save(plain)
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new:
        padding = filled(
            "", paragraph, size - sum(member.file_size for member in old.infolist())
        ).encode()
        for name in old.namelist():
            is_text = name == "word/document.xml"
            new.writestr(name, old.read(name).replace(b"<w:body>", b"<w:body>" + padding * is_text))
    return packed.getvalue()


def source() -> Iterator[Case]:
    def compared(name: str, content: str | bytes) -> Callable[[Trial], str]:
        def case(trial: Trial) -> str:
            trial.write(name, content)
            expect(trial.works("read", name)["drift"], "the conflict in its last line is missed")
            return "read to its last line"

        return case

    def refused(name: str, content: str | bytes, limit: str) -> Callable[[Trial], str]:
        def case(trial: Trial) -> str:
            trial.write(name, content)
            return trial.refuses(limit, "read", name)

        return case

    line, end = (
        "The export job reads the ledger each night, and Ana Ruiz looks at what it wrote.",
        f"\n\n{CHANGED}\n",
    )
    yield "20 MiB of text", compared("a.txt", filled("", f"{line}\n\n", 20 * MIB, end))
    yield "20 MiB on one line", compared("a.txt", filled("", "ab ", 20 * MIB, end))
    yield "20 MiB of Markdown", compared("a.md", filled("", f"- {line}\n", 20 * MIB, end))
    yield (
        "20 MiB of HTML",
        compared("a.html", filled("", f"<p>{line}</p>\n", 20 * MIB, f"<p>{CHANGED}</p>")),
    )
    yield "20 MiB and a byte", refused("a.txt", "a" * (20 * MIB + 1), "20 MiB")
    yield (
        "the same, piped",
        lambda trial: trial.refuses("20 MiB", "read", "-", feed="a" * (20 * MIB + 1)),
    )
    paragraph = f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>"
    yield "a .docx that unpacks to 20 MiB", compared("a.docx", word_file(paragraph, 20 * MIB))
    yield (
        "a .docx of 199 MiB of empty paragraphs",
        refused("a.docx", word_file("<w:p/>", 199 * MIB), "tags"),
    )
    words = f"<w:p><w:r><w:t>{line * 1000}</w:t></w:r></w:p>"
    yield "a .docx of 199 MiB of text", refused("a.docx", word_file(words, 199 * MIB), "20 MiB")
    yield (
        "a .docx that unpacks to over 200 MiB",
        refused("a.docx", word_file(" ", 200 * MIB + 1), "200 MiB"),
    )


def snapshot() -> Iterator[Case]:
    save = ("snapshot", "save", "--identifier", "work", "--content", "-")

    def kept(content: str) -> Callable[[Trial], str]:
        def case(trial: Trial) -> str:
            trial.works(*save, feed=content)
            loaded = trial.works("snapshot", "load", "--identifier", "work")
            expect(loaded["content"] == json.loads(content), "it does not load as it was saved")
            expect("snapshot load" in trial.context("start"), "the start hook does not offer it")
            return "saved, loaded, offered at the start"

        return case

    yield "10 MiB in one text", kept(filled('"', "a", 10 * MIB, '"'))
    yield (
        "10 MiB of notes",
        kept(filled("[", '"The export job reads the ledger each night.",', 10 * MIB, '""]')),
    )
    yield (
        "10 MiB and a byte",
        lambda trial: trial.refuses("10 MiB", *save, feed=filled('"', "a", 10 * MIB + 1, '"')),
    )
    deep = filled("[" * 400, "0,", 10 * MIB, "0" + "]" * 400)
    yield "10 MiB nested 400 deep", lambda trial: trial.refuses("10 MiB", *save, feed=deep)


def transcript() -> Iterator[Case]:
    def line(name: str, size: int, piece: str = "a") -> str:
        message = {"id": name, "model": "m", "usage": {"output_tokens": 1}, "content": "@"}
        whole = {
            "type": "assistant",
            "sessionId": "s",
            "timestamp": "2026-03-02T10:00:00Z",
            "message": message,
        }
        start, end = json.dumps(whole).split("@")
        return filled(start, piece, size, end) + "\n"

    def counted(lines: list[tuple[int, int]], skipped: int) -> Callable[[Trial], str]:
        def case(trial: Trial) -> str:
            sizes = [300, *(size for size, count in lines for _ in range(count)), 300]
            (trial.root / "logs").mkdir()
            with open(trial.root / "logs/s.jsonl", "w") as file:
                file.writelines(line(str(number), size) for number, size in enumerate(sizes))
            totals = trial.works("budget", "--transcripts", "logs")["totals"]
            expect(
                totals["output"] == len(sizes) - skipped,
                f"it counts {totals['output']} of {len(sizes)} lines",
            )
            expect(("50 MiB" in trial.notices) == bool(skipped), f"it warns: {trial.notices!r}")
            trial.works("reflect", "logs/s.jsonl")
            return (
                "skipped with a warning; the rest counted"
                if skipped
                else "counted, and reflected on"
            )

        return case

    yield "a line of 50 MiB", counted([(50 * MIB, 1)], 0)
    yield "a line of 50 MiB and a byte", counted([(50 * MIB + 1, 1)], 1)
    yield "500 MiB in 5,000 lines", counted([(MIB // 10, 5000)], 0)


def brief() -> Iterator[Case]:
    question = "why do we retry uploads when the bucket drops connections"

    def within(settings: str, start: int, later: int) -> Callable[[Trial], str]:
        def case(trial: Trial) -> str:
            trial.write(".teamlore.toml", settings)
            for number in range(300):
                subject = (
                    "Retry uploads when the bucket drops connections"
                    if number < 12
                    else "Run the export nightly"
                )
                title = f"{subject}, for job j{number} " + "and its many followers " * 9
                trial.write(
                    f"lore/{number}.md",
                    f"---\ntitle: {title}\nseverity: critical\n---\n\n{title * 9}",
                )
            sizes = [trial.works("brief", *asked)["tokens"] for asked in ((), (question,))]
            expect(
                0 < sizes[0] <= start and 0 < sizes[1] <= later, f"the briefs have {sizes} tokens"
            )
            pushed = [len(trial.context("start")), len(trial.context("prompt", prompt=question))]
            expect(
                all(pushed) and sum(pushed) < HOST_CHARACTERS, f"the hooks push {pushed} characters"
            )
            return f"{sizes[0]:,} and {sizes[1]:,} tokens; the hooks push {pushed[0]:,} and {pushed[1]:,} characters"

        return case

    yield "the default budgets", within("", 1000, 400)
    yield (
        "budgets of a million",
        within("start_budget = 1000000\nbrief_budget = 1000000\n", 10**6, 10**6),
    )


LIMITS = (record, nesting, records, prompt, proposals, source, snapshot, transcript, brief)


def row(bench: harness.Bench, name: str, case: Callable[[Trial], str]) -> bool:
    trial = Trial(bench)
    try:
        outcome, is_right = case(trial), True
    except Wrong as error:
        outcome, is_right = f"**wrong**: {error}", False
    unit = statistics.median(
        bench.timed(trial.root, "python", "-c", "import json, sqlite3").seconds for _ in range(9)
    )
    units, peak = (
        max(s.seconds for s in trial.samples) / unit,
        max(s.megabytes for s in trial.samples),
    )
    print(f"| {name} | {outcome} | {units:,.0f} | {peak:,.0f} |", flush=True)
    shutil.rmtree(trial.root)
    return is_right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=[limit.__name__ for limit in LIMITS])
    only = parser.parse_args().only
    with harness.installed() as bench:
        print("| Case | Outcome | Units | Peak MB |\n|---|---|--:|--:|")
        results = [
            row(bench, f"{limit.__name__}: {name}", case)
            for limit in LIMITS
            if not only or limit.__name__ in only
            for name, case in limit()
        ]
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
