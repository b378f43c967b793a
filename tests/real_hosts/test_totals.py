"""Compares our totals with ccusage's, for transcripts with repeats, forks and cache writes.

A scripted model never makes a client write those. Each host's function takes five token counts for
each response, and returns the lines of its transcripts by path.
"""

import contextlib
import json
import random
import sqlite3
from pathlib import Path

import pytest

RESPONSES = 30


def at(number):
    return f"2026-03-{number // 2 + 1:02}T10:00:{number:02}.000Z"


def claude(counts):
    lines = []
    for n, (given, output, read, written, _) in enumerate(counts):
        for so_far in (1, output):
            usage = {"input_tokens": given, "output_tokens": so_far}
            usage |= {"cache_read_input_tokens": read, "cache_creation_input_tokens": written}
            if n % 2:
                usage["cache_creation"] = {
                    "ephemeral_5m_input_tokens": 1,
                    "ephemeral_1h_input_tokens": written - 1,
                }
            message = {"id": f"m{n}", "model": "claude-sonnet-4-5", "usage": usage}
            lines.append(
                {
                    "type": "assistant",
                    "sessionId": "s",
                    "requestId": f"r{n}",
                    "timestamp": at(n),
                    "message": message,
                }
            )
    replayed = [line | {"requestId": "other", "isSidechain": True} for line in lines[:2]]
    return {
        ".claude/projects/p/s.jsonl": lines,
        ".claude/projects/p/resumed.jsonl": lines[:10],
        ".claude/projects/p/s/subagents/agent-a.jsonl": replayed,
    }


def codex(counts):
    lines = [
        {"type": "session_meta", "timestamp": at(0), "payload": {"id": "s", "cwd": "/p"}},
        {"type": "turn_context", "timestamp": at(0), "payload": {"model": "gpt-5"}},
    ]
    total = {}
    for n, (given, output, read, written, thought) in enumerate(counts):
        last = {
            "input_tokens": given + read + written,
            "cached_input_tokens": read,
            "cache_write_input_tokens": written,
        }
        last |= {"output_tokens": output + thought, "reasoning_output_tokens": thought}
        last["total_tokens"] = last["input_tokens"] + last["output_tokens"]
        total = {key: total.get(key, 0) + value for key, value in last.items()}
        info = {"total_token_usage": total}
        if n % 3:
            info["last_token_usage"] = last
        payload = {"type": "token_count", "info": info}
        line = {"type": "event_msg", "timestamp": at(n), "payload": payload}
        lines += [line, line]
    return {".codex/sessions/2026/03/01/rollout-s.jsonl": lines}


def gemini(counts):
    lines = [{"sessionId": "s", "projectHash": "p", "startTime": at(0)}]
    for n, (given, output, read, tool, thought) in enumerate(counts):
        tokens = {
            "input": given + read,
            "output": output,
            "cached": read,
            "thoughts": thought,
            "tool": tool,
        }
        tokens["total"] = given + read + output + thought + tool
        line = {
            "id": f"m{n}",
            "timestamp": at(n),
            "type": "gemini",
            "tokens": tokens,
            "model": "gemini-2.5-pro",
        }
        lines += [line, line]
    return {".gemini/tmp/p/chats/session-s.jsonl": lines}


def copilot(counts):
    lines = [{"type": "session.start", "id": "a", "timestamp": at(0), "data": {"sessionId": "s"}}]
    total = {}
    for n, (given, output, read, written, thought) in enumerate(counts):
        usage = {
            "inputTokens": given + read + written,
            "outputTokens": output + thought,
            "reasoningTokens": thought,
        }
        usage |= {"cacheReadTokens": read, "cacheWriteTokens": written}
        total = {key: total.get(key, 0) + value for key, value in usage.items()}
        record = {"usage": usage | {"model": "gpt-5"}}
        lines.append(
            {"type": "session.usage_record", "id": f"u{n}", "timestamp": at(n), "data": record}
        )
        if n % 10 == 9:
            metrics = {"modelMetrics": {"gpt-5": {"requests": {"count": n + 1}, "usage": total}}}
            lines.append(
                {"type": "session.shutdown", "id": f"s{n}", "timestamp": at(n), "data": metrics}
            )
    return {".copilot/session-state/s/events.jsonl": lines}


def opencode(counts):
    folder = Path.home() / ".local/share/opencode"
    folder.mkdir(parents=True)
    with contextlib.closing(sqlite3.connect(folder / "opencode.db")) as db, db:
        db.execute("CREATE TABLE message (id, session_id, time_created, time_updated, data)")
        db.execute(
            "CREATE TABLE part (id, message_id, session_id, time_created, time_updated, data)"
        )
        for n, (given, output, read, written, thought) in enumerate(counts):
            tokens = {
                "input": given,
                "output": output,
                "reasoning": thought,
                "cache": {"read": read, "write": written},
            }
            tokens["total"] = given + output + thought + read + written
            time = 1772359200000 + n
            data = {
                "role": "assistant",
                "modelID": "gpt-5",
                "providerID": "openai",
                "time": {"created": time},
            }
            row = (f"m{n}", f"s{n % 3}", time, time, json.dumps(data | {"tokens": tokens}))
            db.execute("INSERT INTO message VALUES (?, ?, ?, ?, ?)", row)
    return {}


@pytest.mark.parametrize("host", [claude, codex, gemini, copilot, opencode])
def test_totals_equal_ccusages(repo, both_totals, host):
    chance = random.Random(8)
    counts = [chance.sample(range(2, 9000), 5) for _ in range(RESPONSES)]
    for path, lines in host(counts).items():
        text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        repo.write(Path.home() / path, text)
    for _ in range(2):
        ours, theirs = both_totals(host.__name__, "--transcripts", str(Path.home()))
        assert ours == theirs
        assert ours["total"] > RESPONSES
