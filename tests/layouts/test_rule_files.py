"""Instruction files and other tools' rule files, as shelves that need no set-up."""

import pytest

from teamlore.layouts.rules import scope

AGENTS = """\
# Billing

Read this before you touch invoices.

## Testing

Run the zeppelin suite before every push, since it is not part of CI.

```sh
## not a heading
```

### Fixtures

Never share a fixture between two tenants.

## Releases

Tag from the main branch.
"""
TESTING = "instructions:AGENTS/testing"


def why(repo, path):
    return [hit.id for hit in repo.memory.why(path).hits]


def test_each_section_is_a_record_whose_id_outlasts_changes_to_the_others(repo):
    repo.write("AGENTS.md", AGENTS)
    ids = {"intro", "testing", "testing/fixtures", "releases"}
    assert set(repo.ids()) == {f"instructions:AGENTS/{name}" for name in ids}
    assert repo.found("zeppelin") == [TESTING]
    repo.write("AGENTS.md", AGENTS.replace("## Testing", "## Style\n\nUse tabs.\n\n## Testing"))
    assert repo.found("tabs") == ["instructions:AGENTS/style"]
    assert "zeppelin suite" in repo.run("show", TESTING).stdout


@pytest.mark.parametrize(
    ("path", "keys", "is_always", "globs"),
    [
        (".cursor/rules/a.mdc", "globs: *.ts,*.tsx\nalwaysApply: false", False, ("*.ts", "*.tsx")),
        (".cursor/rules/a.mdc", "globs: **/*.{ts,tsx}, a/*", False, ("**/*.{ts,tsx}", "a/*")),
        (
            ".cursor/rules/a.mdc",
            'description: Use: x\nglobs: ["a/*", "b/*"]',
            False,
            ("a/*", "b/*"),
        ),
        (".cursor/rules/a.mdc", "globs:\n  - *.ts\n  - *.js # too", False, ("*.ts", "*.js")),
        (".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: true", True, ()),
        (".cursor/rules/a.mdc", "description: For migrations\nglobs: null", False, ()),
        ("web/.cursor/rules/a.mdc", "globs: *.ts", False, ("web/**/*.ts",)),
        ("web/.cursor/rules/a.mdc", "alwaysApply: true", False, ("web/**",)),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', True, ("**",)),
        (".github/instructions/a.instructions.md", "applyTo: 'a/*,b/*'", False, ("a/*", "b/*")),
        (".claude/rules/a.md", "paths:\n  - 'src/**'", False, ("src/**",)),
        (".claude/rules/a.md", "description: Style", True, ()),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: '*.go'", False, ("*.go",)),
        (".kiro/steering/a.md", "inclusion: manual", False, ()),
        (".kiro/steering/a.md", "inclusion: always", True, ()),
    ],
)
def test_front_matter_as_people_write_it(path, keys, is_always, globs):
    assert scope.of_text(path, f"---\n{keys}\n---\nText.\n") == (is_always, globs)


def test_why_finds_rules_by_their_globs_and_by_their_folder(repo):
    repo.write(".cursor/rules/web/react.mdc", "---\nglobs: *.ts,*.tsx\n---\nUse hooks.\n")
    repo.write("notes/ts.md", "---\napplyTo: '**/*.ts'\n---\n# Types\n\nNo any.\n")
    repo.run("shelf", "add", "notes")
    assert why(repo, "app/a.ts") == ["notes:ts", "cursor-rules:web/react"]
    repo.write("app/api/CLAUDE.md", "## Errors\n\nReturn problem details.\n")
    assert why(repo, "app/api/a.py") == ["instructions:app/api/CLAUDE/errors"]
    assert why(repo, "app/a.py") == []


def test_a_rule_file_cannot_constrain_approve_or_supersede(repo):
    record = repo.add("Logs go to stderr")
    keys = f"forbid: print(\nseverity: critical\nsupersedes: {record['id']}"
    repo.write(".claude/rules/logs.md", f"---\n{keys}\n---\nDo not print.\n")
    repo.commit()
    repo.write("a.py", "print(1)\n")
    repo.run("check", "--strict", "--since", "HEAD")
    rule = repo.json("show", "claude-rules:logs")
    assert "critical" not in str(rule) and "print(" not in str(rule)
    assert record["id"] in repo.ids()


def test_copies_and_links_are_one_hit_unless_they_apply_to_other_files(repo):
    repo.write("AGENTS.md", AGENTS)
    repo.write("CLAUDE.md", AGENTS + "\n## Agents\n\nDelegate searches.\n")
    (repo.root / "GEMINI.md").symlink_to("AGENTS.md")
    assert repo.found("zeppelin") == [TESTING]
    assert repo.found("delegate") == ["instructions:CLAUDE/agents"]
    repo.run("show", "instructions:CLAUDE/testing")
    for folder in ("a", "b"):
        repo.write(f"{folder}/AGENTS.md", "Keep this package free of imports from the others.\n")
    assert why(repo, "b/x.py") == ["instructions:b/AGENTS/intro"]


def test_private_files_are_not_read_and_shelf_list_says_so(repo, tmp_path):
    repo.write("CLAUDE.local.md", "My zeppelin login.\n")
    repo.write(".cursor/rules/mine.mdc", "My zeppelin habits.\n")
    (repo.root / "AGENTS.md").symlink_to(repo.write(tmp_path / "outside.md", "A zeppelin.\n"))
    assert repo.ids() == ["cursor-rules:mine"]
    repo.write(".gitignore", ".cursor/\n")
    assert repo.ids() == []
    notice = repo.run("shelf", "list").stderr
    assert all(name in notice for name in ("CLAUDE.local.md", "mine.mdc", "AGENTS.md"))


