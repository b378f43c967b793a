"""What `read` reports about a source: drift, pairs to compare, and names."""

import pytest

from teamlore.sources import read
from teamlore.system.project import Project

CHANGE = "Zoë Marsh says that exports time out after 90 seconds, see OPS-12."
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


def read_text(repo, text):
    return read.read(Project(str(repo.root)), "notes.txt", text.encode())


@pytest.fixture
def timeout(repo):
    repo.record("timeout", "Export timeout", "Exports time out after 30 seconds.")


@pytest.mark.parametrize("claim, statement, kind", CONFLICTS)
def test_a_conflict_is_drift_and_a_restatement_is_not(repo, claim, statement, kind):
    repo.record("known", "Known", claim)
    (drift,) = read_text(repo, f"Good morning.\n{statement}\n").drift
    assert (drift.record, drift.kind, drift.claim) == ("known", kind, claim)
    assert statement.endswith(drift.quote)
    assert read_text(repo, claim).drift == []


@pytest.mark.parametrize(
    "body",
    [
        "",
        "The proxy closes idle connections.",
        "The proxy closes idle connections. Its vendor set that.",
    ],
    ids=["none", "short", "longer"],
)
def test_a_title_is_a_claim_whatever_the_body(repo, body):
    title = "Exports time out after 30 seconds"
    repo.record("known", title, body)
    (drift,) = read_text(repo, "We decided that exports time out after 60 seconds.").drift
    assert (drift.kind, drift.claim) == ("number", title)


def test_the_only_sentence_of_a_body_is_a_claim_beside_the_title(repo):
    claim = "Exports time out after 30 seconds."
    repo.record("known", "The proxy closes idle connections", claim)
    (drift,) = read_text(repo, "We decided that exports time out after 60 seconds.").drift
    assert drift.claim == claim


@pytest.mark.parametrize("statement", HARMLESS)
def test_what_is_no_drift(repo, timeout, statement):
    assert read_text(repo, statement).drift == []


def test_a_claim_that_starts_with_a_rejected_option_is_compared(repo):
    repo.record("build", "Known", ", not Bazel for building the billing service.")
    reading = read_text(repo, "Building the billing service is slow.")
    assert [pair.record for pair in reading.compare] == ["build"]


def test_a_retired_record_cannot_drift(repo):
    repo.record(
        "timeout", "Export timeout", "Exports time out after 30 seconds.", status="deprecated"
    )
    assert read_text(repo, CHANGE).drift == []


def test_what_cannot_be_computed_is_paired_twelve_at_most(repo):
    animals = "otter heron badger lynx marten stoat beaver crane gecko ibis koala mole newt puma"
    text = ""
    for animal in animals.split():
        repo.record(animal, f"The {animal} queue", f"The {animal} queue drains oldest first.")
        text += f"The {animal} queue now drains by priority.\n"
    reading = read_text(repo, text)
    assert (reading.drift, len(reading.compare), reading.omitted) == ([], 12, 2)
    assert all(pair.record in pair.quote for pair in reading.compare)


def test_artifacts_and_entities(repo):
    repo.record("ines", "Ines Kato", "She wrote up OPS-1 for the RRB.", type="person")
    reading = read_text(
        repo,
        "Ines met Omar Lindqvist on Monday about OPS-1, OPS-22 and PR #431 "
        "(https://wiki.example.org/a_(b)).\n"
        "Omar sent budget.xlsx and the Cold Start dashboard to the RRB and the DPO, "
        "on Slack, as UTF-8 JSON.\n"
        "After that comes Project Heron, in Phase 2. Write to a.b@example.org.\n",
    )
    assert {gap.text for gap in reading.artifacts} == {
        "OPS-22",
        "PR #431",
        "https://wiki.example.org/a_(b)",
        "budget.xlsx",
        "Cold Start dashboard",
    }
    assert {(gap.kind, gap.text) for gap in reading.entities} == {
        ("person", "Omar Lindqvist"),
        ("acronym", "DPO"),
        ("project", "Heron"),
        ("milestone", "Phase 2"),
    }


def test_a_url_is_never_fetched(repo):
    assert "--name URL" in repo.error("read", "https://wiki.example.org/a")["hint"]


@pytest.mark.parametrize(
    ("statement", "is_drift"), [("9pm", True), ("21:00", True), ("9:00", False)]
)
def test_morning_is_not_evening(repo, statement, is_drift):
    repo.record("backup", "Backup time", "The ledger backup runs at 9am.")
    reading = repo.json("read", typed=f"The ledger backup runs at {statement}.")
    assert bool(reading["drift"]) == is_drift
