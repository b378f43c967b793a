"""A text that is known, or nearly.

Only the same text is a sighting by itself, and no attribute is dropped.
"""

import datetime

import pytest

RETRY = "Retry failed payment webhooks from the worker queue."
NEAR = [
    (RETRY, RETRY.replace("queue.", "queue, except refunds.")),
    ("Keep the invoice PDFs for 7 years.", "Keep the invoice PDFs for 10 years."),
    ("The VAT number is optional at checkout.", "The VAT number is mandatory at checkout."),
    ("Retry when the status is >= 500.", "Retry when the status is < 500."),
    ("Run the suite with CACHE=on in CI.", "Run the suite with CACHE=off in CI."),
    ("The gateway calls the ledger.", "The ledger calls the gateway."),
    ("List the folder with ls -r.", "List the folder with ls -R."),
    ("retry:\n  limit: 3\n  jitter: true", "retry:\n  limit: 3\njitter: true"),
    (RETRY, f"{RETRY}\n\n- [2026-01-02] [user]: Not for refunds."),
]
CLAUDE = {"CLAUDECODE": "1"}


def day(days_ago):
    return (
        datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days=days_ago)
    ).isoformat()


@pytest.fixture
def known(repo):
    repo.record("retry", "Payments", RETRY, date=day(5), type="convention")


@pytest.mark.parametrize(("old", "new"), NEAR)
@pytest.mark.parametrize("days_ago", [0, 5])
def test_a_plain_accept_keeps_the_new_words(repo, old, new, days_ago):
    repo.record("old", "Payments", old, date=day(days_ago))
    receipt = repo.memory.propose("Payments", body=new)
    assert receipt.state == "pending" and "It is close to old" in receipt.warnings[0]
    repo.run("accept", receipt.proposal, "--yes")
    assert sorted(repo.memory.get(name).body for name in repo.ids()) == sorted([old, new])


def test_a_near_title_is_proposed_after_a_start_brief_too(repo):
    repo.record("retry", RETRY, date=day(5), type="convention")
    assert "Retry failed" in str(repo.hook("claude", "start"))
    receipt = repo.json("propose", NEAR[0][1], env=CLAUDE)
    assert receipt["state"] == "pending" and "+ “, except refunds”" in receipt["warnings"][0]


@pytest.mark.parametrize(
    ("typed", "live", "frequency"),
    [("accept\n", 2, 1), ("replace #1\naccept\n", 1, 1), ("sighting\naccept\n", 1, 2)],
)
def test_the_person_sees_the_difference_and_chooses(repo, known, typed, live, frequency):
    repo.memory.propose("Payments", body=NEAR[0][1], tags=["billing"])
    shown = repo.run("review", typed=typed).stdout
    assert f"-{RETRY}\n+{NEAR[0][1]}" in shown and "+ “, except refunds”" in shown
    (record,) = (repo.memory.get(hit) for hit in repo.found("refunds"))
    assert (len(repo.ids()), record.frequency, record.tags, record.review) == (
        live,
        frequency,
        ["billing"],
        "approved",
    )


def test_texts_that_differ_only_in_case_are_two_proposals_and_two_verdicts(repo):
    small, capital = (repo.memory.propose("List it", body=body).proposal for body in NEAR[6])
    assert len(repo.memory.inbox()) == 2
    repo.run("reject", small)
    repo.run("reject", capital)
    assert [repo.memory.propose("List it", body=body).proposal for body in NEAR[6]] == [
        small,
        capital,
    ]
    assert repo.memory.propose("List it", body="List the folder with LS -R.").state == "pending"


@pytest.mark.parametrize("is_an_echo", [False, True])
def test_the_same_text_with_new_details_proposes_those(repo, is_an_echo):
    repo.record("retry", "Payments", RETRY, date=day(5 if is_an_echo else 0), type="convention")
    repo.hook("claude", "start")
    again = ("propose", "Payments", "--body", RETRY)
    assert repo.json(*again, env=CLAUDE)["proposal"] is None
    receipt = repo.json(*again, "--error", "HTTP 502", "--severity", "critical", env=CLAUDE)
    assert receipt["state"] == "duplicate"
    repo.run("accept", receipt["proposal"], "--yes")
    record = repo.memory.get("retry")
    assert (record.errors, record.severity, record.frequency) == (["HTTP 502"], "critical", 1)


