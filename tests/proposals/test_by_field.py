"""Editing a record field by field, on every layout that can be written."""

import pytest
from layouts.conftest import SAMPLES

from teamlore.model.errors import TeamloreError
from teamlore.proposals import revive
from teamlore.proposals.by_field import change, create
from teamlore.proposals.by_field.checks import BadFields
from teamlore.system.project import Project

ADA = "human:ada"
WRITABLE = ("lore", "serena", "team-memory", "memory-keeper", "mk-memory")
CODE = "def post():\n    return 1\n\n\ndef read():\n    return 2\n\n\ndef wipe():\n    return 3\n"
FILLED = {
    "type": ("convention",),
    "tags": ("net, retry",),
    "severity": ("critical",),
    "status": ("draft",),
    "applies_when": ("An upload fails",),
    "stale_after": ("2099-01-01",),
    "cites": ("a.py#post", "a.py#read"),
    "paths": ("*.py", "!tests/**"),
    "forbid": ("print(...)", "if x:\n    pass"),
    "require": ("return 1",),
    "forbid_command": ("npm install",),
    "changes_with": ("docs/**",),
}


def opened(repo, name):
    return change.open_record(Project(str(repo.root)), name)


def propose(repo, name, version=None, **changes):
    version = version or opened(repo, name).version
    return change.change(Project(str(repo.root)), name, version, changes, ADA)


def save(repo, name, **changes):
    repo.run("accept", propose(repo, name, **changes).proposal, "--yes")


def bring_back(repo, name):
    repo.run("accept", revive.revive(Project(str(repo.root)), name, ADA).proposal, "--yes")


def sample(repo, layout):
    for path, text in SAMPLES[layout].items():
        repo.write(path, text)
    repo.write("a.py", CODE)
    repo.commit()
    (name,) = repo.ids()
    return name


@pytest.mark.parametrize("layout", WRITABLE)
def test_every_field_is_set_replaced_and_emptied(repo, layout):
    name = sample(repo, layout)
    before = opened(repo, name).values
    save(repo, name, **FILLED)
    assert opened(repo, name).values == before | FILLED

    fewer = {"tags": ("retry",), "cites": ("a.py#wipe", "a.py#post"), "forbid": ("print(...)",)}
    save(repo, name, **fewer)
    now = opened(repo, name).values
    assert set(now.pop("cites")) == set(fewer.pop("cites"))
    assert now.items() <= (before | FILLED | fewer).items()

    emptied = dict.fromkeys(FILLED, ())
    emptied |= {"type": before["type"], "severity": ("standard",), "status": ("stable",)}
    save(repo, name, **emptied)
    assert opened(repo, name).values == before | emptied


@pytest.mark.parametrize("layout", WRITABLE)
def test_a_retired_record_comes_back(repo, layout):
    name = sample(repo, layout)
    save(repo, name, status=("deprecated",))
    assert repo.ids() == []
    bring_back(repo, name)
    assert repo.ids() == [name]


def test_a_replaced_record_comes_back_beside_its_successor(repo):
    old = repo.add("Use pip")["id"]
    new = repo.add("Use uv", "--supersedes", old)["id"]
    assert "status" not in opened(repo, old).values
    bring_back(repo, old)
    reviews = {record.id: record.review for record in repo.memory.records()}
    assert reviews == {old: "approved", new: "approved"}


def test_only_the_changed_lines_differ(repo):
    repo.write("a.py", CODE)
    text = (
        "---\ntitle:   'Lock'  # why\ntype: fact\nowner: ops\npaths:\n  - 'a/**'  # first\n"
        "  - b/**\ncites:\n  - gone.py#x\n  - a.py#read\n---\n\nOne\u200b.  \nTwo.\n"
    )
    repo.write("lore/a.md", text.replace("\n", "\r\n"))
    assert opened(repo, "a").values["body"] == ("One\\u200b.  \nTwo.",)
    save(
        repo,
        "a",
        body=("One\\u200b.  \nThree.",),
        paths=("a/**",),
        cites=("a.py#post", "a.py#read"),
    )
    old_lines = text.split("\n")
    new_lines = repo.read("lore/a.md").split("\r\n")
    lost = [line for line in old_lines if line not in new_lines]
    assert lost == ["  - b/**", "  - gone.py#x", "Two."]
    assert opened(repo, "a").values["cites"] == ("a.py#post", "a.py#read")


def test_an_edit_does_not_renew_a_citation_that_it_leaves(repo):
    repo.write("a.py", CODE)
    name = repo.add("Lock", "--cite", "a.py#post")["id"]
    repo.write("a.py", CODE.replace("return 1", "return 9"))
    save(repo, name, cites=("a.py#post", "./a.py#post", "a.py#read"))
    assert [cited.state for cited in repo.memory.get(name).citations] == ["changed", "holds"]


def test_observations_that_are_deleted_from_the_text_go(repo):
    repo.record("a", "Lock", "One.\n\n- [2026-01-02] [user]: Seen again.")
    save(repo, "a", body=("Two.",))
    assert repo.memory.get("a").body == "Two."


def test_each_bad_field_is_named_at_once(repo):
    name = sample(repo, "lore")
    bad = {
        "title": (),
        "type": ("../x",),
        "severity": ("bogus",),
        "status": ("bogus",),
        "stale_after": ("2026-02-30",),
        "cites": ("a.py#post", "a.py#pots"),
        "paths": ("src/{a,b",),
        "changes_with": ("../x",),
    }
    with pytest.raises(BadFields) as refusal:
        propose(repo, name, **bad)
    assert [fault.field for fault in refusal.value.faults] == list(bad)
    assert all(fault.error.hint for fault in refusal.value.faults)
    with pytest.raises(BadFields) as refusal:
        create.create(Project(str(repo.root)), bad | {"supersedes": ("nothing",)}, ADA)
    assert [fault.field for fault in refusal.value.faults] == [*bad, "supersedes"]
    assert repo.memory.inbox() == []


def test_a_constraint_is_tried_and_a_dead_one_is_marked(repo):
    name = sample(repo, "lore")
    assert len(propose(repo, name, forbid=("return 1",)).trials) == 1
    with pytest.raises(BadFields) as refusal:
        propose(repo, name, forbid_command=("npm i", "a | b"))
    ((field, _, item),) = refusal.value.faults
    assert (field, item) == ("forbid_command", "a | b")


def test_an_edit_of_an_older_version_is_refused(repo):
    repo.record("a", "Lock")
    version = opened(repo, "a").version
    repo.record("a", "Lock", "By hand.")
    with pytest.raises(change.Outdated):
        propose(repo, "a", version, tags=("x",))


def test_a_personal_record_is_not_offered_fields_about_code(repo):
    name = repo.add("Mine", "--shelf", "personal")["id"]
    assert not {"cites", "require"} & opened(repo, name).values.keys()


def test_a_read_only_record_cannot_be_opened(repo):
    with pytest.raises(TeamloreError, match="does not write"):
        opened(repo, sample(repo, "adr"))


def test_commands_refuse_a_pattern_that_can_match_nothing(repo):
    repo.record("a", "Lock")
    for command in (("propose", "Other"), ("edit", "a")):
        error = repo.error(*command, "--path", "../src/**", status=2)
        assert "can match no file" in error["message"]
