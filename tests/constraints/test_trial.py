"""What a person and an agent learn of a constraint before it is approved."""

import urllib.request

import pytest

from teamlore.constraints import trial, trial_words
from teamlore.constraints.constraint import Constraint
from teamlore.mcp import proposing
from teamlore.model import citation
from teamlore.proposals import inbox
from teamlore.proposals.review.preview import preview_of
from teamlore.system.project import Project

NO_PRINT = Constraint("forbid", "print(...)", paths=["src/**"])
FLAGS = ("--forbid", "print(...)", "--path", "src/**")


def tried(repo, constraint, **options):
    (result,) = trial.run(Project(str(repo.root)), [constraint], **({"seconds": 600} | options))
    return result


def commit(repo, subject, files):
    for path, text in files.items():
        repo.write(path, text)
    repo.commit(subject)


def subjects(result):
    return [stopped.subject for stopped in result.first_stopped]


def tried_in_review(repo, *command):
    project = Project(str(repo.root))
    receipt = repo.json(*command)
    preview = preview_of(project, inbox.load(project, receipt["proposal"]))
    repo.run("accept", receipt["proposal"], "--yes")
    texts = [result.text for result in preview.trials]
    assert [result["text"] for result in receipt["trials"]] == texts
    return texts


def test_only_commits_that_add_a_match_are_stopped(repo):
    commit(repo, "Start", {"src/a.py": "x = 1\n", "tool.py": "print(0)\n"})
    repo.git("switch", "-qc", "side")
    commit(repo, "Debug", {"src/a.py": "x = 1\nprint(x)\n"})
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "side", "-m", "Merge")
    commit(repo, "Reformat", {"src/a.py": "x = 1\nprint(\n    x,\n)  # print(y)\n"})
    commit(repo, "Move", {"src/a.py": "x = 1\n", "src/b é.py": "print(x)\n"})

    result = tried(repo, NO_PRINT)
    assert (result.commits, result.stopped, subjects(result)) == (4, 1, ["Debug"])
    assert result.first_matches == [trial.Place("src/b é.py", 1, "print(x)")]
    assert (result.files, result.warnings, result.cut_short_by) == (2, [], None)


@pytest.mark.parametrize(
    ("old", "new", "stopped"),
    [
        ("/*\nfunc a() {\n}\nfunc b() {\n\tpanic(1)\n}\nfunc c() {\n}\n*/\n", None, ["Change"]),
        ("var s = `\n}\nx\n}\n`\n", "var s = `\n}\npanic(1)\n}\n`\n", []),
        (
            "func a() {\n}\nfunc b() {\n}\n",
            "func a() {\n}\nfunc b() {\n\tpanic(1)\n}\n",
            ["Change"],
        ),
    ],
)
def test_skipping_unchanged_definitions_changes_no_verdict(repo, old, new, stopped):
    uncommented = old.replace("/*\n", "").replace("*/\n", "")
    commit(repo, "Start", {"a.go": f"package a\n{old}"})
    commit(repo, "Change", {"a.go": f"package a\n{new or uncommented}"})
    assert subjects(tried(repo, Constraint("forbid", "panic(...)"))) == stopped


def test_a_require_stops_a_removal_but_not_a_move(repo):
    locked = "def post(book):\n    with book.lock:\n        book.add()\n"
    commit(repo, "Start", {"a.py": locked})
    commit(repo, "Unlock", {"a.py": "def post(book):\n    book.add()\n"})
    commit(repo, "Lock", {"a.py": locked})
    commit(repo, "Move away", {"a.py": "x = 1\n", "b.py": locked})
    commit(repo, "Move back", {"a.py": locked, "b.py": "x = 1\n"})
    cites = [citation.parse("a.py#post")]
    result = tried(repo, Constraint("require", "with book.lock:", cites=cites))
    assert (result.matches, subjects(result)) == (1, ["Unlock"])


def test_changes_with_counts_the_commits_that_lacked_company(repo):
    commit(repo, "Both", {"src/a.py": "x = 0\n", "NEWS.md": "0\n"})
    commit(repo, "Comment", {"src/a.py": "x = 0  # none\n"})
    commit(repo, "Elsewhere", {"b.py": "y = 0\n"})
    for number in (1, 2, 3):
        commit(repo, f"Alone {number}", {"src/a.py": f"x = {number}\n"})
    result = tried(repo, Constraint("changes_with", "NEWS.md", paths=["src/**"]))
    assert (result.commits, result.touching, result.stopped) == (6, 5, 3)
    assert result.warnings == [
        "It looks too wide: it would have stopped 60% of the commits to its files."
    ]


