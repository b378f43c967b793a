"""Each system's good links are followed, and ordinary text is no link, tag or index row."""

import json

import pytest

from teamlore.markdown import hashtags, prose

SERENA = ".serena/memories"
TEAM = "docs/harness/memory"
CODE = """Guard it with [[ -f x ]] or [[ $a == b ]], read a[[0]], x[["k"]], [[1, 2]] and [[x, y]].
Cargo.toml needs [[bin]]. See [[tool.mypy.overrides]], [[:alpha:]], [[...slug]] and [[nodiscard]].
Call arr[i](x) or readers[kind](notes.md). Write \\[this](a.md), \\[[that]] or [it]({name}.md).
A source [[1]](https://example.com/a.md). <!-- [old](gone.md) [[gone]] --> ``a ` [[gone]]``

[[test]]
name = "slow"

An example:

    [label](example.md)

[^1]: notes.md
[TODO]: notes.md needs a rewrite
"""


def broken(repo):
    findings = repo.json("check", "--code", "broken-link")["findings"]
    return sorted(finding["message"].split("`")[1] for finding in findings)


def linked(repo, record_id):
    return [link.record for link in repo.memory.get(record_id).links]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ('[a](b.md "A title")', "b.md"),
        ("[a](b.md?plain=1#L3)", "b.md"),
        ("[a](<b c.md#top>)", "b c.md"),
        ("[a](b%20c.md)", "b c.md"),
        ("[a](b(1).md)", "b(1).md"),
        ("[a](b\\_c.md)", "b_c.md"),
        ("[a](q&amp;a.md)", "q&a.md"),
        ("[![a](a.png) and `b`](b.md)", "b.md"),
        ("See [a].\n\n[A]: b.md 'Title'", "b.md"),
        ("| [[b\\|label]] |", "b"),
        ("![[b#^block]]", "b"),
        ("参见[[部署]]", "部署"),
        ("[[../b]]", "../b"),
        ("[[2026-03-25]]", "2026-03-25"),
        ("- item\n\n    [[b]]", "b"),
    ],
)
def test_what_a_link_names(text, target):
    assert [(link.target, link.is_doubtful) for link in prose.links(text, 1)] == [(target, False)]


def test_code_is_no_link_on_any_shelf(repo):
    for folder in ("lore", SERENA, "memory-bank", ".claude/memory"):
        repo.write(f"{folder}/note.md", f"# Note\n\n{CODE}\nBut [[lost-note]] is one.\n")
    repo.write(".claude/memory/MEMORY.md", "")
    assert broken(repo) == ["lost-note"] * 4
    assert linked(repo, "note") == [None]


def test_a_doubtful_link_counts_once_it_leads_to_a_record(repo):
    repo.write("memory-bank/progress.md", "See [[Deploy]] and [the plan](the plan.md).")
    assert linked(repo, "cline:progress") == []
    repo.write("memory-bank/deploy.md", "On Fridays.")
    repo.write("memory-bank/the plan.md", "Ship.")
    assert linked(repo, "cline:progress") == ["cline:deploy", "cline:the plan"]


def test_links_from_the_root(repo):
    repo.write("docs/guide.md", "A guide.")
    repo.record("bugs/a", "A", "[a](docs/guide.md) [b](/docs/guide.md) [c](./docs/guide.md)")
    assert broken(repo) == ["./docs/guide.md"]


def test_a_vault_names_notes_as_obsidian_does(repo):
    repo.write(".obsidian/app.json", "{}")
    repo.write("reference/api/Editor.md", "Outside the shelf.")
    repo.write("notes/a/deep/Plan.md", "---\naliases: [Roadmap]\n---\n# The year ahead\n")
    repo.write("notes/b/Plan.md", "Another.")
    repo.write(
        "notes/b/start.md",
        "[[Plan]] [[deep/plan]] [[Roadmap]] [[The year ahead]] [x](deep/Plan.md)\n"
        "[[api/Editor]] ![[Books.base]] ![[talk.mp4]] [[other/Plan]] [[Lost]]\n",
    )
    repo.run("shelf", "add", "notes")
    assert linked(repo, "notes:b/start")[:2] == ["notes:b/Plan", "notes:a/deep/Plan"]
    assert broken(repo) == ["Lost", "other/Plan"]


