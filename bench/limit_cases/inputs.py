"""The limits of what is read from outside the store: a source, a snapshot and a transcript."""

import io
import json
import zipfile
from collections.abc import Iterator

import docx

from limit_cases.trial import MIB, Case, Check, Trial, expect, filled, refused

# It contradicts the sound record of every trial.
CONTRADICTION = "We retry uploads 5 times."
SENTENCE = "The export job reads the ledger each night, and Ana Ruiz looks at what it wrote."
SAVE_SNAPSHOT = ("snapshot", "save", "--identifier", "work", "--content", "-")
ORDINARY_LINE_BYTES = 300


def word_file(padding_xml: str, size: int) -> bytes:
    """Return a .docx that ends in the contradiction, padded so that it unpacks to `size` bytes."""
    document = docx.Document()
    document.add_paragraph(CONTRADICTION)
    plain = io.BytesIO()
    document.save(plain)

    padded = io.BytesIO()
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(padded, "w", zipfile.ZIP_DEFLATED) as new:
        plain_size = sum(member.file_size for member in old.infolist())
        padding = filled("", padding_xml, size - plain_size).encode()
        for name in old.namelist():
            content = old.read(name)
            if name == "word/document.xml":
                content = content.replace(b"<w:body>", b"<w:body>" + padding)
            new.writestr(name, content)
    return padded.getvalue()


def word_paragraph(text: str) -> str:
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def read_to_the_end(name: str, content: str | bytes) -> Check:
    def check(trial: Trial) -> str:
        trial.write(name, content)
        expect(trial.works("read", name)["drift"], "the conflict in its last line is missed")
        return "read to its last line"

    return check


def refused_source(name: str, content: str | bytes, limit: str) -> Check:
    def check(trial: Trial) -> str:
        trial.write(name, content)
        return trial.refuses(limit, "read", name)

    return check


def source() -> Iterator[Case]:
    limit = 20 * MIB
    end = f"\n\n{CONTRADICTION}\n"
    yield "20 MiB of text", read_to_the_end("a.txt", filled("", f"{SENTENCE}\n\n", limit, end))
    yield "20 MiB on one line", read_to_the_end("a.txt", filled("", "ab ", limit, end))
    yield "20 MiB of Markdown", read_to_the_end("a.md", filled("", f"- {SENTENCE}\n", limit, end))
    html = filled("", f"<p>{SENTENCE}</p>\n", limit, f"<p>{CONTRADICTION}</p>")
    yield "20 MiB of HTML", read_to_the_end("a.html", html)

    too_long = "a" * (limit + 1)
    yield "20 MiB and a byte", refused_source("a.txt", too_long, "20 MiB")
    yield "the same, piped", refused("20 MiB", "read", "-", feed=too_long)

    document = word_file(word_paragraph(SENTENCE), limit)
    yield "a .docx that unpacks to 20 MiB", read_to_the_end("a.docx", document)
    document = word_file("<w:p/>", 199 * MIB)
    yield "a .docx of 199 MiB of empty paragraphs", refused_source("a.docx", document, "tags")
    document = word_file(word_paragraph(SENTENCE * 1000), 199 * MIB)
    yield "a .docx of 199 MiB of text", refused_source("a.docx", document, "20 MiB")
    document = word_file(" ", 200 * MIB + 1)
    yield "a .docx that unpacks to over 200 MiB", refused_source("a.docx", document, "200 MiB")


def saved_and_loaded(content: str) -> Check:
    def check(trial: Trial) -> str:
        trial.works(*SAVE_SNAPSHOT, feed=content)
        loaded = trial.works("snapshot", "load", "--identifier", "work")
        expect(loaded["content"] == json.loads(content), "it does not load as it was saved")
        expect("snapshot load" in trial.hook("start"), "the start hook does not offer it")
        return "saved, loaded, offered at the start"

    return check


def snapshot() -> Iterator[Case]:
    limit = 10 * MIB
    yield "10 MiB in one text", saved_and_loaded(filled('"', "a", limit, '"'))
    notes = filled("[", '"The export job reads the ledger each night.",', limit, '""]')
    yield "10 MiB of notes", saved_and_loaded(notes)
    too_long = filled('"', "a", limit + 1, '"')
    yield "10 MiB and a byte", refused("10 MiB", *SAVE_SNAPSHOT, feed=too_long)
    deep = filled("[" * 400, "0,", limit, "0" + "]" * 400)
    yield "10 MiB nested 400 deep", refused("10 MiB", *SAVE_SNAPSHOT, feed=deep)


def response_line(message_id: str, size: int) -> str:
    """Return a transcript's line of this size, for a response of one output token."""
    message = {"id": message_id, "model": "m", "usage": {"output_tokens": 1}, "content": "@"}
    line = {
        "type": "assistant",
        "sessionId": "s",
        "timestamp": "2026-03-02T10:00:00Z",
        "message": message,
    }
    before_content, after_content = json.dumps(line).split("@")
    return filled(before_content, "a", size, after_content) + "\n"


def counted(line_sizes: list[int], skipped: int = 0) -> Check:
    """Return a check that lines of these sizes are counted, and an ordinary one on each side."""

    def check(trial: Trial) -> str:
        sizes = [ORDINARY_LINE_BYTES, *line_sizes, ORDINARY_LINE_BYTES]
        (trial.root / "logs").mkdir()
        with open(trial.root / "logs/s.jsonl", "w") as file:
            for number, size in enumerate(sizes):
                file.write(response_line(str(number), size))

        tokens = trial.works("budget", "--transcripts", "logs")["totals"]["output"]
        expect(tokens == len(sizes) - skipped, f"it counts {tokens} of {len(sizes)} lines")
        has_warned = "50 MiB" in trial.last_stderr
        expect(has_warned == bool(skipped), f"it warns: {trial.last_stderr!r}")
        trial.works("reflect", "logs/s.jsonl")
        if skipped:
            return "skipped with a warning; the rest counted"
        return "counted, and reflected on"

    return check


def transcript() -> Iterator[Case]:
    yield "a line of 50 MiB", counted([50 * MIB])
    yield "a line of 50 MiB and a byte", counted([50 * MIB + 1], skipped=1)
    yield "500 MiB in 5,000 lines", counted([MIB // 10] * 5000)
