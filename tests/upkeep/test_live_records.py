"""What only looks like the end of a decision, a todo or a lesson."""

import pytest

from teamlore.upkeep import reversals
from teamlore.upkeep.done_words import says_it_is_done

REDIS = "Use Redis for caching"


def is_reversed(title, subject):
    swap = reversals.swap_in(subject)
    return bool(swap and reversals.reverses(swap, title))


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("Change order export settings", "refactor: drop changes in refund orders"),
        ("Invoice numbering", "removed invoices"),
        (REDIS, "Remove the timeout from Redis caching"),
        (REDIS, "Remove Redis cache warmup"),
        (REDIS, "Replace the Redis cache prefix with a hash"),
        (REDIS, "Migrate from Redis 6 to Redis 7"),
        (REDIS, "Drop Redis 5 support"),
        (REDIS, "Move sessions from Redis to Postgres"),
        (REDIS, "Replace Redis with Postgres for locks"),
        (REDIS, "docs: remove Redis caching"),
        (REDIS, "Remove Redis caching for now"),
        (REDIS, 'Revert "Tune Redis caching"'),
        (REDIS, "Move caching from Memcached to Redis"),
        ("Use Redis rather than Memcached for caching", "Remove Memcached caching"),
        ("Stop using Memcached", "Remove Memcached"),
        ("No Memcached in new services", "Drop Memcached"),
        ("Migrate from Memcached to Redis", "Remove Memcached"),
        ("Memcached is deprecated", "Remove Memcached"),
        ("Memcached is no longer used", "Remove Memcached"),
        ("Memcached must go", "Remove Memcached"),
        ("Don't use Memcached", "Remove Memcached"),
        ("Replace Memcached", "Remove Memcached"),
        ("Memcached replacement", "Remove Memcached"),
        ("End Windows support", "Drop Windows support"),
        ("Forbid wildcard imports", "Remove wildcard imports"),
        ("Merge the billing service into the shop", "Remove the billing service"),
        ("ADR-7: Removing the Memcached layer", "Remove Memcached layer"),
    ],
)
def test_a_decision_stands(title, subject):
    assert not is_reversed(title, subject)


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        (REDIS, "Remove the Redis cache layer"),
        (REDIS, "drop redis"),
        (REDIS, "Remove use of Redis"),
        (REDIS, "Move caching from Redis to Memcached"),
        (REDIS, "Switch away from Redis"),
        (REDIS, "Replace Redis with Memcached for caching"),
        (REDIS, 'Revert "feat(shop): add Redis caching (#4)" (#9)'),
        ("Cache sessions in Redis", "Replace redis with memcached"),
        ("Use pnpm workspaces", "Replace pnpm with yarn"),
        ("Stay on Node 18", "Drop Node 18"),
        ("Use end-to-end encryption", "Remove end-to-end encryption"),
        ("Use merge queues", "Stop using merge queues"),
    ],
)
def test_a_decision_is_reversed(title, subject):
    assert is_reversed(title, subject)


@pytest.mark.parametrize(
    ("removal", "return_"),
    [
        ("Remove Redis caching", "Bring back Redis"),
        ('Revert "Add Redis caching"', 'Reapply "Add Redis caching"'),
    ],
)
def test_what_was_brought_back(repo, ago, flagged, removal, return_):
    repo.record("redis", REDIS, type="decision", date=ago(9))
    repo.commit(removal)
    assert flagged("reversed-decision") == ["redis"]
    repo.commit(return_)
    assert flagged("reversed-decision") == []


def test_an_undated_decision_is_no_older_than_its_file(repo, flagged):
    repo.record("earlier", REDIS, "It is quick.", type="decision")
    repo.commit()
    repo.commit("Remove Redis caching")
    repo.git("mv", "lore/earlier.md", "lore/moved.md")
    repo.commit()
    repo.record("later", "Cache in Redis", "The load has tripled since then.", type="decision")
    repo.commit()
    assert flagged("reversed-decision") == ["moved"]


@pytest.mark.parametrize(
    "text",
    [
        "Done on staging.",
        "Done (staging).",
        "Done for Europe. Asia after the freeze.",
        "Done for 3 of 5 services.",
        "Completed 50%.",
        "The database backup is done.",
        "We finished the runbook.",
        "The ticket was closed by mistake.",
        "Merged in #4. Reverted in #6.",
        "It was fixed in May. It broke again in June.",
        "This is done by hand every quarter.",
        "Blocked by #12, which was closed.",
        "The PR is merged. Deploy it on Monday.",
        "- [x] Europe\n- Asia",
        "- [x] Europe\n- [~] Asia",
        "1. [ ] Asia\n\nDone.",
        "- [x] Europe\n\nAsia needs the change window.",
        "## Done\n- Europe\n## Open\n- Asia",
        "Status: open\n\nThe groundwork is there. Merged in #3.",
        "Fixed by rotating twice?",
    ],
)
def test_a_todo_is_open(text):
    assert not says_it_is_done("Rotate the database password", text)


@pytest.mark.parametrize(
    "text",
    [
        "The password rotation is complete.",
        "We fixed this in #3.",
        "We finished the rotation on Monday.",
        "Done in staging and production.",
        "Done for all services.",
        "Status: open\n\n- [2026-02-03] [user]: Now done.",
        "- [x] Europe\n  - with the vault\n- [x] Asia",
    ],
)
def test_a_todo_is_finished(text):
    assert says_it_is_done("Rotate the database password", text)


def test_a_stage_is_the_whole_of_a_todo_that_asks_for_no_more():
    assert says_it_is_done("Rotate keys in staging", "Done in staging.")
    assert not says_it_is_done("Rotate keys in staging and production", "Done in staging.")


def test_a_status_code_makes_no_status_note(repo, ago, flagged):
    body = "The client is waiting for the limit to reset."
    repo.record("code", "Back off on HTTP status 429", body, date=ago(60))
    repo.record("note", "Import status, 3 March", body, date=ago(60))
    assert flagged("status-note") == ["note"]
