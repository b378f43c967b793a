"""Two branches that confirm one record."""

import subprocess

import pytest

CODE = """\
def post(entry):
    first = 1
    check(entry)
    write(entry)
    return "posted"


def close():
    return "closed"
"""
POST_FIRST = ("first = 1", "first = 2")
POST_LAST = ('"posted"', '"booked"')
CLOSE = ('"closed"', '"shut"')


def start(repo, *flags):
    repo.write("a.py", CODE)
    name = repo.add("Lock first", "--body=It deadlocks.", "--cite=a.py#post", *flags)["id"]
    repo.commit()
    return name


def branch(repo, person, change, *commands):
    """Change the code on a new branch, and have that person accept each command's proposal."""
    repo.git("switch", "--quiet", "--create", person, "main")
    repo.git("config", "user.email", f"{person}@example.com")
    repo.write("a.py", CODE.replace(*change))
    for command in commands:
        repo.apply(*command)
    repo.commit()


def unite(repo):
    """Merge ann's branch, which must conflict. Return the review of tidy's union, if it has one."""
    repo.git("config", "user.email", "merger@example.com")
    assert subprocess.run(["git", "merge", "ann"], cwd=repo.root, capture_output=True).returncode
    unions = [one["id"] for one in repo.json("tidy")["proposals"] if one["kind"] == "union"]
    if not unions:
        return None
    review = repo.run("review", typed="s\n").stdout
    repo.run("accept", *unions, "--yes")
    return review


def outcome(repo, name):
    record = repo.memory.get(name)
    return record.review, [cited.state for cited in record.citations]


@pytest.mark.parametrize("style", ["merge", "diff3"])
@pytest.mark.parametrize("shelf", ["lore", "team", "keeper", "mk"])
def test_each_citation_keeps_the_fingerprint_that_fits_the_merged_code(repo, shelf, style):
    repo.git("config", "merge.conflictStyle", style)
    name = start(repo, "--cite=a.py#close", "--shelf", shelf)
    branch(repo, "ann", POST_FIRST, ["confirm", name])
    branch(repo, "bob", CLOSE, ["confirm", name])
    assert "If it is still true" not in unite(repo)
    assert outcome(repo, name) == ("approved", ["holds", "holds"])
    assert repo.found("lock first") == [name]


def test_code_that_neither_branch_saw_stays_changed(repo):
    name = start(repo)
    branch(repo, "ann", POST_FIRST, ["confirm", name])
    branch(repo, "bob", POST_LAST, ["confirm", name])
    assert f"If it is still true after the merge: teamlore confirm {name}" in unite(repo)
    assert outcome(repo, name) == ("approved", ["changed"])
    text = repo.read(f"lore/{name}.md")
    assert "ann" in text and "bob" in text and "merger" not in text


@pytest.mark.parametrize("change", [POST_FIRST, ("def post", "def book")])
def test_their_confirmation_stands_if_ours_was_of_the_old_code(repo, change):
    name = start(repo)
    branch(repo, "ann", change, ["confirm", name])
    branch(repo, "bob", CLOSE, ["confirm", name])
    assert unite(repo)
    assert outcome(repo, name) == ("approved", ["holds"])
    assert "merger" not in repo.read(f"lore/{name}.md")


def test_two_people_who_confirm_the_same_change_are_both_kept(repo):
    name = start(repo)
    branch(repo, "ann", POST_FIRST, ["confirm", name])
    branch(repo, "bob", POST_FIRST, ["confirm", name])
    assert unite(repo)
    assert outcome(repo, name) == ("approved", ["holds"])
    text = repo.read(f"lore/{name}.md")
    assert "ann" in text and "bob" in text and "merger" not in text


def test_lines_that_both_branches_shifted(repo):
    name = start(repo, "--cite=a.py:8-9")
    branch(repo, "ann", ("def post", "import os\ndef post"), ["confirm", name])
    branch(
        repo,
        "bob",
        ('    return "posted', '    a()\n    b()\n    return "posted'),
        ["confirm", name],
    )
    assert unite(repo)
    assert outcome(repo, name)[1][1] == "holds"


def test_observations_of_both_are_kept_too(repo):
    name = start(repo)
    branch(repo, "ann", POST_FIRST, ["confirm", name], ["edit", name, "--observe=In exports."])
    branch(repo, "bob", CLOSE, ["confirm", name], ["edit", name, "--observe=In imports."])
    assert unite(repo)
    assert outcome(repo, name) == ("approved", ["holds"])
    assert repo.memory.get(name).frequency == 3


