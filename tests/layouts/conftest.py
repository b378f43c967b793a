import json

import pytest

LESSON = {
    "id": "retry-uploads",
    "type": "failure",
    "category": "bug-class",
    "severity": "standard",
    "domain": ["network"],
    "context": "The bucket drops connections.",
    "pattern": "We retry uploads three times.",
    "frequency": 2,
    "lastSeen": "2026-03-02",
    "owner": "ops",
}
NOTE = "# Uploads\n\nWe retry uploads three times.\n"
# For each layout, this has a small store as its own system would have left it.
# Each store has one record, about uploads.
SAMPLES = {
    "lore": {"lore/topic/uploads.md": NOTE},
    "serena": {
        ".serena/memories/net/uploads.md": NOTE,
        ".serena/memories/memory-index.md": (
            "# Index\n\n[Net]\n|bucket: [net/uploads](net/uploads.md) (12)\n\n[Other]\n"
        ),
        ".serena/memories/skills-net-index.md": (
            "| Keywords | File |\n|---|---|\n| bucket | [net/uploads](net/uploads.md) |\n"
        ),
    },
    "team-memory": {
        "docs/harness/memory/bugs/2026-03-02-uploads.md": (
            "# Uploads\n\n**Date:** 2026-03-02\n**Category:** bugs\n**Tags:** network\n\n"
            "## Summary\n\nThe bucket drops connections.\n\n## Details\n\n"
            "We retry uploads three times.\n"
        ),
        "docs/harness/memory/README.md": (
            "# Team Memory\n\n## Index\n\n### bugs\n| Date | File | Summary |\n"
            "|------|------|---------|\n"
            "| 2026-03-02 | 2026-03-02-uploads.md | Dropped connections |\n"
        ),
    },
    "memory-keeper": {
        "memory/scope.md": (
            "# Scope\n\n## Rules\n\n- We retry uploads three times.\n\n## Changelog\n"
            "- [2026-03-02] Made. Set-up.\n"
        ),
        "memory/decisions.md": (
            "# Decisions\n\nNewest first.\n\n"
            "```\n[2020-01-01] Decision: An example\nWhy: To show the form\n```\n\n---\n\n"
            "[date] Decision: ...\nWhy: ...\n\n## Changelog\n"
        ),
        "memory/colleagues.md": (
            "# Colleagues\n\nOne to a line.\n\n- **[Name]** - [role] - [relation]\n\n## Changelog\n"
        ),
    },
    "mk-memory": {
        ".claude/memory/fixes.md": (
            "# Fixes\n\n"
            "## 2026-03-02 -- Retry uploads (status: live-captured, severity: standard)\n\n"
            "### What happened\nThe bucket drops connections.\n\n### Prevention rule\n"
            "We retry uploads three times.\n"
        ),
        ".claude/memory/fixes.json": json.dumps(
            {"version": "2.0.0", "patterns": [LESSON]}, indent=2
        )
        + "\n",
        ".claude/memory/lessons.md": "# Lessons (archived)\n",
    },
    "adr": {
        "docs/adr/0001-uploads.md": (
            "# 1. Uploads\n\n## Status\n\nAccepted\n\n## Decision\n\n"
            "We retry uploads three times.\n"
        ),
    },
    "auto-memory": {
        ".claude/memory/MEMORY.md": "- [Uploads](uploads.md) — buckets\n",
        ".claude/memory/uploads.md": (
            "---\nname: uploads\ntype: project\n---\nWe retry uploads three times.\n"
        ),
    },
    "cline": {"memory-bank/techContext.md": NOTE},
    "mcp-graph": {
        "memory.jsonl": (
            '{"type":"entity","name":"Uploads","observations":["We retry uploads three times."]}'
        ),
    },
    "okf": {
        "kb/index.md": "# Index\n",
        "kb/log.md": "# Log\n",
        "kb/uploads.md": f"---\ntype: Rule\n---\n{NOTE}",
    },
    "markdown": {"My notes/Up loads.md": NOTE},
}
# These layouts have no usual place, so they are not found unasked.
FOLDERS_TO_ADD = {"okf": "kb", "markdown": "My notes"}


@pytest.fixture
def stocked(repo):
    """Give a function that commits these layouts' samples, and returns the first one's record."""

    def stock(*layouts, ending="\n", mark=""):
        for layout in layouts:
            for path, text in SAMPLES[layout].items():
                repo.write(path, mark + text.replace("\n", ending))
            if layout in FOLDERS_TO_ADD:
                added = repo.json("shelf", "add", FOLDERS_TO_ADD[layout])
                assert added["shelf"]["layout"] == layout
        repo.commit()
        first_sample = SAMPLES[layouts[0]]
        return next(record for record in repo.memory.records() if record.path in first_sample)

    return stock