def test_auto_memory_links_by_name_and_lists_in_many_ways(repo):
    folder = ".claude/memory"
    repo.write(f"{folder}/feedback_tone.md", "---\nname: be-terse\n---\nFew words.")
    repo.write(f"{folder}/my role.md", "See [[be-terse]], [[feedback-tone]] and [[lost]].")
    repo.write(
        f"{folder}/MEMORY.md",
        "## Notes\n1. [Role](my%20role.md#top) — otter\n- `feedback_tone.md` — walrus\n"
        "- Tone: [[feedback_tone]]\n\n## Table\n| Note | About |\n|---|---|\n"
        "| [Role](<my role.md>) | Who |\n\n"
        "## Releases\n- [The guide](../../README.md) is wrong about tags.\n",
    )
    repo.write("README.md", "A guide.")
    assert sorted(repo.ids()) == ["auto:MEMORY/releases", "auto:feedback_tone", "auto:my role"]
    assert repo.found("otter")[0] == "auto:my role"
    assert repo.found("walrus")[0] == "auto:feedback_tone"
    assert linked(repo, "auto:my role") == ["auto:feedback_tone", None]
    assert broken(repo) == ["lost"]


def test_an_entity_may_be_named_like_a_file(repo):
    lines = [{"type": "entity", "name": name, "observations": [name]} for name in ("a", "b.md")]
    lines.append({"type": "relation", "from": "a", "to": "b.md", "relationType": "uses"})
    repo.write("memory.jsonl", "\n".join(map(json.dumps, lines)))
    assert linked(repo, "graph:a") == ["graph:b.md"]


def test_serena_s_references(repo):
    repo.write(f"{SERENA}/ci/cache.md", "Keyed by the lock file.")
    repo.write(f"{SERENA}/memory_maintenance.md", "Write references like `mem:frontend/core`.")
    repo.write(
        f"{SERENA}/core.md",
        "See mem:ci/cache, `mem:memory_maintenance#style`, `mem:global/style` and `mem:lost`.\n"
        "Write `mem:<name>` or `mem:ci/*`, e.g. `mem:auth`. Use jdbc:h2:mem:test and mem:512m.\n"
        "- **supersedes**: none\n- **depends_on**: a running database, mostly\n",
    )
    assert linked(repo, "serena:core") == ["serena:memory_maintenance", None, "serena:ci/cache"]
    assert broken(repo) == ["lost"]


def index_faults(repo):
    findings = repo.json("check", "--all")["findings"]
    codes = ("index-dead-row", "unlisted")
    return [(finding["code"], finding["line"]) for finding in findings if finding["code"] in codes]


def test_only_the_rows_of_serena_s_index_are_rows(repo, tidied):
    for name in "abc":
        repo.write(f"{SERENA}/{name}.md", f"About {name}.")
    dead = "|gone: [gone](gone.md) (1)\n"
    rest = (
        f"|root: [a](/{SERENA}/a.md) (1)\n|site: [site](https://example.com) (1)\n\n"
        "| Topic | Memory | Note |\n|---|---|---|\n| bees | `mem:b` | new |\n| seas | c.md | |\n"
        "| later | — | |\n\n| Term | Meaning |\n|---|---|\n| P0 | urgent |\n\n"
        "```\n|words: [name](name.md) (0)\n```\n"
    )
    repo.write(f"{SERENA}/memory-index.md", dead + rest)
    assert index_faults(repo) == [("index-dead-row", 1)]
    tidied("--code", "index-dead-row")
    assert repo.read(f"{SERENA}/memory-index.md") == rest


def test_only_the_rows_of_team_memory_s_index_are_rows(repo):
    for name in ("2026-01-01-a", "2026-01-02-b (old)"):
        repo.write(f"{TEAM}/bugs/{name}.md", f"# {name}\n")
    repo.write(
        f"{TEAM}/README.md",
        "## Index\n### Bugs (3)\n| Date | File | Summary |\n|---|---|---|\n"
        "| 2026-01-03 | 2026-01-03-gone.md | Gone |\n"
        '| 2026-01-02 | [b](bugs/2026-01-02-b%20(old).md#fix "B") | B |\n'
        "| 2026-01-01 | 2026-01-01-a.md | A |\n\n"
        "## Counts\n| Category | Count | Guide |\n|---|---|---|\n| bugs | 2 | |\n"
        "| rules | CLAUDE.md | |\n| how | [guide](../../guide.md) | |\n"
        "| site | [v2](https://example.com/2) | |\n\n"
        "```\n| 2026-01-09 | bugs/2026-01-09-example.md | Example |\n```\n",
    )
    assert index_faults(repo) == [("index-dead-row", 5)]


def test_tags_are_not_numbers_colours_or_anchors():
    body = (
        "#coffee #e2e #3d #cafe #team/ops #日本 fix #123 and #12-14, the #2nd try.\n"
        "Use #fff, #FF8800, #1a2b3c or #f00.\nThe border colour is #bad.\n"
        '[up]( #top ) [[Note #part]] <a style="x: #abc"> <!-- #hidden --> `#code`\n'
        "#include <stdio.h>\n"
    )
    assert hashtags.found(body) == ["coffee", "e2e", "3d", "cafe", "team/ops", "日本"]
