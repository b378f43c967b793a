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
