"""Taking one citation out of a record."""

import pytest

CODE = "def post():\n    return 1\n\n\ndef close():\n    return 2\n"


@pytest.fixture
def name(repo):
    repo.write("src/a.py", CODE)
    return repo.add("Lock first", "--cite=src/a.py#post", "--cite=src/a.py:5-6")["id"]


def states(repo, name):
    return [(cited.symbol, cited.state) for cited in repo.memory.get(name).citations]


@pytest.mark.parametrize("shelf", ["lore", "serena", "team", "keeper", "mk"])
def test_each_layout_drops_one_citation_and_then_the_last(repo, shelf):
    repo.write("a.py", CODE)
    name = repo.add("Lock first", "--cite=a.py#post", "--cite=a.py#close", "--shelf", shelf)["id"]
    repo.apply("edit", name, "--uncite", "a.py#post")
    assert states(repo, name) == [("close", "holds")]
    repo.apply("edit", name, "--uncite", "a.py::close")
    assert states(repo, name) == []
    assert repo.memory.get(name).review == "approved"


def test_the_other_citations_are_not_renewed(repo, name):
    repo.write("src/a.py", CODE.replace("return 1", "return 3"))
    repo.apply("-C", "src", "edit", name, "--uncite", "a.py:5-6")
    assert states(repo, name) == [("post", "changed")]


def test_shifted_lines_can_be_named_as_they_are_now(repo, name):
    repo.write("src/a.py", "import os\n" + CODE)
    repo.apply("edit", name, "--uncite", "src/a.py:6-7")
    assert states(repo, name) == [("post", "holds")]


def test_python_swaps_a_citation_whose_file_is_gone(repo, name):
    (repo.root / "src/a.py").unlink()
    repo.write("b.py", "LIMIT = 3\n")
    lost = ["src/a.py#post", "src/a.py:5-6"]
    receipt = repo.memory.edit(name, uncites=lost, cites=["b.py#LIMIT"])
    repo.run("accept", receipt.proposal, "--yes")
    assert states(repo, name) == [("LIMIT", "holds")]


def test_a_place_that_is_not_cited_is_refused_with_those_that_are(repo, name):
    error = repo.error("edit", name, "--uncite", "src/a.py")
    assert error["code"] == "bad-citation"
    assert error["hint"] == "It cites: src/a.py#post, src/a.py:5-6"
