"""The gate holds an edit back until the agent has seen the critical records about the file."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hook.answers import build_the_index, context, denied, edit, reason, shell


def test_the_gate_and_its_settings(repo):
    repo.write("a.py", "x = 1\n")
    repo.write("b.py", "x = 1\n")
    repo.add("Critical", "--cite", "a.py", "--severity", "critical")
    repo.add("Standard", "--cite", "b.py")

    answer = edit(repo, "b.py")
    assert not denied(answer)
    assert "Standard" in context(answer)
    assert denied(edit(repo, "b.py", session_id="all", env={"TEAMLORE_GATE": "all"}))
    assert not denied(edit(repo, "a.py", session_id="off", env={"TEAMLORE_GATE": "off"}))

    # Reading the file delivers its records, which opens the gate.
    repo.hook("claude", "after-tool", tool_name="Read", tool_input={"file_path": "a.py"})
    assert edit(repo, "a.py") == {}

    # So does looking the record up.
    output = repo.run("show", "critical").stdout
    shell(repo, "after-tool", "teamlore show critical", session_id="own", tool_response=output)
    assert edit(repo, "a.py", session_id="own") == {}

    assert denied(shell(repo, "before-tool", "sed -i s/1/2/ a.py", session_id="sh"))


def test_one_refusal_names_every_record_even_in_another_worktree(repo):
    repo.write("a.py", "x = 1\n")
    records = []
    for title in "ABC":
        body = f"{title} " * 200
        records.append(repo.add(title, "--cite", "a.py", "--severity", "critical", "--body", body))
    repo.commit()
    tree = repo.worktree(repo.root / ".claude/worktrees/w")
    shell(repo, "after-tool", f"head -1 {records[0]['path']}")

    answer = edit(repo, str(tree.root / "a.py"))

    for record in records:
        assert record["id"] in reason(answer)
    assert denied(edit(repo, str(tree.root / "lore/x.md")))


def test_the_gate_follows_moved_code(repo):
    repo.write("a.py", "def post(entry):\n    return store(entry)\n")
    repo.add("Critical", "--cite", "a.py#post", "--severity", "critical")
    (repo.root / "a.py").rename(repo.root / "b.py")
    repo.run("list")
    assert denied(edit(repo, "b.py"))


def test_where_nothing_can_be_remembered_nothing_is_refused(repo):
    repo.write("a.py", "x = 1\n")
    repo.add("Critical", "--cite", "a.py", "--severity", "critical")
    repo.write(".git/teamlore/contexts", "in the way")
    assert edit(repo, "a.py") == {}


MONEY = """\
RATE = 2


@cached
def total(a):
    return round(a, RATE)


def label(a):
    return str(a)
