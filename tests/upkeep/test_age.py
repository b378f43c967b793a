import pytest

from teamlore.model import dates
from teamlore.upkeep.done_words import says_it_is_done


@pytest.mark.parametrize(
    "text",
    [
        "Done.",
        "**Status:** Resolved",
        "This was fixed in #12.",
        "Completed on 2026-01-02",
        "DONE - see the PR",
        "Shipped in v2.3.",
        "✅ Merged in PR #88.",
        "Update 2026-12-05: finished, nothing left to do.",
        "[DONE] Tuned",
        "- [x] one\n- [x] two",
        "Not done yet.\n\n- [2026-02-03] [user]: Now done.",
        "The ticket has been closed.",
        "We need to drop it. Done in #4.",
        "The export is done. Nobody needs it.",
    ],
)
def test_finished(text):
    assert says_it_is_done("Drop the export", text)


@pytest.mark.parametrize(
    "text",
    [
        "Not done.",
        "Still unresolved.",
        "It isn't fixed",
        "Remove it once the bug is fixed.",
        "Needs to be done soon.",
        "Fixed in staging, production still pending.",
        "Done: schema. Remaining: webhooks.",
        "Phase 1 is complete.",
        "Use a fixed-width font.",
        "Closed beta users need it.",
        "- [x] one\n- [ ] two",
        "Is it done?",
        "Abandoned.",
        "Was fixed in May. Reopened in June.",
        "Partially completed.",
        "```\ndone\n```",
        "Definition of done: tests.",
        "Staging is done. Production needs the change window.",
        "Production needs the change window. Staging is done.",
        "Done in staging. Production waits for Friday.",
        "Fixed on Linux, but Windows crashes.",
        "- Backend: done\n- Frontend: Bo",
        "The design was finished last week.",
    ],
)
def test_not_finished(text):
    assert not says_it_is_done("Drop the export", text)


def test_age_nominates_only_what_it_may(repo, ago, flagged):
    for name, days, keys in (
        ("old-bug", 91, {}),
        ("young-bug", 80, {}),
        ("critical", 400, {"severity": "critical"}),
        ("old-pattern", 190, {"type": "pattern"}),
        ("young-pattern", 120, {"type": "pattern"}),
        ("decision", 400, {"type": "decision"}),
        ("security", 400, {"type": "security"}),
    ):
        repo.record(name, name, **{"type": "bug", "date": ago(days)} | keys)
    repo.record("undated", "Undated", type="bug")
    repo.record("seen", "Seen", f"- [{ago(3)}] [user]: Again.", type="bug", date=ago(400))
    repo.record("expired", "Expired", stale_after=ago(1))
    assert (flagged("stale"), flagged("expired")) == (["old-bug", "old-pattern"], ["expired"])
    proposed = repo.json("tidy", "--days", "30", "--dry-run", "--code", "stale")["proposals"]
    assert ({one["records"][0] for one in proposed}, repo.memory.inbox()) == (
        {"old-bug", "old-pattern", "young-bug"},
        [],
    )
    repo.apply("confirm", "old-bug")
    assert flagged("stale") == ["old-pattern"]


def test_a_kept_record_is_not_nominated_until_it_changes(repo, ago, flagged):
    repo.record("old", "Old", "Text.", type="bug", date=ago(400))
    (first,), (again,) = (repo.json("tidy")["proposals"] for _ in range(2))
    assert (first["id"], first["kind"], len(repo.memory.inbox())) == (again["id"], "retire", 1)
    assert "Text." in repo.run("review", typed="r\n").stdout
    assert (repo.json("tidy", "--days", "1")["proposals"], flagged("stale")) == ([], [])
    repo.record("old", "Old", "Other text.", type="bug", date=ago(400))
    assert len(repo.json("tidy")["proposals"]) == 1


def test_an_old_mk_lesson_goes_to_the_archive(repo, ago, tidied):
    lessons = (("Old", 100, "standard"), ("Grave", 100, "critical"), ("New", 5, "standard"))
    text = "".join(
        f"## {title} ({ago(days)}, severity: {level})\n\n{title}er.\n\n"
        for title, days, level in lessons
    )
    repo.write(".claude/memory/architecture-decisions.md", text)
    tidied()
    assert "## Old" in repo.read(".claude/memory/lessons-archive.md")
    assert len(repo.ids()) == 2


