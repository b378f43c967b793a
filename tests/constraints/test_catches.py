"""How often a record has stopped something, and what follows from that."""

import urllib.request

from teamlore.mcp import reading
from teamlore.store import events
from teamlore.system.project import Project


def catch(repo, *records):
    project = Project(str(repo.root))
    events.log(project, "catch", records=list(records), host="claude", session="one", hook="edit")


def test_show_and_status_count_catches_and_not_as_deliveries(repo, address):
    repo.record("a", "Log", forbid="['print(...)', 'exit(...)']")
    repo.record("b", "Use pnpm", forbid_command="[npm]")
    repo.apply("confirm", "a")
    catch(repo, "a")
    catch(repo, "a", "other")

    record = repo.memory.get("a")
    assert (record.catches, record.last_delivered, repo.memory.get("b").catches) == (2, None, 0)
    assert f"2 times in this clone, last at {record.last_caught}" in repo.run("show", "a").stdout
    assert "Catches in this clone: 2" in reading.get_tool(Project(str(repo.root)), ["a"])
    with urllib.request.urlopen(address.replace("/?", "/record?id=a&")) as answer:
        assert "Catches (2)" in answer.read().decode()
    status = repo.run("status").stdout
    assert "2 in force, 1 stated but not in force; 2 catches in this clone" in status
    assert "Delivered    0 records" in status


def test_a_renamed_record_keeps_its_count_even_after_an_undo(repo):
    repo.record("a", "Log")
    catch(repo, "a")
    repo.apply("edit", "a", "--rename", "b")
    catch(repo, "b")
    renamed = repo.apply("edit", "b", "--rename", "c")
    assert repo.memory.get("c").catches == 2
    repo.run("undo", renamed["change"], "--yes")
    assert repo.memory.get("b").catches == 2


def test_a_record_at_work_is_neither_undelivered_nor_stale(repo):
    old = {"type": "bug", "date": "2020-01-01"}
    repo.record("binding", "Log", forbid="['print(...)']", **old)
    repo.apply("confirm", "binding")
    repo.record("caught", "Use pnpm", **old)
    repo.record("unapproved", "Never exit", forbid="['exit(...)']", **old)
    catch(repo, "caught")
    for _ in range(20):
        events.log(Project(str(repo.root)), "delivery", records=["other"], tokens=1)
    findings = repo.memory.check()
    for code in ("never-delivered", "stale"):
        assert [finding.record for finding in findings if finding.code == code] == ["unapproved"]
