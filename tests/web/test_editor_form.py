"""The editor's pages, asked for without a browser."""

import html
import re
import urllib.request
from urllib.parse import urlencode

import pytest

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


@pytest.fixture
def ask(address):
    """Return a function that gives a page's content, after any redirect."""

    def request(path, form=None, **query):
        url = address.replace("/?", f"{path}?{urlencode(query)}&")
        data = urlencode(form, doseq=True).encode() if form else None
        with urllib.request.urlopen(url, data) as answer:
            return answer.read().decode().partition("<main")[2]

    return request


def test_text_stays_text_and_no_secret_is_shown(repo, ask):
    repo.record("a", "'\"><b>'", f"</textarea><b> {TOKEN}", forbid="['</textarea><b>']")
    for page in (ask("/edit", id="a"), ask("/new", like="a"), ask("/new", title='"><b>')):
        assert "&lt;b&gt;" in page and "<b>" not in page and TOKEN not in page
    page = ask("/record", id="a")
    assert "cannot be confirmed" in page and "/confirm" not in page


@pytest.mark.parametrize("back", ["//example.org", "https://example.org", "/\\example.org"])
def test_cancel_stays_on_this_server(repo, ask, back):
    repo.record("a", "Lock")
    assert re.search(r'href="/record\?id=a&[^>]*>Cancel', ask("/edit", id="a", back=back))


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "Long " * 100},
        {"cites": "src"},
        {"require": "x = 1"},
        {"changes_with": "docs"},
        {"severity": "bogus"},
        {"supersedes": "nothing"},
        {"shelf": "personal", "cites": "src/a.py"},
    ],
)
def test_a_refusal_marks_its_field_and_names_no_command(repo, ask, fields):
    repo.write("src/a.py", "x = 1\n")
    repo.add("Mine", "--shelf", "personal")
    page = ask("/new", {"title": "Lock", "body": "My words."} | fields)
    (fault,) = re.findall(r'(?s)class="fault"[^>]*>(.*?)</p>', page)
    assert not re.search(r"--\w|teamlore ", html.unescape(fault))
    assert "My words." in page


def test_dropping_a_citation_that_a_constraint_needs_opens_the_editor(repo, ask):
    repo.write("a.py", "x = 1\n")
    name = repo.add("Lock", "--cite", "a.py", "--require", "x = 1")["id"]
    page = ask("/uncite", {"id": name, "place": "a.py"})
    assert "could never apply" in page and "Or remove this constraint." in page
    assert repo.memory.inbox() == []


def test_a_rule_says_why_it_cannot_be_edited_and_can_be_replaced(repo, ask):
    repo.write("AGENTS.md", "# Rules\n\n## Tests\n\nAlways run pytest before a commit.\n")
    repo.commit("Add the rules")
    name = "instructions:AGENTS/tests"
    page = ask("/edit", id=name)
    assert "an instruction file" in page and "Add the rules" in page
    ask("/new", {"title": "Run tox before a commit", "supersedes": name})
    repo.run("accept", repo.memory.inbox()[0].id, "--yes")
    assert repo.memory.get(name).status == "deprecated"

    ask("/revive", {"id": name})
    repo.run("accept", repo.memory.inbox()[0].id, "--yes")
    assert repo.memory.get(name).status == "stable"


def test_dropping_a_gone_citation_says_that_its_constraint_is_left_without_effect(repo, ask):
    repo.write("a.py", "x = 1\n")
    name = repo.add("Lock", "--cite", "a.py", "--require", "x = 1")["id"]
    (repo.root / "a.py").unlink()
    page = ask("/uncite", {"id": name, "place": "a.py"})
    assert "`require: x = 1` could never apply" in page
    assert "--clear" not in page