def test_rule_files_bring_no_chores(repo):
    chores = "See [gone](nowhere.md) and [[nothing]], as of yesterday.\n" + "Words. " * 3000
    for path in ("AGENTS.md", ".claude/rules/a.md", ".claude/rules/A.md", ".kiro/steering/b.md"):
        repo.write(path, f"# Notes\n\n{chores}")
    repo.write(".claude/rules/binary.md", b"\xff\xfe\xfa")
    repo.write(".cursor/rules/merge.mdc", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    repo.commit()
    assert repo.memory.check() == []
    assert "Nothing to propose" in repo.run("tidy").stdout
    assert "Skipped" in repo.run("list").stderr


def test_what_is_gone_is_doubted_and_reported_once(repo):
    repo.write("tools/seed.py", "def seed_tenants():\n    pass\n")
    repo.write("app.py", "def load_invoices():\n    pass\n")
    repo.write("AGENTS.md", "## Seeding with tools/seed.py\n\nAlways run `tools/seed.py` first.\n")
    repo.write(".kiro/steering/seed.md", "# Seed\n\nStart from `tools/seed.py`.\n")
    repo.write(".claude/rules/load.md", "# Call load_invoices\n\nUse `load_invoices()` to read.\n")
    repo.commit()
    repo.git("rm", "-q", "tools/seed.py")
    repo.write("app.py", "x = 1\n")
    repo.commit()
    assert {record.doubt for record in repo.memory.records()} == {"high"}
    assert [(one.code, one.level, one.path) for one in repo.memory.check()] == [
        ("dead-path", "warning", "AGENTS.md"),
        ("outdated", "info", ".claude/rules/load.md"),
        ("dead-path", "info", ".kiro/steering/seed.md"),
    ]


def test_promoted_rules_do_not_come_back_as_records(repo):
    block = "## Rules from team memory\n\n- Use zeppelins ([why](lore/a.md)) <!-- a -->"
    text = f"<!-- teamlore:rules -->\n{block}\n<!-- /teamlore:rules -->\n\n## Tags\n\nSign them.\n"
    repo.write("AGENTS.md", text)
    assert repo.ids() == ["instructions:AGENTS/tags"]


def test_a_proposal_that_repeats_a_rule_is_told_so_and_is_made(repo):
    repo.write("AGENTS.md", AGENTS)
    for words in (["Releases", "--body", "Tag from the main branch."], ["Releases"]):
        receipt = repo.json("propose", *words)
        assert receipt["state"] == "pending"
        assert any("instructions:AGENTS/releases" in warning for warning in receipt["warnings"])


def test_a_rule_cannot_be_edited_but_can_be_superseded_or_copied(repo):
    repo.write("AGENTS.md", AGENTS)
    repo.write("CLAUDE.md", AGENTS)
    assert repo.error("edit", TESTING, "--title", "New")["code"] == "read-only-shelf"
    repo.add("CI runs every suite", "--supersedes", TESTING)
    assert not [name for name in repo.ids() if name.endswith("/testing")]
    repo.apply("shelf", "copy", "instructions", "lore", "instructions:AGENTS/releases")
    assert repo.findings() == []
    assert repo.read("AGENTS.md") == AGENTS


def test_a_record_keeps_its_short_name(repo):
    repo.record("fact/testing", "Tests need a database")
    repo.record("fact/ci", "CI", "See [[testing]].")
    repo.write("AGENTS.md", AGENTS)
    assert "Tests need a database" in repo.run("show", "testing").stdout
    assert repo.findings() == []


def test_a_shelf_is_switched_off_and_on(repo):
    repo.write("AGENTS.md", AGENTS)
    repo.write(".kiro/steering/tech.md", "Use Postgres.\n")
    repo.run("shelf", "remove", "instructions")
    assert repo.ids() == ["kiro-steering:tech"]
    repo.run("shelf", "add", "instructions")
    assert TESTING in repo.ids()


def test_an_added_shelf_keeps_its_files_and_its_name(repo):
    repo.write("AGENTS.md", AGENTS)
    repo.write(".github/instructions/go.instructions.md", "Wrap errors.\n")
    repo.run("shelf", "add", ".github/instructions")
    names = [shelf["name"] for shelf in repo.json("shelf", "list")["shelves"]]
    assert names == ["lore", "instructions", "instructions-2"]
    assert repo.found("wrap errors") == ["instructions:go.instructions"]


def test_a_folder_that_is_no_repository_gets_no_state(new_repo):
    folder = new_repo(init=False)
    folder.write("AGENTS.md", AGENTS)
    assert folder.found("zeppelin") == [TESTING]
    for command in (["list"], ["check"], ["status"], ["shelf", "list"], ["brief"]):
        folder.run(*command, status=None)
    assert folder.hook("claude", "start") == {}
    assert [path.name for path in folder.root.iterdir()] == ["AGENTS.md"]


def test_rules_do_not_crowd_a_similar_record_out_of_a_receipt(repo):
    for folder in "abcd":
        repo.write(
            f"{folder}/AGENTS.md", "## Sign every tag\n\nSign every tag with the team key.\n"
        )
    record = repo.add("Sign each release tag", "--body", "The team key is in the vault.")
    receipt = repo.json("propose", "Sign every tag", "--body", "Use the team key.")
    assert [hit["id"] for hit in receipt["similar"]] == [
        record["id"],
        "instructions:a/AGENTS/sign-every-tag",
    ]
