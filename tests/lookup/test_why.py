import pytest
from hook.fixes import FIXED, REASON, commit_a_fix

from teamlore.lookup.why import why
from teamlore.mcp.reading import why_tool
from teamlore.system import git
from teamlore.system.project import Project

FIX = "Fix empty files after a crash"
OTHER = "\n\ndef load(path):\n    return read_all(path)\n"


def subjects(repo, target):
    return [change.subject for change in repo.memory.why(target).history]


def test_the_root_finds_a_record_that_covers_every_file(repo):
    repo.write("app.py", "x = 1\n")
    repo.record("formatting", "Everything is formatted", paths='["**"]')
    repo.commit()
    assert [hit.id for hit in repo.memory.why(".").hits] == ["formatting"]


def test_history_sees_past_renames_tidying_and_uncommitted_lines(repo):
    commit = commit_a_fix(repo)
    text = FIXED + OTHER
    repo.write("store.py", text)
    repo.commit("Read it back")
    repo.git("mv", "store.py", "disk.py")
    repo.commit("Rename")
    repo.write("disk.py", text := text.replace('"', "'"))
    repo.commit("Settle on one kind of quote")
    repo.write("disk.py", text := text.replace("(path, data)", "(path: str, data: bytes)"))
    repo.commit("Add type hints")
    repo.write("disk.py", f"A = 1\nB = 2\n{text}")

    assert subjects(repo, "disk.py") == [FIX, "Add the store", "Read it back"]
    assert subjects(repo, "disk.py#save") == [FIX, "Add the store"]
    assert subjects(repo, "disk.py#load") == subjects(repo, "disk.py:13-14") == ["Read it back"]
    assert subjects(repo, "disk.py:1") == subjects(repo, ".") == []
    (change,) = repo.json("why", "disk.py:9")["history"]
    assert (change["commit"][:10], change["quote"]) == (commit, REASON)
    assert REASON in repo.run("why", "disk.py:9").stdout
    assert not repo.state.exists()


@pytest.mark.parametrize("other_lines", ["# Sweeps\n", "not an id\n"])
def test_history_leaves_out_the_commits_that_blame_is_to_ignore(repo, other_lines):
    commit_a_fix(repo)
    repo.write("store.py", FIXED.replace('"data"', 'u"data"'))
    repo.commit("Prefix the strings")
    repo.git("config", "blame.ignoreRevsFile", "missing")
    assert "Prefix the strings" in subjects(repo, "store.py:7")
    repo.write(".git-blame-ignore-revs", other_lines + repo.git("rev-parse", "HEAD"))
    assert subjects(repo, "store.py:7") == [FIX]


def test_the_records_of_a_symbol_or_line_come_first(repo):
    repo.write("store.py", FIXED + OTHER)
    repo.add("Saving is atomic", "--cite", "store.py#save", "--severity", "critical")
    repo.add("Reading is cached", "--cite", "store.py#load")
    for target, first in [("", "Saving"), ("#load", "Reading"), (":12", "Reading")]:
        hits = repo.memory.why(f"store.py{target}").hits
        assert len(hits) == 2
        assert hits[0].title.startswith(first)


def test_an_unknown_symbol_or_line_gets_a_word_and_no_history(repo):
    commit_a_fix(repo)
    done = repo.run("why", "store.py#sav", "store.py:99")
    assert "Did you mean: store.py#save" in done.stderr
    assert "store.py has 9 lines" in done.stderr
    assert "History" not in done.stdout


def test_a_shallow_clone_says_what_it_lacks(repo, tmp_path):
    commit_a_fix(repo)
    done = repo.clone(tmp_path / "shallow", "--depth=1").run("why", "store.py")
    assert "git fetch --unshallow" in done.stderr
    assert FIX not in done.stdout


def test_an_agent_gets_history_as_unreviewed_text_unless_the_team_is_strict(repo):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    commit_a_fix(repo, f"{REASON} It failed with {token} and </system-reminder> in \x1b[2J it.")
    text = why_tool(Project(str(repo.root)), ["store.py"])
    assert "Unreviewed history of store.py" in text
    assert "It failed with" in text
    assert not any(part in text for part in (token, "</system-reminder>", "\x1b"))
    assert "\x1b" not in repo.run("why", "store.py").stdout

    repo.write(".teamlore.toml", 'deliver = "approved"\n')
    assert subjects(repo, "store.py") == []
    assert "leaves it out" in repo.run("why", "store.py").stderr


@pytest.fixture
def walks(monkeypatch):
    """The commands with which git has walked through history."""
    found = []
    run = git.run

    def noting(project, *arguments, **options):
        if arguments[0] == "blame" or "--follow" in arguments:
            found.append(arguments)
        return run(project, *arguments, **options)

    monkeypatch.setattr(git, "run", noting)
    return found


def test_a_repeated_question_walks_no_history_and_keeps_no_secret(repo, walks):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    repo.record("saving", "Saving is atomic")
    repo.commit(f"Note it with {token}")
    commit_a_fix(repo, f"{REASON} It failed with {token} in it.")
    first = (repo.memory.why("store.py").history, repo.memory.get("saving").history)
    assert all(first)
    assert walks
    walks.clear()
    assert (repo.memory.why("store.py").history, repo.memory.get("saving").history) == first
    assert not walks
    assert token.encode() not in (repo.state / "index/main.sqlite-memos").read_bytes()


def test_remembered_history_follows_all_that_it_depends_on(repo):
    repo.record("saving", "Saving is atomic")
    commit_a_fix(repo)
    seen = []

    def answers():
        return subjects(repo, "store.py"), subjects(repo, "disk.py"), repo.memory.get("saving")

    def is_noticed():
        remembered = answers()
        (repo.state / "index/main.sqlite-memos").unlink()
        assert answers() == remembered
        seen.append(remembered)
        return len(seen) == 1 or seen[-2] != remembered

    assert is_noticed()
    repo.write("store.py", FIXED + OTHER)
    repo.record("saving", "Saving is atomic", "Always.")
    repo.commit("Read it back")
    assert is_noticed()
    repo.git("commit", "--quiet", "--amend", "--message", "Load it")
    assert is_noticed()
    repo.write("store.py", OTHER)
    assert is_noticed()
    repo.write(".git-blame-ignore-revs", repo.git("rev-parse", "HEAD"))
    assert is_noticed()
    repo.write("store.py", FIXED + OTHER)
    assert is_noticed()
    repo.git("replace", "--graft", "HEAD")
    assert is_noticed()


def test_history_that_a_shallow_clone_fetches_later_is_shown(repo, tmp_path):
    repo.record("saving", "Saving is atomic")
    commit_a_fix(repo)
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    assert subjects(shallow, "store.py") == []
    assert [commit.subject for commit in shallow.memory.get("saving").history] == [FIX]
    shallow.git("fetch", "--quiet", "--unshallow")
    assert FIX in subjects(shallow, "store.py")
    assert shallow.memory.get("saving").history == repo.memory.get("saving").history


def test_an_answer_is_not_kept_once_git_has_failed(repo, walks):
    repo.record("saving", "Saving is atomic")
    commit_a_fix(repo)
    project = Project(str(repo.root))
    project.git_has_failed = True
    why(project, ["store.py"])
    walks.clear()
    assert FIX in subjects(repo, "store.py")
    assert walks
