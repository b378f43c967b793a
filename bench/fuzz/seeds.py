"""Small sound inputs that between them use every feature of each format."""

import io
import json
import zipfile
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


def _lines(*items: Any) -> str:
    return "".join(f"{json.dumps(item)}\n" for item in items)


_LESSON = {
    "id": "retry-uploads",
    "type": "failure",
    "category": "bug-class",
    "severity": "critical",
    "frequency": 2,
}
_LESSON |= {
    "domain": ["net"],
    "context": "It drops.",
    "pattern": "Retry uploads.",
    "lastSeen": "2026-03-02",
}
_LOG = "\n## Changelog\n- [2026-03-02] Made. Set-up.\n"
STORES = {
    "lore": {"decision/uploads.md": RECORD, "plain.md": BODY},
    "serena": {
        "net/uploads.md": f"{BODY}\n## Constraints (HIGH confidence)\n\n- Ask first (Session 4, 2026-03-02)\n"
        "`mem:net/a` [cite:file](src/upload.py:1-2) [link:depends_on](net/front)\n> Superseded 2026-03-02\n",
        "net/front.md": RECORD,
        "memory-index.md": "# Index\n\n[Net]\n|bucket retry: [net/uploads](net/uploads.md) (12)\n",
        "skills-net-index.md": "| Keywords | File |\n|---|---|\n| bucket | [net/uploads](net/uploads.md) |\n",
    },
    "team-memory": {
        "bugs/2026-03-02-uploads.md": "# Uploads\n\n**Date:** 2026-03-02\n**Author:** Ana\n**Category:** bugs\n"
        "**Tags:** net\n\n## Summary\n\nIt drops.\n\n## Details\n\nRetry.\n\n## Related Files\n\n- `src/upload.py`\n",
        "README.md": "# Team Memory\n\n## Index\n\n### bugs\n| Date | File | Summary |\n|---|---|---|\n"
        "| 2026-03-02 | 2026-03-02-uploads.md | It drops |\n",
    },
    "memory-keeper": {
        "scope.md": f"# Scope\n\n## Rules\n\n- [2026-03-02] [user]: We retry.\n  Always.\n\nA paragraph.\n{_LOG}",
        "decisions.md": f"# Decisions\n\n---\n\n[2026-03-02] Decision: Retry\nWhy: Drops\nOutcome: good call\n{_LOG}",
        "colleagues.md": f"# Colleagues\n\n- **Ana Ruiz** - lead - reviews uploads\n{_LOG}",
        "topics/uploads.md": BODY + _LOG,
    },
    "mk-memory": {
        "fixes.md": "# Fixes\n\n## 2026-03-02 -- Retry uploads (status: live-captured, severity: critical)\n\n"
        "### What happened\nIt drops.\n\n### Prevention rule\nRetry uploads.\n",
        "fixes.json": json.dumps(
            {"patterns": [_LESSON], "metadata": {"last_updated": "2026-03-02"}}, indent=2
        ),
        "lessons.md": "# Lessons\n\n---\nid: L001\nstatus: live-captured\ndomain: [net]\ndate: 2026-03-02\n---\n"
        "## Wait between tries\n\nThe bucket is slow.\n",
        "quick-notes.md": "# Notes\n\n- [2026-03-02] Ask ops first.\n",
    },
    "adr": {
        "0001-uploads.md": "# 1. Uploads\n\nDate: 2026-03-02\n\n## Status\n\nSuperseded by [2. Wait](0002-wait.md)\n"
        "\n## Decision\n\nRetry.\n",
        "0002-wait.md": "---\nstatus: accepted\ndate: 2026-03-03\n---\n# Wait\n\n## Decision Outcome\n\nWait.\n",
    },
    "auto-memory": {
        "MEMORY.md": "# Memory\n\n- [Uploads](uploads.md) — buckets\n- Use uv.\n",
        "uploads.md": f"---\nname: uploads\ndescription: Retry\nmetadata:\n  type: project\n---\n{BODY}",
    },
    "cline": {"techContext.md": BODY},
    "mcp-graph": {
        "memory.jsonl": _lines(
            {
                "type": "entity",
                "name": "Uploads",
                "entityType": "job",
                "observations": ["Retry."],
                "createdAt": AT,
            },
            {"type": "relation", "from": "Uploads", "to": "Bucket", "relationType": "depends on"},
        )
    },
    "okf": {"uploads.md": RECORD},
    "markdown": {"Up loads.md": RECORD, "plain.md": BODY},
}

