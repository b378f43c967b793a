"""A record that git ignores is one person's own.

No pull request shows it, and none may publish it.
"""

import pytest

NOTE = ".serena/memories/layoffs.md"
TITLE = "The Berlin office closes in May"
BODY = "Legal has asked that nobody tells the customers yet."


@pytest.fixture(autouse=True)
def private_note(repo):
    repo.write(".teamlore.toml", 'review = "pull-request"\n')
    repo.write(".gitignore", ".serena/\n")
    repo.commit()
    sightings = "".join(f"- [2026-0{month}-01] [user]: Again.\n" for month in range(1, 7))
    repo.write(NOTE, f"# {TITLE}\n\n{BODY}\n\n{sightings}")


@pytest.mark.parametrize(
    "command",
    [
        ["shelf", "copy", "serena", "lore"],
        ["propose", TITLE, "--body", f"{BODY} Or the press."],
        ["retire", "serena:layoffs", "--delete"],
        ["edit", "serena:layoffs", "--body", "Other words."],
    ],
)
def test_it_is_neither_published_nor_changed_without_a_yes(repo, command):
    before = repo.files()
    assert repo.json(*command)["state"] == "pending"
    assert repo.files() == before


@pytest.mark.parametrize("body", [BODY, "The office is in Berlin."])
def test_tidy_puts_nothing_of_it_into_a_committed_file(repo, body):
    repo.record("office", TITLE, body)
    repo.commit()
    repo.run("tidy")
    assert repo.git("status", "--porcelain") == ""


def test_review_says_that_teammates_will_not_get_it(repo):
    repo.record("office", TITLE, BODY)
    repo.run("retire", "office", "--into", "serena:layoffs")
    assert f"! git ignores {NOTE}" in repo.run("review").stdout
