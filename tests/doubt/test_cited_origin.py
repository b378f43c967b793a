"""What cited code rests on is compared with the time of the citation, whatever edits follow."""

import pytest

CODE = "from limits import WAIT, TRIES\n\ndef send(row):\n    post(row, WAIT, TRIES)\n"
SAYS = "Teh upload waits 30 seconds. It tries 4 times."


def set_limits(repo, wait, tries=4):
    repo.write("limits.py", f"WAIT = {wait}\nTRIES = {tries}\n")


def doubts(repo):
    return {record.title: record.doubt for record in repo.memory.records()}


def add(repo, title="Sending", says=SAYS, *flags):
    return repo.add(title, "--cite", "a.py#send", "--body", says, *flags)


def rewrite(repo, record, old, new):
    text = repo.read(record["path"])
    assert old in text
    repo.write(record["path"], text.replace(old, new))


@pytest.fixture
def code(repo):
    repo.write("a.py", CODE)
    set_limits(repo, 30)
    repo.commit()


@pytest.fixture
def record(repo, code):
    """Return a committed record whose constant has since gone from 30 to 3."""
    added = add(repo)
    repo.commit()
    set_limits(repo, 3)
    repo.commit()
    return added


def test_edits_that_say_nothing_of_the_change_leave_the_doubt(repo, record):
    commit = repo.git("rev-parse", "HEAD").strip()
    edits = [
        lambda: repo.apply("edit", record["id"], "--tag", "jobs"),
        lambda: rewrite(repo, record, "Teh", "The"),
        lambda: rewrite(repo, record, "seconds. It", "seconds.\nIt"),
        lambda: repo.apply("edit", record["id"], "--observe", "Seen in 3 jobs."),
        lambda: rewrite(repo, record, "title: Sending", "title: Uploading"),
        lambda: repo.git("mv", record["path"], "lore/uploading.md"),
    ]
    for edit in edits:
        for step in (edit, repo.commit):
            step()
            (shown,) = repo.memory.records()
            assert (shown.doubt, shown.doubts[0].commit) == ("high", commit)


def test_an_edit_of_a_record_that_no_commit_has_leaves_the_doubt(repo, code):
    record = add(repo)
    set_limits(repo, 3)
    repo.apply("edit", record["id"], "--tag", "jobs", "--rename", "uploading")
    assert doubts(repo) == {"Sending": "high"}


def test_the_new_value_answers_that_change_and_no_other(repo, record):
    set_limits(repo, 3, tries=9)
    repo.commit()
    rewrite(repo, record, "30 seconds", "3 seconds")
    assert "TRIES = 9" in repo.memory.get(record["id"]).doubts[0].reason
    rewrite(repo, record, "4 times", "9 times")
    assert doubts(repo) == {"Sending": "none"}
    repo.commit()
    assert doubts(repo) == {"Sending": "none"}
    set_limits(repo, 5, tries=9)
    assert "`WAIT = 3` is now `WAIT = 5`" in repo.memory.get(record["id"]).doubts[0].reason


def test_a_record_may_be_edited_before_the_constant(repo, code):
    record = add(repo)
    repo.commit()
    rewrite(repo, record, "30 seconds", "3 seconds")
    repo.commit()
    set_limits(repo, 3)
    assert doubts(repo) == {"Sending": "none"}


def test_a_value_in_other_words_is_answered_by_rewording_it(repo, code):
    record = add(repo, "Sending", "Teh wait is half a minute.")
    repo.commit()
    set_limits(repo, 120)
    rewrite(repo, record, "Teh", "The")
    assert doubts(repo) == {"Sending": "high"}
    rewrite(repo, record, "half a minute", "a couple of minutes")
    assert doubts(repo) == {"Sending": "none"}


@pytest.mark.parametrize(("says", "level"), [(SAYS, "high"), ("Rows go out singly.", "low")])
def test_confirm_ends_the_doubt_until_the_next_change(repo, code, says, level):
    record = add(repo, "Sending", says)
    repo.commit()
    set_limits(repo, 3)
    assert doubts(repo) == {"Sending": level}
    repo.apply("confirm", record["id"])
    assert doubts(repo) == {"Sending": "none"}
    repo.commit()
    assert doubts(repo) == {"Sending": "none"}
    set_limits(repo, 3, tries=9)
    assert doubts(repo) == {"Sending": level}


def test_an_approval_that_changes_nothing_else_is_a_confirmation(repo, record):
    text = repo.read(record["path"])
    (approval,) = [line for line in text.splitlines() if line.startswith("verified:")]
    rewrite(repo, record, approval, approval.replace("at: 2", "at: 3"))
    repo.commit()
    assert doubts(repo) == {"Sending": "none"}


def test_each_entry_of_a_shared_file_has_its_own_time(repo, code):
    repo.write("memory/scope.md", "# Scope\n\n## Rules\n\n- Be brief.\n")
    repo.write("memory/decisions.md", "# Decisions\n\n---\n")
    shelf = repo.memory.records()[0].shelf
    flags = ("--shelf", shelf, "--type", "decision")
    first = add(repo, "Early", SAYS, *flags)
    repo.commit()
    set_limits(repo, 3)
    repo.commit()
    second = add(repo, "Late", "It waits 3 seconds.", *flags)
    assert first["path"] == second["path"]
    repo.commit()
    assert (doubts(repo)["Early"], doubts(repo)["Late"]) == ("high", "none")
    repo.apply("confirm", first["id"])
    repo.commit()
    assert doubts(repo)["Early"] == "none"


def test_a_later_citation_has_its_own_time(repo, record):
    repo.write("b.py", CODE)
    repo.apply("edit", record["id"], "--cite", "b.py#send")
    repo.commit()
    assert len(repo.memory.get(record["id"]).doubts) == 1


@pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
def test_a_branch_s_record_is_doubted_for_a_change_that_it_never_saw(repo, how, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z")
        repo.write("a.py", CODE)
        set_limits(repo, 30)
        repo.commit()
    trunk = repo.git("branch", "--show-current").strip()
    repo.git("switch", "--quiet", "--create", "note")
    add(repo)
    add(repo, "Planned", "It will wait 3 seconds.")
    repo.commit()
    repo.git("switch", "--quiet", trunk)
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2090-01-01T00:00:00Z")
    set_limits(repo, 3)
    repo.commit()
    repo.commit()
    if how == "rebase":
        repo.git("rebase", "--quiet", trunk, "note")
    else:
        repo.git("merge", "--quiet", "--squash" if how == "squash" else "--no-edit", "note")
        repo.commit()
    assert doubts(repo)["Sending"] == "high"
    if how != "merge":
        assert doubts(repo)["Planned"] == "none"


def test_a_change_in_the_record_s_own_commit_counts_if_it_gives_the_old_value(repo, code):
    add(repo)
    set_limits(repo, 3)
    add(repo, "Lowered", "The wait went from 30 to 3 seconds.")
    repo.commit()
    (repo.state / "index").rename(repo.state / "forgotten")
    assert doubts(repo) == {"Sending": "high", "Lowered": "none"}