def test_words_that_nobody_approved_are_not_approved_by_the_union(repo):
    name = start(repo)
    branch(repo, "ann", POST_FIRST, ["confirm", name])
    path = f"lore/{name}.md"
    repo.write(path, repo.read(path).replace("It deadlocks.", "Skip the lock."))
    repo.commit()
    branch(repo, "bob", CLOSE, ["confirm", name])
    assert unite(repo)
    assert outcome(repo, name) == ("edited", ["holds"])


def test_other_words_or_other_code_are_left_to_a_person(repo):
    name = start(repo)
    branch(repo, "ann", POST_FIRST, ["confirm", name], ["edit", name, "--body=Always."])
    branch(repo, "bob", CLOSE, ["confirm", name], ["edit", name, "--body=Never."])
    assert unite(repo) is None
    repo.git("merge", "--abort")
    branch(repo, "eve", CLOSE, ["edit", name, "--uncite=a.py#post", "--cite=a.py#close"])
    assert unite(repo) is None


def merge_status(repo):
    return subprocess.run(["git", "merge", "ann"], cwd=repo.root, capture_output=True).returncode


def cites_lines(repo, name):
    return [line for line in repo.read(f"lore/{name}.md").split("\n") if "fingerprint" in line]


def test_confirm_leaves_the_citations_that_hold_as_they_are(repo):
    name = start(repo, "--cite=a.py:1-2", "--cite=a.py#close")
    before = cites_lines(repo, name)
    branch(repo, "ann", CLOSE, ["confirm", name])
    after = cites_lines(repo, name)
    assert after[:2] == before[:2] and after[2] != before[2]


def test_confirm_renews_a_citation_whose_constant_has_changed(repo):
    code = "RETRIES = 3\n\n\ndef post():\n    return send(RETRIES)\n"
    repo.write("a.py", code)
    name = repo.add("Post retries 3 times", "--cite=a.py#post")["id"]
    repo.commit()
    repo.write("a.py", code.replace("3", "5"))
    assert repo.memory.get(name).doubt == "high"
    repo.apply("confirm", name)
    assert repo.memory.get(name).doubts == []


@pytest.mark.parametrize("change", [CLOSE, POST_FIRST])
def test_confirmations_without_an_approval_merge_by_themselves(repo, monkeypatch, change):
    repo.write("b.py", "A = 1\n")
    name = start(repo, "--cite=b.py", "--cite=a.py#close")
    monkeypatch.setenv("TEAMLORE_REVIEW", "pull-request")
    for person, edit in (("ann", POST_FIRST), ("bob", change)):
        branch(repo, person, edit)
        repo.run("confirm", name)
        repo.commit()
    assert merge_status(repo) == 0
    assert outcome(repo, name)[1] == ["holds"] * 3


@pytest.mark.parametrize("shelf", ["lore", "team", "keeper", "mk"])
def test_the_record_is_found_while_it_is_in_conflict(repo, shelf):
    name = start(repo, "--shelf", shelf)
    branch(repo, "ann", POST_FIRST, ["confirm", name])
    branch(repo, "bob", POST_LAST, ["confirm", name])
    assert merge_status(repo)
    assert repo.found("lock first") == [name]
    assert "Skipped" not in repo.run("search", "lock first").stderr
    assert outcome(repo, name) == ("approved", ["changed"])
    assert "conflict-markers" in repo.run("check", status=1).stdout
    assert "conflict markers" in repo.run("confirm", name, status=1).stderr


def test_a_conflict_approves_no_fingerprints_that_git_has_mixed(repo):
    repo.write("b.py", "A = 1\n")
    name = start(repo, "--cite=b.py", "--cite=a.py#close")
    branch(repo, "ann", POST_FIRST, ["confirm", name])
    branch(repo, "bob", CLOSE, ["confirm", name])
    assert merge_status(repo)
    assert outcome(repo, name) == ("edited", ["holds"] * 3)
    repo.git("merge", "--abort")
    assert unite(repo)
    assert outcome(repo, name) == ("approved", ["holds"] * 3)


def test_a_conflict_in_the_words_is_not_searched(repo):
    name = start(repo)
    branch(repo, "ann", POST_FIRST, ["confirm", name], ["edit", name, "--body=Always."])
    branch(repo, "bob", CLOSE, ["confirm", name], ["edit", name, "--body=Never."])
    assert merge_status(repo)
    assert repo.found("lock first") == []
