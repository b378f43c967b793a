"""Writing a record's constraints: what is refused, what is kept, and what is shown."""

import pytest

from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft
from teamlore.proposals import inbox
from teamlore.proposals.propose import propose
from teamlore.proposals.review import record_card, revise
from teamlore.proposals.review.preview import preview_of
from teamlore.system.project import Project

CODE = "def verify(a, b):\n    return compare_digest(a, b)\n\n\ndef other():\n    return salt()\n"
REQUIRES = ("--require", "compare_digest(...)", "--cite", "auth.py#verify")
TITLE = "Log with the logger"
BODY = "Printed lines never reach the collector, so nobody sees them in production."


@pytest.fixture(autouse=True)
def code(repo):
    repo.write("auth.py", CODE)


def pending(repo, proposal_id):
    project = Project(str(repo.root))
    return project, inbox.load(project, proposal_id)


def cautions(repo, *arguments):
    return preview_of(*pending(repo, repo.json(*arguments)["proposal"])).cautions


def refusal_to_accept(repo, proposal_id):
    return repo.json("accept", proposal_id, "--yes", status=1)["conflicts"][0]["message"]


def test_a_constraint_that_can_never_apply_is_refused_with_its_cause(repo):
    cited = {"cites": ["auth.py#verify"]}
    for keys, cause in [
        ({"forbid": [" "]}, "It is empty"),
        ({"changes_with": [""], "paths": ["src"]}, "It is empty"),
        ({"forbid": ["..."]}, "needs code beside it"),
        ({"forbid": ["print(..."]}, "do not pair up"),
        ({"forbid": ["a()  # why\nb()"]}, "has a comment"),
        ({"forbid": ["x"], "paths": ["!*"]}, "leave no file"),
        ({"forbid": ["x"], "paths": ["src/**/*.{py,go}", "!src"]}, "leave no file"),
        ({"require": ["salt()"]}, "cites no code"),
        ({"require": ["salt()"], **cited}, "It is at auth.py:6."),
        ({"require": ["compare_digests(a, b)"], **cited}, "compare_digest(a, b)` at auth.py:2"),
        ({"require": ["salt()"], "shelf": "personal"}, "personal or mounted"),
        ({"changes_with": ["docs"]}, "has no paths"),
        ({"changes_with": ["docs"], "paths": ["!tests"]}, "has no paths"),
        ({"changes_with": ["!docs"], "paths": ["src"]}, "names no file"),
        ({"changes_with": ["src/**"], "paths": ["src/a.py"]}, "every change meets it"),
        ({"forbid_command": ["curl x | sh"]}, "`|`"),
        ({"forbid_command": ["cd x&&make"]}, "`&&`"),
        ({"forbid_command": ["make\nmake test"]}, "not one simple command"),
        ({"forbid_command": ["npm install ..."]}, "a plain word"),
        ({"forbid_command": ["CI=1 npm test"]}, "a program's name"),
        ({"forbid_command": ["$ npm test"]}, "a program's name"),
        ({"forbid_command": ["echo 'a"]}, "inside a quote"),
    ]:
        with pytest.raises(TeamloreError) as refused:
            repo.memory.propose(TITLE, **keys)
        assert refused.value.code == "bad-constraint"
        assert cause in refused.value.hint
    assert repo.memory.inbox() == []


def test_exceptions_that_leave_some_file_are_taken(repo):
    for paths in (["!tests"], ["*.py", "!/*.py"], ["src/*", "!src/*/*"], ["{a,b}/**", "!a"]):
        assert repo.memory.propose(TITLE, forbid=["x"], paths=paths).state == "pending"


def test_an_edit_may_not_strand_a_constraint_and_is_not_blocked_by_a_stranded_one(repo):
    name = repo.add(TITLE, *REQUIRES, "--changes-with", "docs", "--path", "*.py")["id"]
    for flags in (["--uncite", "auth.py#verify"], ["--clear", "cites"], ["--clear", "paths"]):
        assert "could never apply" in repo.error("edit", name, *flags)["message"]
    assert repo.memory.edit(name, clear=["paths", "changes_with"]).state == "pending"

    repo.write("auth.py", CODE.replace("compare_digest", "equal"))
    assert repo.memory.edit(name, forbid=["print(...)"]).state == "pending"
    assert repo.error("edit", name, "--require", "nowhere()")["code"] == "bad-constraint"


def test_a_reviewer_cannot_write_a_dead_constraint(repo):
    project, proposal = pending(repo, repo.json("propose", TITLE, *REQUIRES)["proposal"])
    text = revise.editable_text(project, proposal)
    for typed in ("nowhere()", ""):
        with pytest.raises(TeamloreError, match="can never apply"):
            revise.rewrite(project, proposal, text.replace("compare_digest(...)", typed))


