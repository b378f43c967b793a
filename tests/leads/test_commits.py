import pytest


def test_a_lead_quotes_its_commit_and_cites_the_code(story):
    source = story.fix(subject="Fix truncated uploads (#12)")
    [lead] = story.leads()
    assert (lead["kind"], lead["title"]) == ("commit", "Fix truncated uploads")
    assert (lead["quote"], lead["source"]) == (story.why, source)
    assert lead["cites"] == ["upload.py#upload"]
    assert lead["key"]


def test_a_subject_that_names_nothing_gives_way_to_the_reason(story):
    story.fix(subject="Fix #12")
    assert story.leads()[0]["title"] == story.why.rstrip(".")


def test_lines_are_followed_through_a_move_and_a_formatter(story):
    story.fix()
    (story.repo.root / "upload.py").unlink()
    wrapped = story.after.replace("(force=True)", "(\n        force = True,\n    )")
    story.change("import os\n\n" + wrapped, "Tidy", "net/sending.py")
    assert story.leads()[0]["cites"] == ["net/sending.py#upload"]


@pytest.mark.parametrize("left", ["", "    # {line}\n", '    """\n    {line}\n    """\n'])
def test_a_reason_whose_code_is_gone_is_left_out(story, left):
    story.fix()
    line = "connection.flush_buffers(force=True)"
    story.change(story.after.replace(f"    {line}\n", left.format(line=line)), "Rework")
    assert story.leads() == []


def test_a_reason_about_a_name_that_is_gone_is_left_out(story):
    source = story.fix(f"{story.why} It must come before read_receipt.")
    assert story.sources() == [source]
    story.change(story.after.replace("read_receipt", "confirm"), "Rework")
    assert story.leads() == []


def test_a_reason_about_an_old_runtime_is_left_out(story, monkeypatch):
    with monkeypatch.context() as long_ago:
        long_ago.setenv("GIT_AUTHOR_DATE", "2012-01-01T12:00:00")
        story.fix(f"{story.why} That happens on Python 2.6.")
        lasting = story.fix_elsewhere("otter")
    recent = story.fix_elsewhere("walrus")
    assert story.sources() == [recent, lasting]


def test_a_fix_beats_a_feature_and_tests_give_nothing(story):
    fix = story.fix()
    sources = []
    for path, subject in (("queue.py", "Add a queue flush"), ("tests/queue.py", "Fix the queue")):
        story.change(story.before, "More", path)
        sources.append(story.change(story.after, f"{subject}\n\n{story.why} {path}", path))
    assert story.sources() == [fix, sources[0]]


def test_a_pull_request_is_described_in_its_merge(story):
    story.repo.git("switch", "--quiet", "--create", "topic")
    story.change(story.after, "wip")
    story.repo.git("switch", "--quiet", "main")
    message = f"Merge pull request #3 from dev/topic\n\nFlush every upload\n\n{story.why}"
    story.repo.git("merge", "--quiet", "--no-ff", "topic", "--message", message)
    [lead] = story.leads()
    assert (lead["title"], lead["quote"]) == ("Flush every upload", story.why)


def revert(story):
    undone = story.change(story.after, "Flush every upload").removeprefix("commit:")
    why = "Flushing makes the bucket hang, because it waits for more."
    story.change(story.before, f"Stop flushing\n\nThis reverts commit {undone}.\n\n{why}")


def test_a_revert_says_what_it_undid(story):
    revert(story)
    [lead] = story.leads()
    assert (lead["kind"], lead["note"]) == ("revert", "It undid: Flush every upload")
    assert lead["cites"] == ["upload.py#upload"]


@pytest.mark.parametrize(
    ("call", "subject"), [("flush_buffers", "Try again"), ("drain", 'Reland "Flush every upload"')]
)
def test_a_revert_that_did_not_last_is_left_out(story, call, subject):
    revert(story)
    story.change(story.after.replace("flush_buffers", call), subject)
    assert story.leads() == []


@pytest.mark.parametrize(
    ("subject", "kinds"),
    [("Fix truncated uploads for good", ["repeated-fix"]), ("Fix slow receipts", ["commit"])],
)
def test_a_fix_that_had_to_be_made_twice(story, monkeypatch, subject, kinds):
    with monkeypatch.context() as earlier:
        earlier.setenv("GIT_AUTHOR_DATE", "2020-01-01T12:00:00")
        first = story.fix(body="")
    story.change(story.after.replace("force=True", "wait=True"), f"{subject}\n\n{story.why}")
    leads = story.leads()
    assert [lead["kind"] for lead in leads] == kinds
    assert (first.removeprefix("commit:") in leads[0]["note"]) == (kinds == ["repeated-fix"])


def test_settings_odd_names_and_huge_files_change_nothing(story):
    path = 'b/naïve "up".py'
    story.change(story.before, "More", path)
    story.repo.write("table.py", "ROW = 'a generated row'\n" * 50_000)
    story.change(story.after, f"Fix truncated uploads\n\n{story.why}", path)
    with open(story.repo.root / ".git/config", "a") as config:
        config.write("[diff]\nnoprefix = true\nexternal = false\n[color]\nui = always\n")
        config.write("[core]\nquotepath = true\n[format]\npretty = oneline\n")
    assert story.leads()[0]["cites"] == [f"{path}#upload"]


def test_a_file_that_outgrew_the_limit_is_not_said_to_be_lacking(story):
    story.change(story.after + "ROW = 'a generated row'\n" * 50_000, f"Fix it\n\n{story.why}")
    done = story.repo.run("learn", "--from", "commits")
    assert (done.stdout, done.stderr) == ("There are no new leads.\n", "")


def test_a_shallow_clone_says_what_it_lacks(story, tmp_path):
    source = story.fix()
    clone = story.repo.clone(tmp_path / "clone", "--depth=1")
    done = clone.run("learn", "--from", "commits")
    assert "no new leads" in done.stdout
    assert "git fetch --unshallow" in done.stderr
    clone.git("fetch", "--quiet", "--unshallow")
    assert story.sources(where=clone) == [source]


@pytest.mark.parametrize("kept", ["blob:none", "tree:0"])
def test_a_partial_clone_says_what_it_lacks(story, tmp_path, kept):
    source = story.fix()
    story.repo.git("config", "uploadpack.allowFilter", "true")
    clone = story.repo.clone(tmp_path / "clone", f"--filter={kept}")
    done = clone.run("learn", "--from", "commits")
    assert "1 promising commit was not read" in done.stderr
    assert "git fetch --refetch --no-filter" in done.stderr
    clone.git("fetch", "--quiet", "--refetch", "--no-filter")
    assert story.sources(where=clone) == [source]


@pytest.mark.parametrize("init", [True, False])
def test_without_commits_there_are_no_leads(new_repo, init):
    assert new_repo(init=init).json("learn", "--from", "commits") == {"leads": []}


def test_a_second_run_reads_only_new_commits(story):
    old = story.fix()
    story.leads()
    # Without this object, the old commit's change cannot be read again.
    blob = story.repo.git("rev-parse", "HEAD~:upload.py").strip()
    (story.repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    new = story.fix_elsewhere("otter")
    assert sorted(story.sources()) == sorted([old, new])
