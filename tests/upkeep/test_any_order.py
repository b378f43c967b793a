"""What `tidy` proposes can be accepted in any order, beside what was pending already."""

import itertools

from teamlore.proposals import inbox
from teamlore.proposals.review.preview import LEAVES_RECALL, preview_of
from teamlore.system.project import Project

LESSON = "Send bucket uploads in parts, because the proxy ends any request after a minute."


def accept_in_every_order(repo, count):
    """Accept all that is pending, starting from the same files and inbox each time."""
    ids = [proposal.id for proposal in repo.memory.inbox()]
    assert len(ids) == count
    repo.commit()
    stored = {file: file.read_bytes() for file in (repo.state / "inbox").iterdir()}
    for order in itertools.permutations(ids):
        repo.git("reset", "--hard")
        repo.git("clean", "-fd")
        for file, data in stored.items():
            file.write_bytes(data)
        assert repo.json("accept", *order, "--yes")["conflicts"] == []


def test_links_are_mended_in_a_record_that_was_retired_first(repo):
    repo.record("a", "Otters", "See [herons](b.md).", stale_after="2020-01-01")
    repo.record("birds/b", "Herons", "They wade.")
    repo.run("tidy", "--code", "broken-link", "--code", "expired")
    accept_in_every_order(repo, 2)


def test_rows_are_added_to_an_index_that_lacks_its_last_line_break(repo):
    index = ".serena/memories/skills-birds-index.md"
    repo.write(index, "| Keywords | File |\n|---|---|\n| wade | [birds/herons](birds/herons.md) |")
    repo.write(".serena/memories/birds/herons.md", "# Herons\n\nThey wade.\n")
    repo.write(".serena/memories/birds/swifts.md", "# Swifts\n\nThey never land.\n")
    repo.run("edit", "serena:birds/herons", "--rename", "birds/egrets")
    repo.run("tidy", "--code", "unlisted")
    accept_in_every_order(repo, 2)
    assert "birds/swifts.md" in repo.read(index) and "birds/egrets.md" in repo.read(index)


def test_two_merges_that_mend_the_same_line_come_in_separate_runs(repo, tidied):
    other = "Herons nest in colonies, high in the trees and always near shallow water."
    for name in ("a1", "a2"):
        repo.record(name, "Uploads", LESSON)
    for name in ("b1", "b2"):
        repo.record(name, "Herons", other)
    repo.record("map", "Map", "See [1](a1.md), [2](a2.md), [3](b1.md) and [4](b2.md).")
    rehearsed = repo.json("tidy", "--code", "duplicate", "--dry-run")
    assert (len(rehearsed["proposals"]), rehearsed["omitted"]) == (1, 1)
    assert len(tidied("--code", "duplicate")) == 1
    assert len(tidied("--code", "duplicate")) == 1
    assert len(repo.ids()) == 3


def test_a_merge_goes_with_a_repair_of_the_same_link_in_both_records(repo):
    for name in ("a", "b"):
        repo.record(name, "Uploads", f"See [the limits](limits.md).\n\n{LESSON}")
    repo.record("net/limits", "Limits", "One minute.")
    repo.run("tidy", "--code", "broken-link", "--code", "duplicate")
    accept_in_every_order(repo, 2)


def test_a_fix_waits_for_a_pending_proposal_that_it_would_block(repo):
    repo.record("a", "Uploads", LESSON)
    repo.record("b", "Uploads", LESSON)
    edit = repo.json("edit", "a", "--body", "Uploads may take an hour now.")["proposal"]
    done = repo.json("tidy", "--code", "duplicate")
    assert (done["proposals"], done["waits_for"], done["omitted"]) == ([], [edit], 1)
    assert edit in repo.run("tidy", "--code", "duplicate").stdout

    repo.run("reject", edit)
    assert len(repo.json("tidy", "--code", "duplicate")["proposals"]) == 1


def test_a_proposal_that_no_longer_fits_holds_nothing_up(repo):
    repo.record("a", "Otters", "They swim.", stale_after="2020-01-01")
    repo.run("edit", "a", "--body", "They dive.")
    repo.record("a", "Otters", "They float.", stale_after="2020-01-01")
    assert len(repo.json("tidy", "--code", "expired")["proposals"]) == 1


def test_a_refused_batch_names_each_proposal_and_why(repo):
    ids = [repo.memory.propose("Walrus").proposal]
    for name, title in (("a", "Otters"), ("b", "Herons")):
        repo.record(name, title, "One.")
        ids.append(repo.json("edit", name, "--body", "Two.")["proposal"])
        repo.record(name, title, "Three.")
    said = repo.run("accept", *ids, "--yes", status=1).stdout
    assert f"{ids[1]} (edit “Otters”): lore/a.md has changed" in said
    assert f"{ids[2]} (edit “Herons”): lore/b.md has changed" in said
    refused = repo.json("accept", *ids[1:], "--yes", status=1)["conflicts"]
    assert [refusal["title"] for refusal in refused] == ["Otters", "Herons"]


def test_a_merge_shows_every_line_that_would_leave_recall(repo):
    lost = [f"- Step {number} is only here." for number in range(5)]
    repo.record("a", "Uploads", "\n".join([LESSON, "", *lost]))
    repo.record("b", "Uploads", LESSON)
    receipt = repo.json("retire", "a", "--into", "b")
    assert receipt["warnings"] == [f"This would leave recall: {line}" for line in lost]

    shown = repo.run("review", typed="3\n").stdout
    assert "leaves recall)\n " + "\n ".join(lost) in shown
    assert "! 5 lines that only a has would leave recall" in shown
    project = Project(str(repo.root))
    first = preview_of(project, inbox.load(project, receipt["proposal"])).diffs[0]
    assert first.action == LEAVES_RECALL
    assert [line.strip() for line in first.text.split("\n")] == lost


def test_a_large_run_on_a_real_store_is_accepted_from_last_to_first(repo, real, tidied):
    real("serena-large")
    proposals = tidied("-n", "24")
    assert {"repair", "merge", "retire", "split"} <= {proposal["kind"] for proposal in proposals}
    assert repo.memory.inbox() == []