_ASK = "Make the uploads pass. We decided to retry instead of waiting."
_TEST = "cd src && pytest -q tests/test_upload.py 2>&1 | tail -5"
_ERROR = 'File "src/upload.py", line 2, in send\nOSError: connection reset by peer\nExit Code: 1\n1 failed'
_SHELL = "cat src/upload.py; X=1 sed -i 's/a/b/' \"$(pwd)/a\" > out <<EOF\nx\nEOF\nuv run teamlore show a"
_PATCH = "*** Begin Patch\n*** Update File: src/upload.py\n*** End Patch"
_CALLS = (
    ("bash", {"command": _TEST}, _ERROR),
    ("edit", {"file_path": "src/upload.py", "input": _PATCH}, ""),
    ("bash", {"command": _TEST}, "1 passed"),
    ("bash", {"command": "git commit -qm Retry"}, ""),
)


def _claude() -> str:
    def line(kind: str, **message: Any) -> Any:
        return {
            "type": kind,
            "sessionId": "s",
            "cwd": "/p",
            "timestamp": AT,
            "costUSD": 0.1,
            "message": message,
        }

    usage: Any = {
        "input_tokens": 5,
        "output_tokens": 7,
        "cache_creation": {"ephemeral_1h_input_tokens": 3},
    }
    usage["iterations"] = [{"type": "advisor_message", "model": "m", "input_tokens": 1}]
    lines = [line("user", content=_ASK)]
    for n, (name, given, output) in enumerate(_CALLS):
        use = {"type": "tool_use", "id": f"t{n}", "name": name, "input": given}
        result = {
            "type": "tool_result",
            "tool_use_id": f"t{n}",
            "content": [{"text": output}],
            "is_error": not n,
        }
        lines += [
            line("assistant", id=f"m{n}", model="m", usage=usage, content=[use]),
            line("user", content=[result]),
        ]
    return _lines(*lines)


def _codex() -> str:
    counts = {"input_tokens": 9, "output_tokens": 7, "cached_input_tokens": 2}
    run = {
        "type": "CommandExecution",
        "command": ["bash", "-lc", _TEST],
        "aggregated_output": _ERROR,
    }
    items = (
        {"type": "UserMessage", "content": [{"text": _ASK}]},
        run | {"exit_code": 1, "status": "failed"},
        {"type": "FileChange", "changes": {"src/upload.py": {}}, "stderr": ""},
        {"type": "McpToolCall", "server": "teamlore", "tool": "search"},
        run | {"command": ["pytest", "-q"], "aggregated_output": "1 passed"},
    )
    info = {"total_token_usage": counts, "last_token_usage": counts}
    payloads = (
        ("session_meta", {"id": "s", "cwd": "/p"}),
        ("turn_context", {"model": "m"}),
        ("event_msg", {"type": "token_count", "info": info}),
        *(("event_msg", {"type": "item_completed", "item": item}) for item in items),
    )
    return _lines(
        *({"type": kind, "timestamp": AT, "payload": payload} for kind, payload in payloads)
    )


def _gemini() -> str:
    calls = [
        {"id": f"t{n}", "name": name, "args": given, "status": "success", "timestamp": AT}
        | {"result": [{"functionResponse": {"response": {"output": output}}}]}
        for n, (name, given, output) in enumerate(_CALLS)
    ]
    tokens = {"input": 9, "output": 7, "cached": 2, "thoughts": 1}
    return _lines(
        {"sessionId": "s", "projectHash": "abc"},
        {"type": "user", "id": "u", "timestamp": AT, "content": [{"text": _ASK}]},
        {
            "type": "gemini",
            "id": "g",
            "timestamp": AT,
            "model": "m",
            "tokens": tokens,
            "toolCalls": calls,
        },
        {"$set": {"lastUpdated": AT}},
    )