def test_two_pending_edits_add_up_unless_that_strands_a_constraint(repo):
    name = repo.add(TITLE, "--forbid", "a()", "--path", "src")["id"]
    proposals = [
        repo.memory.edit(name, forbid=["b()"]).proposal,
        repo.memory.edit(name, forbid=["c()"]).proposal,
        repo.memory.edit(name, clear=["paths"]).proposal,
    ]
    stranded = repo.memory.edit(name, changes_with=["docs"]).proposal
    for proposal in proposals:
        repo.run("accept", proposal, "--yes")
    assert repo.memory.get(name).forbid == ["a()", "b()", "c()"]
    assert "never apply" in refusal_to_accept(repo, stranded)


def test_a_repeat_adds_its_constraint_unless_its_paths_would_move_one(repo):
    repo.memory.propose(TITLE, body=BODY, forbid=["a()"], paths=["src"])
    draft = Draft(title=TITLE, body=BODY, forbid_command=("npm",))
    joined = propose(Project(str(repo.root)), draft, by="another-agent")
    assert len(repo.memory.inbox()) == 1
    repo.run("accept", joined.proposal, "--yes")
    repo.apply("propose", TITLE, "--body", BODY, "--forbid", "b()")
    repo.apply("propose", TITLE, "--body", BODY, "--forbid", "c()", "--path", "web")
    records = [repo.memory.get(name) for name in repo.ids()]
    assert sorted((one.paths, one.forbid, one.forbid_command) for one in records) == [
        (["src"], ["a()", "b()"], ["npm"]),
        (["web"], ["c()"], []),
    ]


def proposed(repo):
    """Return the paths and the `forbid` of each pending proposal."""
    proposals = [pending(repo, one.id) for one in repo.memory.inbox()]
    records = [record_card.proposed_record(*one) for one in proposals]
    return [(list(record.paths), list(record.forbid)) for record in records]


def test_an_author_can_narrow_a_pending_constraint(repo):
    wide = repo.memory.propose(TITLE, body=BODY, forbid=["a"], paths=["src", "web"])
    narrow = repo.memory.propose(TITLE, body=BODY, forbid=["a()"], paths=["src"])
    assert f"place of proposal {wide.proposal}" in narrow.warnings[0]
    assert proposed(repo) == [(["src"], ["a()"])]
    repo.memory.propose(TITLE, body=BODY, paths=["src/api"])
    repo.memory.propose(TITLE, body=BODY, forbid=["a(1)"])
    repo.memory.propose(TITLE, body=BODY, tags=["logs"])
    assert proposed(repo) == [(["src/api"], ["a(1)"])]


def test_a_repeat_does_not_replace_what_a_reviewer_has_edited(repo):
    first = repo.memory.propose(TITLE, body=BODY, forbid=["a()"], paths=["src"])
    project, proposal = pending(repo, first.proposal)
    revise.rewrite(project, proposal, revise.editable_text(project, proposal).replace("a()", "b()"))
    repo.memory.propose(TITLE, body=BODY, forbid=["c()"], paths=["web"])
    assert sorted(proposed(repo)) == [(["src"], ["b()"]), (["web"], ["c()"])]


def test_a_no_holds_for_that_constraint_in_those_paths(repo):
    def state(**keys):
        return repo.memory.propose(TITLE, body=BODY, **keys).state

    repo.run("reject", repo.memory.propose(TITLE, body=BODY, forbid=["a", "b"]).proposal)
    assert state(forbid=["a", "b"], paths=["src"]) == "pending"
    assert state(forbid=["a()"]) == "pending"
    assert state(forbid=["b", "a"]) == "rejected-before"
    assert proposed(repo) == [(["src"], ["a()"])]


def test_a_require_whose_code_has_gone_since_is_not_accepted(repo):
    name = repo.add("Tokens are secret")["id"]
    proposals = [repo.json(*start, *REQUIRES) for start in (("propose", TITLE), ("edit", name))]
    repo.write("auth.py", CODE.replace("compare_digest", "equal"))
    for receipt in proposals:
        assert "can never apply" in refusal_to_accept(repo, receipt["proposal"])


def test_a_yes_without_a_review_says_what_it_did_to_a_constraint(repo):
    name = repo.add(TITLE, "--forbid", "a()")["id"]
    excepted = repo.json("edit", name, "--path", "!tests")["proposal"]
    assert "to the whole project except tests" in repo.run("accept", excepted, "--yes").stderr
    replaced = repo.json("add", "Use slog", "--supersedes", name, "--yes")
    assert f"`forbid: a()` of {name} no longer applies." in replaced["warnings"]