def test_status_notes_banners_and_relative_dates(repo, ago):
    repo.record(
        "note",
        "Migration status",
        "**Status**: in progress\n\n## Next steps\nAsk Bo.",
        date=ago(60),
    )
    repo.record(
        "lesson",
        "Read the job status from the API",
        "It lags in the page.\n\n## Next\nRetry.",
        date=ago(60),
    )
    repo.record("gone", "Installer", "> **DEPRECATED (2026-01-02)**: We use another.")
    repo.record(
        "partly", "Packer", "> **SUPERSEDED (2026-01-02)**: Gone.\n> The flags remain valid."
    )
    repo.record(
        "when", "Outage", "`yesterday` is a flag, in the last week of a month.\nIt broke last week."
    )
    assert {
        (f.record, f.code, f.fix, f.line) for f in repo.memory.check() if f.code != "orphan"
    } == {
        ("note", "status-note", "retire", None),
        ("gone", "marked-obsolete", "retire", None),
        ("partly", "marked-obsolete", None, None),
        ("when", "relative-date", None, 7),
    }


@pytest.mark.parametrize(
    ("title", "subject", "is_reversed"),
    [
        ("Use Celery for background jobs", "Replace Celery with Dramatiq", True),
        (
            "Use Celery for background jobs",
            "feat(jobs): migrate from Celery to RQ for background jobs (#12)",
            True,
        ),
        ("Cache sessions in Redis", 'Revert "Cache sessions in Redis"', True),
        ("Use Redis for caching", "Remove Redis caching", True),
        ("Use Redis for caching", "Remove unused Redis import", False),
        ("Use Redis for caching", "Tune Redis caching", False),
        ("Use Dramatiq instead of Celery", "Replace Celery with Dramatiq", False),
        ("Drop Python 2", "Drop Python 2", False),
        ("Retire idle runners weekly", "feat: retire idle runners weekly", False),
        ("Idle runners are pruned", "Remove idle runners", False),
        ("Celery is replaced by Dramatiq", "Drop Celery", False),
        ("Move off Heroku", "Move off Heroku", False),
        ("Use cron to prune idle runners", "Remove idle runners", False),
        ("Use cron to prune idle runners", "Replace cron with timers", True),
        ("Use soft delete", "Remove soft delete", True),
        ("Use Redis for caching", 'Revert "Remove Redis caching"', False),
    ],
)
def test_a_commit_that_reverses_a_decision_is_quoted(repo, ago, title, subject, is_reversed):
    repo.record("earlier", title, type="decision", date=ago(9))
    repo.commit(subject)
    found = [
        finding.message for finding in repo.memory.check() if finding.code == "reversed-decision"
    ]
    assert [subject in message for message in found] == [True] * is_reversed


def test_a_reversal_counts_only_while_it_is_in_this_branch(repo, ago, flagged):
    repo.record("redis", "Use Redis for caching", type="decision", date=ago(9))
    repo.commit()
    repo.git("checkout", "--quiet", "-b", "trial")
    repo.commit("Remove Redis caching")
    repo.git("checkout", "--quiet", "-")
    assert flagged("reversed-decision") == []
    repo.git("merge", "--quiet", "trial")
    assert flagged("reversed-decision") == ["redis"]
    repo.commit('Revert "Remove Redis caching"')
    assert flagged("reversed-decision") == []


def test_a_nomination_does_not_outlive_its_reason(repo, ago):
    repo.record("old", "Old", "Text.", type="bug", date=ago(400))
    (proposal,) = repo.json("tidy")["proposals"]
    repo.record("old", "Old", f"Text.\n\n- [{ago(1)}] [user]: Again.", type="bug", date=ago(400))
    assert (
        "since it was nominated"
        in repo.json("accept", proposal["id"], "--yes", status=1)["conflicts"][0]["message"]
    )
    assert (repo.json("tidy")["proposals"], repo.memory.inbox()) == ([], [])


def test_an_mk_pattern_ages_as_its_other_lessons_do(repo):
    day = dates.since("120d")
    repo.write(
        ".claude/memory/review-patterns.md",
        f"## {day} -- Quote paths (severity: standard)\n\nAlways.\n",
    )
    repo.run("check", "--strict")
    assert [f["code"] for f in repo.json("check", "--fail-on", "stale", status=1)["findings"]] == [
        "stale"
    ]