def _copilot() -> str:
    usage = {"model": "m", "inputTokens": 9, "outputTokens": 7, "cacheReadTokens": 2}
    events: list[Any] = [("session.start", {"sessionId": "s", "context": {"cwd": "/p"}})]
    events += [
        ("user.message", {"content": _ASK}),
        ("session.shutdown", {"modelMetrics": {"m": {"usage": usage}}}),
    ]
    for name, given, output in _CALLS[:3]:
        result = {
            "result": {"content": output},
            "error": {"message": "no"},
            "shellExecution": {"exitCode": 0},
        }
        events += [
            ("tool.execution_start", {"toolCallId": "t", "toolName": name, "arguments": given})
        ]
        events += [
            ("tool.execution_complete", {"toolCallId": "t", "success": output != _ERROR, **result})
        ]
    events += [("session.usage_record", {"usage": usage})]
    return _lines(*({"type": kind, "timestamp": AT, "data": data} for kind, data in events))


def _opencode() -> str:
    tokens = {"input": 9, "output": 7, "cache": {"read": 2}}
    rows: list[Any] = [("message", {"role": "user"}), ("part", {"type": "text", "text": _ASK})]
    rows += [
        (
            "message",
            {
                "role": "assistant",
                "path": {"cwd": "/p"},
                "tokens": tokens,
                "cost": 0.1,
                "modelID": "m",
            },
        )
    ]
    for name, given, output in _CALLS[:3]:
        state = {
            "status": "completed",
            "input": given,
            "output": output,
            "time": {"end": 1772445600000},
        }
        rows += [
            (
                "part",
                {
                    "type": "tool",
                    "tool": name,
                    "state": state | {"metadata": {"exit": output == _ERROR}},
                },
            )
        ]
    common = {"id": "a", "message_id": "a", "session_id": "s", "time_created": 1772445600000}
    return _lines(*({"table": table, **common, "data": data} for table, data in rows))


TRANSCRIPTS = {
    "claude": _claude(),
    "codex": _codex(),
    "gemini": _gemini(),
    "copilot": _copilot(),
    "opencode": _opencode(),
}

_SAID = "We now retry uploads 5 times, not 3, from March 9 for $1,200.50 (20%). Ask Ana Ruiz about PAY-12 and a/b.md."
_LINK = "https://example.com/plan"
_WORD = "http://schemas.openxmlformats.org"


