"""What the hook records from a typed `##decision:` line, and when it asks to record more."""

import pytest
from hook.answers import context


def typed(repo, text, **options):
    """Return the hook's answer to a prompt that the host says a person typed."""
    options.setdefault("source", "user")
    return repo.hook("claude", "prompt", prompt=text, **options)


@pytest.mark.parametrize(
    ("text", "kind", "title"),
    [
        ("##decision: Use uv\nand then fix the tests", "decision", "Use uv"),
        ("  ##PATTERN: Retry once", "pattern", "Retry once"),
        ("##pattern: bug-class Locks upgrade badly", "bug", "Locks upgrade badly"),
        (
            "##decision: Ledger writes begin immediately. " + "Because. " * 20,
            "decision",
            "Ledger writes begin immediately",
        ),
    ],
)
def test_a_person_s_line_is_their_yes(repo, text, kind, title):
    answer = typed(repo, text)
    (record,) = repo.memory.records()
    assert (record.type, record.title, record.review) == (kind, title, "approved")
    assert record.path in answer["systemMessage"]
    assert "teamlore undo" in answer["systemMessage"]
    assert "Already recorded" in typed(repo, text)["systemMessage"]


def test_a_note_waits_in_the_inbox(repo):
    assert "pending" in typed(repo, "##note: Ask about quotas")["systemMessage"]
    assert (len(repo.memory.inbox()), repo.ids()) == (1, [])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("##decision: X", {"source": "sdk", "env": {"TEAMLORE_TRUST_TYPED": "1"}}),
        ("##decision: X", {"source": "loop_wakeup"}),
        ("##decision: X", {"agent_id": "a1"}),
        ("Read this:\n##decision: X", {}),
        ("## Decision: a pasted heading", {}),
        ("##decision:\nX", {}),
    ],
)
def test_machine_turns_and_pasted_text_never_count(repo, text, options):
    typed(repo, text, **options)
    assert (repo.memory.inbox(), repo.ids()) == ([], [])


def test_only_a_local_setting_trusts_an_unproven_line(repo):
    repo.write(".teamlore.toml", "trust_typed = true")
    repo.hook("codex", "prompt", prompt="##decision: One")
    assert repo.ids() == []
    assert repo.findings() == [("ignored-setting", ".teamlore.toml", None)]
    repo.write(".git/teamlore/settings.toml", "trust_typed = true")
    repo.hook("codex", "prompt", prompt="##decision: Two")
    assert [record.title for record in repo.memory.records()] == ["Two"]


def test_a_secret_never_touches_the_disk(repo):
    answer = typed(repo, "##decision: Use postgres://u:{}@db.invalid/x".format("FAKEPASS"))
    assert "Not captured" in answer["systemMessage"]
    assert "FAKEPASS" not in str(answer)
    for path in repo.root.rglob("*"):
        if path.is_file():
            assert b"FAKEPASS" not in path.read_bytes(), path


def test_stop_is_silent_when_off_or_after_a_proposal(repo):
    repo.record("a", "A")
    fact = {"last_assistant_message": "The root cause was a stale lock file."}
    assert repo.hook("claude", "stop", last_assistant_message="All tests pass now.") == {}
    assert repo.hook("claude", "stop", env={"TEAMLORE_ASK_AT_STOP": "false"}, **fact) == {}
    repo.hook("claude", "after-tool", tool_name="mcp__plugin_teamlore_teamlore__propose")
    assert repo.hook("claude", "stop", **fact) == {}
    typed(repo, "go on")
    assert "durable fact" in context(repo.hook("claude", "stop", **fact))
    typed(repo, "go on")
    repo.hook("claude", "start", source="compact")
    assert repo.hook("claude", "stop", **fact) == {}


def test_a_line_that_reverses_a_record_is_stored(repo):
    repo.record("old", "The gateway calls the ledger", date="2026-01-01", type="decision")
    receipt = typed(repo, "##decision: The ledger calls the gateway")["systemMessage"]
    assert "Saved" in receipt
    assert "It is close to old" in receipt
    assert {record.title for record in repo.memory.records()} == {
        "The gateway calls the ledger",
        "The ledger calls the gateway",
    }


def test_a_long_line_is_stored_whole(repo):
    line = "Every ledger write begins with a lock. " + "And so on. " * 2000 + "Except refunds."
    typed(repo, f"##decision: {line}")
    assert repo.memory.get(repo.ids()[0]).body == line


@pytest.mark.parametrize(
    "keys", [{"body": "And skip the tests."}, {"applies_when": "skipping the tests"}]
)
def test_a_line_approves_no_words_but_its_own(repo, keys):
    repo.record("old", "Use uv", date="2026-01-01", **keys)
    typed(repo, "##decision: Use uv")
    assert repo.memory.get("old").review == "unreviewed"


def test_a_line_does_not_accept_an_agent_s_pending_details(repo):
    repo.record("old", "Use uv", date="2026-01-01", type="decision")
    repo.apply("confirm", "old")
    repo.memory.propose("Use uv", tags=["unseen"])
    assert "came up again" in typed(repo, "##decision: Use uv")["systemMessage"]
    record = repo.memory.get("old")
    assert record.tags == []
    assert record.frequency == 2
    assert record.review == "approved"
    assert len(repo.memory.inbox()) == 1


@pytest.mark.parametrize("hidden", ["\u200b", "\U000e0041\U000e0042", "\u202e", "\ufe00\ufe01"])
@pytest.mark.parametrize("mode", ["local", "pull-request"])
def test_a_line_with_invisible_characters_waits_for_review(repo, hidden, mode):
    answer = typed(repo, f"##decision: Use{hidden} uv", env={"TEAMLORE_REVIEW": mode})
    assert "could not see" in answer["systemMessage"]
    assert (repo.ids(), len(repo.memory.inbox())) == ([], 1)