def test_globs_that_match_nothing_and_a_common_habit_are_warned_of(repo):
    repo.write("src/a.py", "print(1)\n" * 20)
    assert "in 20 places" in tried(repo, NO_PRINT).warnings[0]
    assert tried(repo, Constraint("changes_with", "NEWS", paths=["src/**", "lib/**"])).warnings == [
        "Its path `lib/**` matches no file.",
        "No file matches `NEWS`.",
    ]
    (warning,) = tried(repo, Constraint("forbid", "x", paths=["src/**", "!*.py"])).warnings
    assert "Its paths match no file" in warning


def test_a_command_is_found_where_scripts_run_it(repo):
    repo.write("Makefile", "all:\n\t@cd web && CI=1 npm install\n\tpnpm install\n# npm install\n")
    repo.write(".github/workflows/a.yml", "steps:\n  - run: sudo npm install -g x\n")
    repo.write("bin/setup", "#!/bin/sh\necho 'no npm install'\nnpm install\n")
    repo.write("package.json", '{"scripts": {\n"a": "npm install",\n"b": "npm test"\n}}\n')
    repo.write("README", "npm install\n")
    result = tried(repo, Constraint("forbid_command", "npm install"))
    assert (result.matches, result.matching_files, len(result.warnings)) == (4, 4, 1)
    assert [place.line for place in result.first_matches] == [2, 2, 3]


def test_a_trial_says_how_far_it_could_look(repo, tmp_path_factory):
    for number in range(4):
        commit(repo, f"Print {number}", {"src/a.py": "print(1)\n" * (number + 1)})
    repo.git("config", "uploadpack.allowFilter", "true")

    shallow = tried(repo.clone(tmp_path_factory.mktemp("shallow"), "--depth=2"), NO_PRINT)
    assert (shallow.commits, shallow.stopped, shallow.cut_short_by) == (1, 1, "shallow-clone")
    for missing in ("blob:none", "tree:0"):
        clone = repo.clone(tmp_path_factory.mktemp("partial"), f"--filter={missing}")
        partial = tried(clone, NO_PRINT)
        assert (partial.matches, partial.commits, partial.cut_short_by) == (4, 0, "partial-clone")
    late = trial_words.brief(tried(repo, NO_PRINT, seconds=-1))
    assert "could not be read, or not in time: 1 of" in late and "no time for more" in late


def test_what_is_new_or_reaches_other_code_is_tried(repo):
    commit(repo, "Start", {"src/a.py": "x = 1\n"})
    repo.record("a", "Log", forbid="['print(...)']", paths="[src/**]")
    assert tried_in_review(repo, "confirm", "a") == ["print(...)"]
    assert tried_in_review(repo, "edit", "a", "--tag", "logs") == []
    assert tried_in_review(repo, "edit", "a", "--forbid", "exit(...)") == ["exit(...)"]
    assert tried_in_review(repo, "edit", "a", "--path", "lib/**") == ["print(...)", "exit(...)"]
    assert tried_in_review(repo, "retire", "a") == []
    assert len(tried_in_review(repo, "edit", "a", "--clear", "status")) == 2


def test_quoted_code_is_text_and_has_no_secret(repo, address):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    code = f'print("<b>\x1b[2J", "{"x " * 40}{token}")\n'
    commit(repo, f"<b>Use {token}", {"src/a.py": code})
    proposed = repo.run("propose", "Log", *FLAGS).stdout
    assert "It matches 1 place today, in 1 file. It would have stopped 1 of" in proposed
    with urllib.request.urlopen(address) as answer:
        page = answer.read().decode()
    reviewed = repo.run("review", status=None).stdout
    added = repo.run("add", "Use the logger", *FLAGS, "--yes").stdout
    for shown in (page, reviewed, added):
        assert "src/a.py:1" in shown and "Use ghp_[redacted]" in shown
        assert "\x1b" not in shown and token[:8] not in shown
    assert "src/a.py:1: print(" in reviewed and "src/a.py:1: print(" in added
    assert "print(&#34;&lt;b&gt;" in page and "<b>" not in page


def test_an_agent_is_told_and_a_form_never_hides_the_trial(repo):
    repo.write("src/a.py", "print(1)\n" * 20)
    talk = proposing.propose_tool(
        Project(str(repo.root)), "agent", True, title="Log", forbid=["print(...)"]
    )
    with pytest.raises(StopIteration) as end:
        next(talk)
    assert "It looks too wide" in end.value.value and "cannot show all" in end.value.value