def test_sightings_of_one_day_keep_the_details_of_all(repo, known):
    repo.memory.propose(
        "Payments",
        body=RETRY,
        tags=["a"],
        errors=["HTTP 502"],
        severity="critical",
        reason="In EU.",
    )
    repo.memory.propose(
        "Payments", body=RETRY, tags=["b"], applies_when="on call", severity="standard"
    )
    last = repo.memory.propose(
        "Payments", body=RETRY, sources=["retro", "ticket 7"], reason="In the US too."
    )
    assert (last.state, len(repo.memory.inbox())) == ("observed", 1)
    repo.run("accept", last.proposal, "--yes")
    record = repo.memory.get("retry")
    assert (record.tags, record.errors, record.severity) == (["a", "b"], ["HTTP 502"], "critical")
    assert (record.applies_when, record.sources) == ("on call", ["ticket 7"])
    assert record.body.endswith(f"[script]: In EU.\n- [{day(0)}] [retro]: In the US too.")


def test_a_rejected_sighting_does_not_ban_later_details(repo, known):
    repo.run("reject", repo.memory.propose("Payments", body=RETRY).proposal)
    repo.run("accept", repo.memory.propose("Payments", body=RETRY, tags=["a"]).proposal, "--yes")
    assert (repo.memory.get("retry").tags, repo.memory.get("retry").frequency) == (["a"], 1)


def test_a_repeat_never_lowers_the_severity(repo):
    for severity in ("critical", "security", "standard", "critical"):
        receipt = repo.memory.propose("Payments", body=RETRY, severity=severity)
    repo.run("accept", receipt.proposal, "--yes")
    assert [record.severity for record in repo.memory.records()] == ["security"]


@pytest.mark.parametrize("key", ["description", "applies_when"])
def test_repeats_that_disagree_both_stay(repo, key):
    for words in ("For cards only.", "For transfers only.", "For transfers only."):
        repo.memory.propose("Payments", body=RETRY, **{key: words})
    repo.run("accept", *(pending.id for pending in repo.memory.inbox()), "--yes")
    assert sorted(getattr(repo.memory.get(name), key) for name in repo.ids()) == [
        "For cards only.",
        "For transfers only.",
    ]


@pytest.mark.linux("Its editor is GNU sed")
def test_a_repeat_adds_to_a_reviewer_s_edit(repo):
    first = repo.memory.propose("Payments", body=RETRY, tags=["wrong"]).proposal
    repo.run("review", typed="e\ns\n", env={"EDITOR": "sed -i -e s/worker/billing/ -e /wrong/d"})
    assert repo.memory.propose("Payments", body=RETRY, tags=["wrong"]).proposal == first
    repo.memory.propose("Payments", body=RETRY, errors=["HTTP 502"])
    (pending,) = repo.memory.inbox()
    record = repo.memory.get(repo.json("accept", pending.id, "--yes")["accepted"][0]["record"])
    assert (record.body, record.errors, record.tags) == (
        RETRY.replace("worker", "billing"),
        ["HTTP 502"],
        [],
    )


@pytest.mark.parametrize("shelf", ["lore", "serena", "team", "keeper", "mk"])
def test_an_edit_can_take_observations_out(repo, shelf):
    name = repo.add("Payments", "--type", "bug", "--body", RETRY, "--shelf", shelf)["id"]
    for words in ("Wrongly seen.", "Rightly seen."):
        repo.apply("edit", name, "--observe", words, "--source", "user")
    (kept,) = (line for line in repo.memory.get(name).body.split("\n") if "Rightly" in line)
    repo.apply("edit", name, "--body", f"{RETRY}\n\n{kept}")
    assert "Wrongly" not in repo.memory.get(name).body and "Rightly" in repo.memory.get(name).body
    assert (
        "--clear observations" in repo.json("edit", name, "--body", "Other words.")["warnings"][-1]
    )
    repo.apply("edit", name, "--body", RETRY)
    assert "Rightly" not in repo.memory.get(name).body
    repo.apply("edit", name, "--observe", "Once more.")
    repo.apply("edit", name, "--body", "New words.", "--clear", "observations")
    assert (
        "Once more" not in repo.memory.get(name).body and "New words." in repo.memory.get(name).body
    )


@pytest.mark.parametrize(
    "keys", [{"status": "done"}, {"status": "draft"}, {"stale_after": "2020-01-01"}]
)
def test_a_record_that_is_not_in_force_absorbs_no_repeat(repo, keys):
    repo.record("old", "Rotate the certificate", type="todo", date=day(90), **keys)
    name = repo.apply("propose", "Rotate the certificate", "--type", "todo")["record"]
    assert name != "old" and f"[{name}]" in repo.memory.brief().text


@pytest.mark.linux("Its editor is GNU sed")
def test_a_sighting_keeps_a_key_that_the_reviewer_typed(repo, known):
    repo.memory.propose("Payments", body=NEAR[0][1])
    repo.run(
        "review",
        typed="edit\nsighting\naccept\n",
        env={"EDITOR": "sed -i '/^title/a owner: zebra'"},
    )
    assert repo.ids() == ["retry"] and "owner: zebra" in repo.memory.get("retry").body
