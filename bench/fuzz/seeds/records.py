"""Records, a store in each layout, merge conflicts and a queue of gaps."""

import json
from typing import Any

AT = "2026-03-02T10:00:00.000Z"
BODY = """# Uploads

**Date:** 2 March 2026
**Tags:** network, retry

We retry uploads 3 times in `src/upload.py`, see [[net/limits|limits]] and [why](../why.md#top).

## Details

- `Uploader.send()` waits 30 seconds <!-- for now -->
  and never more.

```sh
make upload
```

| Host | Limit |
|---|---|
| eu | 5 |

[ref]: <other note.md>

- [2026-03-09] [user]: Hit again.
"""
RECORD = f"""---
type: decision
title: Retry uploads
description: "The bucket drops connections: often."
date: 2026-03-02
# A comment
tags: [network, retry]
severity: critical
stale_after: 2099-01-01
generated: {{by: codex/1, at: 2026-03-02T10:00:00Z}}
verified: [{{by: "human:dev", at: 2026-03-02T11:00:00Z, digest: "1:3f9a1c07be52"}}]
sources:
  - resource: docs/meeting.md
cites:
  - {{path: src/upload.py, symbol: send, fingerprint: "1:9c41d0e27a"}}
  - src/upload.py:1-2
paths: ["src/**/*.{{py,js}}"]
errors:
  - connection reset by peer
supersedes: [decision/old]
---

{BODY}"""


def json_lines(items: list[Any]) -> str:
    return "".join(f"{json.dumps(item)}\n" for item in items)


_SERENA = {
    "net/uploads.md": (
        f"{BODY}\n## Constraints (HIGH confidence)\n\n"
        "- Ask first (Session 4, 2026-03-02)\n"
        "`mem:net/a` [cite:file](src/upload.py:1-2) [link:depends_on](net/front)\n"
        "> Superseded 2026-03-02\n"
    ),
    "net/front.md": RECORD,
    "memory-index.md": "# Index\n\n[Net]\n|bucket retry: [net/uploads](net/uploads.md) (12)\n",
    "skills-net-index.md": (
        "| Keywords | File |\n|---|---|\n| bucket | [net/uploads](net/uploads.md) |\n"
    ),
}
_TEAM_MEMORY = {
    "bugs/2026-03-02-uploads.md": (
        "# Uploads\n\n"
        "**Date:** 2026-03-02\n**Author:** Ana\n**Category:** bugs\n**Tags:** net\n\n"
        "## Summary\n\nIt drops.\n\n"
        "## Details\n\nRetry.\n\n"
        "## Related Files\n\n- `src/upload.py`\n"
    ),
    "README.md": (
        "# Team Memory\n\n## Index\n\n### bugs\n"
        "| Date | File | Summary |\n|---|---|---|\n"
        "| 2026-03-02 | 2026-03-02-uploads.md | It drops |\n"
    ),
}
_CHANGELOG = "\n## Changelog\n- [2026-03-02] Made. Set-up.\n"
_MEMORY_KEEPER = {
    "scope.md": (
        "# Scope\n\n## Rules\n\n"
        "- [2026-03-02] [user]: We retry.\n  Always.\n\n"
        f"A paragraph.\n{_CHANGELOG}"
    ),
    "decisions.md": (
        "# Decisions\n\n---\n\n"
        f"[2026-03-02] Decision: Retry\nWhy: Drops\nOutcome: good call\n{_CHANGELOG}"
    ),
    "colleagues.md": f"# Colleagues\n\n- **Ana Ruiz** - lead - reviews uploads\n{_CHANGELOG}",
    "topics/uploads.md": BODY + _CHANGELOG,
}
_LESSON = {
    "id": "retry-uploads",
    "type": "failure",
    "category": "bug-class",
    "severity": "critical",
    "frequency": 2,
    "domain": ["net"],
    "context": "It drops.",
    "pattern": "Retry uploads.",
    "lastSeen": "2026-03-02",
}
_MK_MEMORY = {
    "fixes.md": (
        "# Fixes\n\n"
        "## 2026-03-02 -- Retry uploads (status: live-captured, severity: critical)\n\n"
        "### What happened\nIt drops.\n\n"
        "### Prevention rule\nRetry uploads.\n"
    ),
    "fixes.json": json.dumps(
        {"patterns": [_LESSON], "metadata": {"last_updated": "2026-03-02"}}, indent=2
    ),
    "lessons.md": (
        "# Lessons\n\n"
        "---\nid: L001\nstatus: live-captured\ndomain: [net]\ndate: 2026-03-02\n---\n"
        "## Wait between tries\n\nThe bucket is slow.\n"
    ),
    "quick-notes.md": "# Notes\n\n- [2026-03-02] Ask ops first.\n",
}
_ADR = {
    "0001-uploads.md": (
        "# 1. Uploads\n\nDate: 2026-03-02\n\n"
        "## Status\n\nSuperseded by [2. Wait](0002-wait.md)\n\n"
        "## Decision\n\nRetry.\n"
    ),
    "0002-wait.md": (
        "---\nstatus: accepted\ndate: 2026-03-03\n---\n# Wait\n\n## Decision Outcome\n\nWait.\n"
    ),
}
_AUTO_MEMORY = {
    "MEMORY.md": "# Memory\n\n- [Uploads](uploads.md) — buckets\n- Use uv.\n",
    "uploads.md": (
        f"---\nname: uploads\ndescription: Retry\nmetadata:\n  type: project\n---\n{BODY}"
    ),
}
_ENTITY = {
    "type": "entity",
    "name": "Uploads",
    "entityType": "job",
    "observations": ["Retry."],
    "createdAt": AT,
}
_RELATION = {"type": "relation", "from": "Uploads", "to": "Bucket", "relationType": "depends on"}
# The files of a store, by layout.
STORES = {
    "lore": {"decision/uploads.md": RECORD, "plain.md": BODY},
    "serena": _SERENA,
    "team-memory": _TEAM_MEMORY,
    "memory-keeper": _MEMORY_KEEPER,
    "mk-memory": _MK_MEMORY,
    "adr": _ADR,
    "auto-memory": _AUTO_MEMORY,
    "cline": {"techContext.md": BODY},
    "mcp-graph": {"memory.jsonl": json_lines([_ENTITY, _RELATION])},
    "okf": {"uploads.md": RECORD},
    "markdown": {"Up loads.md": RECORD, "plain.md": BODY},
}


def _conflict(ours: str, theirs: str) -> str:
    return f"<<<<<<< HEAD\n{ours}\n||||||| base\n=======\n{theirs}\n>>>>>>> other\n"


CONFLICTS = (
    RECORD + _conflict("- [2026-01-02] [user]: Seen.", "- [2026-01-03] [user]: Seen too."),
    "| Keywords | File |\n|---|---|\n" + _conflict("| a | [a](a.md) |", "| b | [b](b.md) |"),
    "# Decisions\n\n"
    + _conflict("[2026-01-02] Decision: A\nWhy: B.", "[2026-01-03] Decision: C\nWhy: D."),
)
QUEUE = (
    "- [pending] deck | standup | unread\n"
    "| okrs | needs-link | a doc |\n"
    "- `notes/a.md` (last swept: 2026-01-02)\n"
    "- [drift] a <!-- teamlore: "
    '{"format": 1, "key": "a", "kind": "drift", "text": "A", "rank": "critical"} -->\n'
)
