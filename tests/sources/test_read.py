import codecs
import io
import json
from email.message import EmailMessage

import docx
import pytest

from teamlore.sources import read
from teamlore.system.project import Project

SAID = "Zoë Marsh says that exports time out after 90 seconds, see OPS-12."
CUE = "00:01.000 --> 00:02.000\n"
CONFLICTS = [
    (
        "Exports time out after 30 seconds.",
        "We raised the export timeout from 30 seconds to two minutes.",
        "number",
    ),
    ("A workspace holds at most 50 seats.", "Each workspace now gets eighty seats.", "number"),
    ("The Pro plan costs $40.", "Pro is priced at 55 dollars.", "number"),
    ("The audit starts on 3 March.", "The audit kicks off April 9th.", "date"),
    ("We deploy on Tuesdays.", "Deploys now happen every Thursday.", "date"),
    ("The workers run Python 3.11.", "All workers are on Python 3.13.", "version"),
    ("Ines Kato owns the billing service.", "Omar has taken over billing.", "owner"),
    ("Ines Kato owns the billing service.", "Omar: I look after the billing service now.", "owner"),
    ("Ines Kato owns the billing service.", "Ines has left the company.", "owner"),
    ("Invoices are emailed to customers.", "We no longer email invoices to customers.", "negation"),
    ("Sessions are kept in Redis.", "We replaced Redis last week.", "reversal"),
    ("Sessions are kept in Redis.", "Sessions are now stored in Memcached.", "reversal"),
    ("We build with Make, not Bazel.", "We are switching to Bazel.", "reversal"),
]
HARMLESS = [
    "Do exports time out after 90 seconds?",
    "Maybe exports should time out after 90 seconds.",
    "If exports timed out after 90 seconds, fewer would fail.",
    "Omar proposed an export timeout of 90 seconds.",
    "Exports used to time out after 90 seconds.",
    "Exports time out after half a minute.",
    "We cut the export timeout from 90 seconds to 30 seconds.",
    "An export timeout of 90 seconds was rejected.",
    "We ran 90 exports.",
    "The export took 90 seconds.",
    "Lunch took 90 minutes.",
]


def reading(repo, text, name="notes.txt"):
    return read.read(
        Project(str(repo.root)), name, text if isinstance(text, bytes) else text.encode()
    )


@pytest.fixture
def timeout(repo):
    repo.record("timeout", "Export timeout", "Exports time out after 30 seconds.")


@pytest.mark.parametrize("claim, said, kind", CONFLICTS)
def test_a_conflict_is_drift_and_a_restatement_is_not(repo, claim, said, kind):
    repo.record("known", "Known", claim)
    (drift,) = reading(repo, f"Good morning.\n{said}\n").drift
    assert (drift.record, drift.kind, drift.claim) == ("known", kind, claim) and said.endswith(
        drift.quote
    )
    assert reading(repo, claim).drift == []


@pytest.mark.parametrize("said", HARMLESS)
def test_what_is_no_drift(repo, timeout, said):
    assert reading(repo, said).drift == []


def test_a_retired_record_cannot_drift(repo):
    repo.record(
        "timeout", "Export timeout", "Exports time out after 30 seconds.", status="deprecated"
    )
    assert reading(repo, SAID).drift == []


def test_what_cannot_be_computed_is_paired_five_at_most(repo):
    animals = ("otter", "heron", "badger", "lynx", "marten", "stoat", "beaver")
    for animal in animals:
        repo.record(animal, f"The {animal} queue", f"The {animal} queue drains oldest first.")
    found = reading(
        repo, "".join(f"The {animal} queue drains by priority.\n" for animal in animals)
    )
    assert (found.drift, len(found.compare), found.omitted) == ([], 5, 2)
    assert all(pair.record in pair.quote for pair in found.compare)


