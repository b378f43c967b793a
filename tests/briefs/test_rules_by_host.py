"""A host is sent the rules that it does not load by itself."""

import pytest
from hook import answers

from teamlore.hosts.contract import HOSTS
from teamlore.lookup import brief
from teamlore.system.project import Project

RULE = "## Invoice exports\n\nInvoice exports time out unless the proxy's buffering is off.\n"
OTHER = "## Tone\n\nBe brief.\n"


def hosts_sent(repo, folder="."):
    project = Project(str(repo.root / folder))
    return {host for host in HOSTS if "buffering" in brief.brief(project, host=host).text}


@pytest.mark.parametrize(
    ("files", "loaders"),
    [
        ({"AGENTS.md": RULE}, "claude codex copilot cursor opencode"),
        ({"AGENTS.md": RULE, "CLAUDE.md": OTHER}, "codex copilot cursor opencode"),
        ({"AGENTS.md": RULE, "CLAUDE.local.md": OTHER}, "codex copilot cursor opencode"),
        ({"AGENTS.md": RULE, "CLAUDE.md": "@AGENTS.md"}, "claude codex copilot cursor opencode"),
        ({"AGENTS.md": RULE, "CLAUDE.md": "`@AGENTS.md`"}, "codex copilot cursor opencode"),
        ({"AGENTS.md": OTHER, "CLAUDE.md": RULE}, "claude copilot cursor"),
        ({"CLAUDE.md": RULE}, "claude copilot cursor opencode"),
        ({"GEMINI.md": RULE, ".kiro/steering/a.md": RULE}, "gemini copilot"),
        (
            {"CLAUDE.md": RULE, ".gemini/settings.json": '{"context": {"fileName": "CLAUDE.md"}}'},
            "claude copilot cursor opencode gemini",
        ),
        (
            {".kiro/steering/a.md": RULE, "opencode.json": '{"instructions": [".kiro/*/*.md"]}'},
            "opencode",
        ),
        ({".cursor/rules/a.mdc": f"---\nalwaysApply: true\n---\n{RULE}"}, "cursor"),
        ({".claude/rules/a.md": RULE, "web/GEMINI.md": RULE}, "claude copilot"),
    ],
)
def test_an_always_on_rule_goes_to_the_hosts_that_lack_it(repo, files, loaders):
    for path, text in files.items():
        repo.write(path, text)
    repo.commit()
    assert hosts_sent(repo) == set(HOSTS) - set(loaders.split())


def test_codex_loads_a_nested_file_only_when_it_starts_there(repo):
    repo.write("web/AGENTS.md", RULE)
    repo.commit()
    assert hosts_sent(repo) == set()
    assert hosts_sent(repo, "web") == {"gemini"}
    repo.write("web/a.py", "")
    assert hosts_sent(repo) == {"gemini", "codex"}


def test_the_hook_sends_a_scoped_rule_with_its_files_and_never_a_loaded_one(repo):
    repo.write("CLAUDE.md", RULE)
    repo.write(".claude/rules/own.md", "---\npaths: web/**\n---\nUse signals.\n")
    repo.write(".cursor/rules/web.mdc", "---\nglobs: web/*.ts\n---\nUse hooks.\n")
    repo.write("web/a.ts", "")
    repo.commit()
    assert answers.delivered(answers.start(repo)) == []
    assert answers.prompt(repo) == {}
    assert answers.delivered(answers.edit(repo, "web/a.ts")) == ["cursor-rules:web"]
    assert "[instructions:CLAUDE/invoice-exports]" in repo.run("brief", "--host", "codex").stdout


def test_a_rule_on_request_comes_only_with_a_prompt_about_it(repo):
    repo.write(".kiro/steering/exports.md", f"---\ninclusion: manual\n---\n{RULE}")
    assert answers.delivered(answers.start(repo)) == []
    assert answers.delivered(answers.prompt(repo)) == ["kiro-steering:exports"]


def test_the_hook_notices_edits_in_place_but_ignores_other_files_in_the_root(repo):
    repo.write("GEMINI.md", RULE)
    repo.write("CLAUDE.md", OTHER)
    answers.build_the_index(repo)
    repo.write("notes.txt", "New.")
    (survey,) = repo.state.glob("index/*rule-files")
    before = survey.read_text()
    assert "buffering" in answers.context(answers.prompt(repo))
    assert survey.read_text() == before, "No child has looked at the root."
    repo.write("GEMINI.md", RULE.replace("buffering", "caching"))
    assert "caching" in answers.context(answers.prompt(repo, session_id="two"))
    repo.write("CLAUDE.md", "@GEMINI.md\n")
    assert answers.prompt(repo, session_id="three") == {}


def test_a_strict_team_is_sent_a_rule_only_where_merging_approves_it(repo):
    repo.write("GEMINI.md", RULE)
    repo.write(".teamlore.toml", 'deliver = "approved"\n')
    repo.commit()
    assert hosts_sent(repo) == set()
    repo.write(".teamlore.toml", 'deliver = "approved"\nreview = "pull-request"\n')
    repo.commit()
    assert "claude" in hosts_sent(repo.clone(repo.root.parent / "clone"))