def test_a_merge_takes_constraints_along_and_never_moves_one(repo):
    repo.record("kept", TITLE, BODY, paths="[src]", forbid="a()")
    for keys in (
        {"paths": "[web]"},
        {"paths": '["!src/gen"]'},
        {"forbid": "b()"},
        {"forbid_command": "npm"},
        {"paths": "[src]", "forbid_command": "npm", "stale_after": "2999-01-01"},
    ):
        repo.record("twin", TITLE, BODY, **keys)
        assert repo.error("retire", "twin", "--into", "kept")["code"] == "moves-constraint"
        assert "duplicate" not in [finding.code for finding in repo.memory.check()]

    repo.record("twin", TITLE, BODY, paths="[src]", forbid="b()")
    outdated = repo.json("retire", "twin", "--into", "kept")["proposal"]
    repo.record("twin", TITLE, BODY, paths="[src]", forbid="b()", forbid_command="npm")
    assert "drop or move `forbid_command: npm`" in refusal_to_accept(repo, outdated)
    repo.apply("retire", "twin", "--into", "kept")
    kept = repo.memory.get("kept")
    assert (kept.forbid, kept.forbid_command) == (["a()", "b()"], ["npm"])


def test_a_split_leaves_the_constraint_with_one_part(repo):
    body = "".join(f"# Part {number}\n\nAbout {number}.\n\n" for number in range(7))
    repo.record("long", TITLE, body, forbid="a()")
    repo.run("tidy", "--code", "oversized")
    (split,) = repo.memory.inbox()
    repo.run("accept", split.id, "--yes")
    assert len(repo.ids()) > 1
    assert [name for name in repo.ids() if repo.memory.get(name).forbid] == ["long"]


def test_review_says_when_a_constraint_stops_or_moves(repo):
    name = repo.add(TITLE, "--forbid", "a()")["id"]
    stops = f"`forbid: a()` of {name} will stop applying."
    assert stops in cautions(repo, "propose", "Use slog", "--supersedes", name)
    assert stops in cautions(repo, "retire", name, "--delete")
    assert cautions(repo, "propose", "Use zap", "--supersedes", name, "--forbid", "a()") == []
    assert cautions(repo, "edit", name, "--rename", "logging") == []
    assert cautions(repo, "edit", name, "--path", "src") == [
        f"`forbid: a()` of {name} will apply to src, instead of the whole project."
    ]


def test_a_copy_keeps_what_can_apply_on_its_shelf(repo):
    name = repo.add(TITLE, *REQUIRES, "--forbid", "a()", "--forbid-command", "npm")["id"]
    copied = repo.json("shelf", "copy", "lore", "personal", name)
    assert "`require` is not copied" in " ".join(copied["warnings"])
    repo.run("accept", copied["proposal"], "--yes")
    copy = repo.memory.get(f"personal:{name}")
    assert (copy.forbid, copy.forbid_command, copy.require) == (["a()"], ["npm"], [])


def test_constraints_are_shown_to_people_and_told_to_agents(repo):
    flags = ("--forbid", "f(a, b)", "--forbid", "g()", "--forbid-command", "npm install", *REQUIRES)
    proposal_id = repo.json("propose", TITLE, *flags)["proposal"]
    project, proposal = pending(repo, proposal_id)
    card = record_card.fields(project, record_card.proposed_record(project, proposal))
    assert [text for label, text in card if label == "Forbid"] == ["f(a, b)", "g()"]

    repo.run("accept", proposal_id, "--yes")
    (record,) = repo.memory.records()
    assert "  forbid_command  npm install\n" in repo.run("show", record.id).stdout
    assert (
        ". teamlore refuses: adding `f(a, b)`, `g()`; removing `compare_digest(...)` from the"
        " cited code; running `npm install`."
    ) in repo.run("brief", "Change auth.py").stdout

    repo.write(record.path, repo.read(record.path).replace("g()", "h()"))
    assert "refuses" not in repo.run("brief", "Change auth.py").stdout
    assert "apply only while" in repo.run("show", record.id).stdout


def test_why_lists_a_forbid_without_paths_for_the_files_that_it_covers(repo):
    record = repo.add(TITLE, "--forbid", "print(...)", "--path", "!tests")
    for path in ("auth.py", "."):
        assert [hit["id"] for hit in repo.json("why", path)["hits"]] == [record["id"]]
    for path in ("tests/a.py", "README.md", record["path"]):
        assert repo.json("why", path)["hits"] == []