def test_artifacts_and_entities(repo):
    repo.record("ines", "Ines Kato", "She wrote up OPS-1 for the RRB.", type="person")
    found = reading(
        repo,
        "Ines met Omar Lindqvist on Monday about OPS-1, OPS-22 and PR #431 (https://wiki.example.org/a_(b)).\n"
        "Omar sent budget.xlsx and the Cold Start dashboard to the RRB and the DPO, on Slack, as UTF-8 JSON.\n"
        "After that comes Project Heron, in Phase 2. Write to a.b@example.org.\n",
    )
    assert {gap.text for gap in found.artifacts} == {
        *(
            "OPS-22",
            "PR #431",
            "https://wiki.example.org/a_(b)",
            "budget.xlsx",
            "Cold Start dashboard",
        )
    }
    assert {(gap.kind, gap.text) for gap in found.entities} == {
        *(
            ("person", "Omar Lindqvist"),
            ("acronym", "DPO"),
            ("project", "Heron"),
            ("milestone", "Phase 2"),
        )
    }


def mail(**content):
    message = EmailMessage()
    message["From"], message["Subject"] = "dev@example.org", "Exports"
    message.set_content(content.pop("text"), **content)
    return message.as_bytes()


def word():
    document, file = docx.Document(), io.BytesIO()
    document.add_heading("Weekly Notes")
    document.add_table(1, 1).cell(0, 0).text = SAID
    document.save(file)
    return file.getvalue()


FORMATS = {
    "wrapped.txt": SAID.replace(" out ", " out\n").encode(),
    "windows.txt": f"{SAID}\r\n".encode("cp1252"),
    "marked.txt": codecs.BOM_UTF8 + SAID.encode(),
    "pasted.txt": f"\x1b[32m-\xa0{SAID.replace('ë', 'e' + chr(0x308))}\x1b[0m ſix ſunday".encode(),
    "wide.txt": SAID.encode("utf-16"),
    "a.md": f"---\ntitle: Notes\n---\n# Notes\n\n- {SAID.replace('90', '**90**')}\n\n```\nOPS-99\n```\n".encode(),
    "a.eml": mail(text=f"{SAID}\n\n> See OPS-99.\n", charset="latin-1", cte="base64"),
    "rich.eml": mail(text=f"<p>{SAID}</p>", subtype="html"),
    "a.vtt": f"WEBVTT\n\nNOTE OPS-99\n\n{CUE}{SAID[:27]}\n\n{CUE}{SAID[28:]}\n".encode(),
    "a.srt": f"1 \r\n00:00:01,000 --> 00:00:02,000 \r\n<i>{SAID}</i>\r\n".encode("utf-8-sig"),
    "a.html": f"<html><script>OPS-99</script><div>{SAID.replace('ë', '&euml;')}<div>Bye".encode(),
    "a.docx": word(),
    "a.json": json.dumps([{"type": "message", "user": "U1", "ts": "1.0", "text": SAID}]).encode(),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("is_piped", [False, True])
def test_every_format_reads_alike(repo, timeout, name, is_piped):
    found = reading(repo, FORMATS[name], None if is_piped else name)
    assert [pair.quote for pair in found.drift] == [SAID]
    assert [gap.text for gap in (*found.artifacts, *found.entities)] == ["OPS-12", "Zoë Marsh"]


def test_another_script_in_a_legacy_code_page(repo):
    text = "Сегодня мы обсудили выгрузку счетов и решили, что подробности будут в задаче OPS-12 на следующей неделе."
    assert [gap.quote for gap in reading(repo, text.encode("cp1251")).artifacts] == [text]


@pytest.mark.parametrize(
    "name, data, words",
    [
        ("a.pdf", b"%PDF-1.7\n", "not in a format"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not in a format"),
        ("a.docx", FORMATS["a.docx"][:900], "damaged"),
        ("a.json", b'{"name": "x"}', "no list of Slack messages"),
        ("a.txt", 21, "20 MiB"),
    ],
    ids=["pdf", "png", "cut", "json", "large"],
)
def test_what_cannot_be_read_says_why(repo, name, data, words):
    repo.write(name, b"a" * (data << 20) if isinstance(data, int) else data)
    error = repo.error("read", name)
    assert name in error["message"] and words in error["message"] and error["hint"]


def test_a_url_is_never_fetched(repo):
    assert "--name URL" in repo.error("read", "https://wiki.example.org/a")["hint"]


@pytest.mark.parametrize(("said", "is_drift"), [("9pm", True), ("21:00", True), ("9:00", False)])
def test_morning_is_not_evening(repo, said, is_drift):
    repo.record("backup", "Backup time", "The ledger backup runs at 9am.")
    assert bool(repo.json("read", typed=f"The ledger backup runs at {said}.")["drift"]) == is_drift