def docx(body: str) -> bytes:
    """The least that Word's format allows, around this XML."""
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    members = {
        "[Content_Types].xml": f'<Types xmlns="{_WORD}/package/2006/content-types">'
        f'<Override PartName="/word/document.xml" ContentType="{kind}"/></Types>',
        "_rels/.rels": f'<Relationships xmlns="{_WORD}/package/2006/relationships"><Relationship Id="a" '
        f'Type="{_WORD}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>',
        "word/document.xml": f'<w:document xmlns:w="{_WORD}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


_PARAGRAPH = f"<w:p><w:r><w:t>{_SAID}</w:t></w:r></w:p>"
_CELL = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{_PARAGRAPH}</w:tc>'
_MESSAGE: Any = {
    "ts": "1",
    "user": "U1",
    "user_profile": {"real_name": "Ana Ruiz"},
    "files": [{"name": "a.pdf"}],
}
_MESSAGE |= {
    "text": f"<@U1> *{_SAID}* <{_LINK}|plan>",
    "attachments": [{"text": _SAID}],
    "subtype": "bot",
}
SOURCES = {
    "txt": f"AGENDA:\n[10:02] Ana Ruiz (ops): {_SAID}\n- [x] Read {_LINK} and the “Upload Plan” doc\n> old\n".encode(),
    "md": f"{RECORD}\n{_SAID} [plan]({_LINK})\n".encode(),
    "html": f'<html><meta charset="utf-8"><h1>Plan</h1><p>{_SAID} <a href="{_LINK}">plan</a><tr><td>a<td>b'.encode(),
    "eml": (
        'From: "Ruiz, Ana" <ana@example.com>\nSubject: =?utf-8?q?Plan?=\nContent-Type: multipart/mixed; boundary=b\n\n'
        f"--b\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n{_SAID}\n"
        'On Monday Bo wrote:\n> no\n--b\nContent-Disposition: attachment; filename="a.pdf"\n\nx\n--b--\n'
    ).encode(),
    "vtt": f"WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\n<v Ana Ruiz>{_SAID}\n".encode(),
    "srt": f"1\n00:00:01,000 --> 00:00:02,000\nAna: {_SAID}\n\n2\n00:00:02,000 --> 00:00:03,000\nand so\n".encode(),
    "json": json.dumps({"messages": [_MESSAGE]}).encode(),
    "docx": docx(f"{_PARAGRAPH}<w:tbl><w:tr>{_CELL}</w:tr></w:tbl>"),
}

SETTINGS = (
    'format = 1\nreview = "local"\nstart_budget = 900\nepisodes = false\nmute.orphan = true\n'
    'shelves.notes = { layout = "markdown", path = "docs/notes" }\n',
    'language = "ko"\ndeliver = "approved"\nmounts.a = { url = "file:///absent", layout = "lore", path = "lore" }\n',
    'shelf = "lore"\nsnapshot_days = 5\n\n[mute]\nstale = true\n\n[shelves.a]\nlayout = "adr"\npath = "~/adr"\n',
)
_HUNK = "<<<<<<< HEAD\n{0}\n||||||| base\n=======\n{1}\n>>>>>>> other\n"
CONFLICTS = (
    RECORD + _HUNK.format("- [2026-01-02] [user]: Seen.", "- [2026-01-03] [user]: Seen too."),
    "| Keywords | File |\n|---|---|\n" + _HUNK.format("| a | [a](a.md) |", "| b | [b](b.md) |"),
    "# Decisions\n\n"
    + _HUNK.format("[2026-01-02] Decision: A\nWhy: B.", "[2026-01-03] Decision: C\nWhy: D."),
)
QUEUE = (
    "- [pending] deck | standup | unread\n| okrs | needs-link | a doc |\n- `notes/a.md` (last swept: 2026-01-02)\n"
    '- [drift] a <!-- teamlore: {"format": 1, "key": "a", "kind": "drift", "text": "A", "rank": "critical"} -->\n'
)
HOST_SETTINGS = (
    '{\n  // Ours\n  "hooks": {"Stop": [{"hooks": [{"command": "make"}]},]}, /* b */\n  "mcpServers": {}\n}\n',
    json.dumps(
        {"version": 1, "hooks": {"SessionStart": [{"hooks": []}]}, "mcpServers": {"a": {}}},
        indent=2,
    ),
    'model = "m"\nlimit = 5\n\n[mcp_servers.a]\ncommand = "a"\n',
)
_META = {"created": AT, "category": "context", "summary": "work", "branch": "main"}
SNAPSHOT = json.dumps({"meta": _META, "content": {"notes": ["Retry"], "step": 2}})
RETENTION = json.dumps({"system": {"retention": {"memory_days": 5}}})


def hook_inputs(host: str, event: str) -> list[str]:
    common = {
        "session_id": "s",
        "cwd": ".",
        "hook_event_name": "Event",
        "transcript_path": "t.jsonl",
        "source": "user",
    }
    common_to_host: Any = (
        {"conversation_id": "s", "workspace_roots": ["."]} if host == "cursor" else {}
    )
    own: list[Any] = [
        {"last_assistant_message": _ASK, "prompt_response": _ASK, "stop_hook_active": False}
    ]
    if event == "prompt":
        prompts = (
            f"<hook_context>a</hook_context> {_ASK} Always ask first.",
            "##decision: Retry uploads twice",
        )
        own = [{"prompt": text, "output": {"parts": [{"text": text}]}} for text in prompts]
    elif event.endswith("tool"):
        calls = (
            *_CALLS[:2],
            ("bash", {"command": _SHELL, "workdir": "."}, "File: a.md"),
            ("read", {"path": "a"}, ""),
        )
        shapes: Any = {
            "opencode": lambda name, given, output: {
                "input": {"tool": name, "args": given},
                "output": {"output": output},
            },
            "copilot": lambda name, given, output: {
                "toolName": name,
                "toolArgs": json.dumps(given),
                "toolResult": output,
            },
        }
        usual = [
            {"tool_name": name, "tool_input": given, "tool_response": [output]}
            for name, given, output in calls
        ]
        own = [shapes[host](*call) for call in calls] if host in shapes else usual
    return [json.dumps(common | common_to_host | keys) for keys in own]
