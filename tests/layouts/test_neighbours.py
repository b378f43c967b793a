import json

import pytest

from teamlore.api import Memory


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("## Status\n\nSuperseded by [2. New](0002-new_way.md)\n", "", "deprecated"),
        ("* Status: superseded by ADR-0002\n", "", "deprecated"),
        (
            "**Status**: Accepted\n",
            "## Status\n\nAccepted\n\nSupercedes [1. Old](0001-old.md)\n",
            "deprecated",
        ),
        ("## Status\n\nPartly superseded by [New](0002-new_way.md)\n", "", "stable"),
        ("Status: accepted\n", "Status: proposed\n\n* Supersedes ADR-1\n", "stable"),
        ("- Status: on hold\n", "", "draft"),
    ],
)
def test_an_adr_s_status_and_successor(repo, old, new, status):
    repo.write(".adr-dir", "notes/choices\r\n")
    repo.write(
        "notes/choices/0001-old.md", f"# 1. Use Celery\n\n{old}\n## Decision\n\nIt is mature.\n"
    )
    repo.write("notes/choices/0002-new_way.md", f"# ADR-0002: Use Dramatiq\n\n{new}")
    repo.write("notes/choices/0000-template.md", "# Title\n")
    record = repo.memory.get("0001-old")
    assert record.title == "Use Celery"
    assert record.type == "decision"
    assert record.description == "It is mature."
    assert record.status == status
    if status == "deprecated":
        assert repo.found("mature") == ["adr:0002-new_way"]
    else:
        assert repo.found("mature") == [record.id]
    assert len(repo.ids(all=True)) == 2
    assert repo.findings() == []


def test_auto_memory_beside_mk_memory(repo, stocked):
    stocked("mk-memory")
    repo.write(
        ".claude/memory/MEMORY.md",
        "# Index\n- [Tests](feedback_tests.md) — walrus\n\n## Ports\nWe use 8080.\n",
    )
    repo.write(
        ".claude/memory/feedback_tests.md",
        "---\nname: Real databases\ndescription: No mocks: they hid a bug\n"
        "metadata:\n  type: feedback\n---\nSee [[ports]].\n",
    )
    note = repo.memory.get("feedback_tests")
    assert note.title == "Real databases"
    assert note.type == "feedback"
    assert note.description == "No mocks: they hid a bug"
    assert [link.record for link in note.links] == ["auto:MEMORY/ports"]
    assert repo.found("walrus") == [note.id]
    assert {record.shelf for record in repo.memory.records()} == {"auto", "mk"}


def test_a_graph_as_it_is_really_saved(repo):
    lines = [
        {"type": "entity", "name": "a/b", "entityType": "Service", "observations": ["One."]},
        {"_type": "entity", "name": "a/b", "observations": ["One.", "Two."]},
        {"name": "c", "entityType": "Person", "observations": None},
        {"from": "a/b", "to": "c", "relationType": "owned by"},
        {"type": "relation", "from": "c", "to": "nobody", "relationType": "knows"},
    ]
    repo.write("memory.jsonl", "\n".join(map(json.dumps, lines)) + '\n{"type": "ent')
    record = repo.memory.get("graph:a/b")
    assert record.body == "- One.\n- Two."
    assert [(link.relation, link.record) for link in record.links] == [("owned_by", "graph:c")]
    assert ("unclear-value", "memory.jsonl", 6) in repo.findings()


def test_a_file_that_only_has_the_graph_s_name(repo):
    repo.write("memory.jsonl", '{"rss": 12, "name": "worker"}\n')
    assert "Skipped memory.jsonl" in repo.run("list").stderr
    repo.run("check", "--strict")
    repo.run("shelf", "remove", "graph")
    assert repo.run("list").stderr == ""


def test_a_vault(repo):
    repo.write(
        "vault/Brew guide.md",
        "---\nstatus: brewing\n---\n- [tip] Use 93°C #coffee\n- depends_on [[Water]]\n",
    )
    for path in ("Water.md", ".obsidian/x.md", "Templates/Day.md"):
        repo.write(f"vault/{path}", "Soft.")
    repo.run("shelf", "add", "vault", "--shared")
    repo.commit()
    record = Memory(repo.clone(repo.root.parent / "other").root).get("Brew guide")
    assert record.tags == ["coffee"]
    assert [(link.relation, link.record) for link in record.links] == [
        ("depends_on", "vault:Water")
    ]
    assert len(repo.ids()) == 2
    assert repo.findings() == []
