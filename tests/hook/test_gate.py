"""The gate holds an edit back until the agent has seen the critical records about the file."""

from hook.answers import context, denied, edit, shell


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
    reason = answer["hookSpecificOutput"]["permissionDecisionReason"]
    for record in records:
        assert record["id"] in reason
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
