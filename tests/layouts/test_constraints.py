"""Every writable layout holds a record's constraints to the letter, under its approval."""

import pytest

AWKWARD = [
    "privileged: true",
    "a, b",
    """say("it's  so")""",
    "x --> y",
    "#include <x>",
    "log(...)",
    "*",
    "[[a]](b) `c` \\n",
    "except Exception:\n    pass\n\n---\nend",
]


@pytest.mark.parametrize("layout", ["lore", "team-memory", "serena", "memory-keeper", "mk-memory"])
def test_constraints_come_back_exactly_and_a_hand_edit_ends_the_approval(repo, stocked, layout):
    repo.write("a.py", "def check():\n    return same(a, b)\n")
    shelf = stocked(layout).shelf
    added = repo.add(
        "Mind the gap",
        *("--shelf", shelf, "--type", "decision", "--body", "It is wide."),
        *(f"--forbid={text}" for text in AWKWARD),
        *("--require", "same(a, b)", "--cite", "a.py#check"),
        *("--forbid-command", "git commit -m 'a;  b'"),
        *("--changes-with", "{docs,man}/**", "--path", "*.py", "--path", "!tests"),
    )
    repo.apply("edit", added["id"], "--forbid", "zebra()")
    record = repo.memory.get(added["id"])
    assert record.review == "approved"
    assert record.forbid == [*AWKWARD, "zebra()"]
    assert record.require == ["same(a, b)"]
    assert record.forbid_command == ["git commit -m 'a;  b'"]
    assert record.changes_with == ["{docs,man}/**"]
    assert record.paths == ["*.py", "!tests"]

    for path, data in repo.files().items():
        repo.write(path, data.replace(b"zebra()", b"okapi()"))
    assert repo.memory.get(added["id"]).review == "edited"

    repo.apply("edit", added["id"], "--clear", "forbid", "--clear", "forbid-command")
    record = repo.memory.get(added["id"])
    assert (record.forbid, record.forbid_command, record.require) == ([], [], ["same(a, b)"])