"""


def patch(*lines):
    text = "\n".join(["*** Begin Patch", "*** Update File: money.py", *lines, "*** End Patch"])
    return "apply_patch", {"command": text}


def replacing(old, new):
    return "Edit", {"file_path": "money.py", "old_string": old, "new_string": new}


def several(*pairs):
    edits = [{"old_string": old, "new_string": new} for old, new in pairs]
    return "MultiEdit", {"file_path": "money.py", "edits": edits}


def writing(text):
    return "Write", {"file_path": "money.py", "content": text}


def inserting(line, text):
    return "str_replace_editor", {"path": "money.py", "insert_line": line, "new_str": text}


def running(command):
    return "Bash", {"command": command}


ELSEWHERE = [
    replacing("str(a)", "repr(a)"),
    replacing("RATE = 2", "import math\n\nRATE = 2"),
    replacing("RATE)\n\n\ndef label", "RATE)\n\n\ndef new():\n    pass\n\n\ndef label"),
    several(("str(a)", "repr(a)"), ("repr(a)", "ascii(a)")),
    writing(MONEY.replace("str(a)", "repr(a)")),
    inserting(1, "SIGN = 1"),
    patch("@@ def label(a):", "-    return str(a)", "+    return repr(a)"),
    patch("@@", "     return round(a, RATE)", " ", " ", "-def label(a):", "+def name(a):"),
    running("sed -i 's/str(a)/repr(a)/' money.py"),
    running("sed -i '10s/(a)/(b)/' money.py"),
    running("sed -i s/absent/other/ money.py other.py"),
    running("sed -i s/str/repr/ *.py"),
    running("cat >> money.py <<'END'\n\ndef new():\n    pass\nEND"),
]
IN_THE_CITED_CODE = [
    replacing("round(a, RATE)", "round(a)"),
    replacing("(a)", "(amount)"),
    replacing("def total(a):", "def total(a):\n    a = abs(a)"),
    several(("str(a)", "repr(a)"), ("round", "floor")),
    writing(MONEY.replace("round", "floor")),
    writing(""),
    inserting(5, "    a = abs(a)"),
    patch("@@", "-    return round(a, RATE)", "+    return a"),
    running("sed -i 's/round/floor/g' money.py"),
]
NOT_UNDERSTOOD = [
    replacing("no such text", "other text"),
    patch("*** Move to: cash.py", "@@", "-RATE = 2", "+RATE = 3"),
    running("sed -i 's/r.*d/floor/' money.py"),
    running("sed -i s/str/repr/ money.py && perl -pi -e s/round/floor/ money.py"),
    running("rm money.py"),
    running("for f in *.py; do perl -pi -e s/a/b/ $f; done"),
    running("find . -name '*.py' -exec sed -i s/round/floor/ {} +"),
    running("patch -p1 <<'END'\n--- a/money.py\n+++ b/money.py\n@@ -1 +1 @@\n-a\n+b\nEND"),
    ("mcp__serena__replace_symbol_body", {"relative_path": "money.py", "name_path": "total"}),
]


@pytest.mark.parametrize("cited", ["money.py#total", "money.py:4-6"])
def test_only_an_edit_of_the_cited_code_is_held_back(repo, cited):
    repo.write("money.py", MONEY.replace("\n", "\r\n"))
    repo.add("Critical", "--cite", cited, "--severity", "critical")

    def is_held_back(call):
        name, arguments = call
        payload = {"tool_name": name, "tool_input": arguments, "session_id": str(call)}
        return denied(repo.hook("claude", "before-tool", **payload))

    assert [call for call in ELSEWHERE if is_held_back(call)] == []
    assert [call for call in IN_THE_CITED_CODE + NOT_UNDERSTOOD if not is_held_back(call)] == []


def test_each_cited_symbol_of_a_file_has_its_own_refusal(repo):
    repo.write("money.py", MONEY)
    repo.add("Totals", "--cite", "money.py#total", "--severity", "critical")
    repo.add("Labels", "--cite", "money.py#label", "--severity", "critical")
    for old, title, other in (("round", "Totals", "Labels"), ("str(", "Labels", "Totals")):
        name, arguments = replacing(old, "f(")
        answer = repo.hook("claude", "before-tool", tool_name=name, tool_input=arguments)
        assert title in reason(answer)
        assert other not in reason(answer)


def test_edits_that_are_made_together_do_not_all_pass(repo):
    repo.write("a.py", "x = 1\n")
    repo.add("Critical", "--cite", "a.py", "--severity", "critical", "--body", "The remedy.")
    build_the_index(repo)
    for session in "abcdef":
        with ThreadPoolExecutor(3) as pool:
            hooks = [pool.submit(edit, repo, "a.py", session_id=session) for _ in range(3)]
        answers = [hook.result() for hook in hooks]
        assert any(denied(answer) and "The remedy." in reason(answer) for answer in answers)
        assert edit(repo, "a.py", session_id=session) == {}


def test_the_retry_passes_though_the_refusal_had_no_room_for_every_record(repo):
    repo.write("a.py", "x = 1\n")
    for number in range(30):
        repo.record(f"n{number}", f"Rule {number}", severity="critical", cites="[a.py]")
    assert "more left out" in reason(edit(repo, "a.py"))
    assert not denied(edit(repo, "a.py"))


def test_a_glimpse_of_the_record_does_not_open_the_gate(repo):
    repo.write("a.py", "x = 1\n")
    flags = ("--cite", "a.py", "--severity", "critical", "--body", "Why.\n\nThe remedy.")
    path = repo.add("Critical", *flags)["path"]
    text = (repo.root / path).read_text()
    for session, output in (("glimpse", text.partition("The remedy")[0]), ("whole", text)):
        read = {"tool_name": "Read", "tool_input": {"file_path": path}, "tool_response": output}
        repo.hook("claude", "after-tool", session_id=session, **read)
        assert denied(edit(repo, "a.py", session_id=session)) == (session == "glimpse")
