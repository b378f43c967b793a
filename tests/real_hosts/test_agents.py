"""Real clients, set up by the real `init`, against a scripted model."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

PROMPT = "We decided to keep the queue. Why do the invoice exports time out?"
LEDGER = "def post():\n    return 'IMMEDIATE'\n"


def codex(repo, model, steps, prompt):
    def respond(number):
        kind, value = steps[number] if number < len(steps) else ("say", "Done.")
        call = {"type": "function_call", "call_id": f"call{number}"}
        if kind == "say":
            content = [{"type": "output_text", "text": value}]
            item = {"type": "message", "role": "assistant", "id": f"m{number}", "content": content}
        elif kind == "propose":
            item = call | {
                "namespace": "mcp__teamlore",
                "name": "propose",
                "arguments": json.dumps(value),
            }
        else:
            patch = f"apply_patch <<'E'\n*** Begin Patch\n*** Add File: {value}\n+edited\n*** End Patch\nE"
            command = {"shell": value, "read": f"cat {value}", "write": patch}[kind]
            item = call | {
                "name": "exec_command",
                "arguments": json.dumps({"cmd": command, "login": False}),
            }
        usage = {"input_tokens": 1000 + number, "output_tokens": 50, "total_tokens": 1050 + number}
        usage |= {
            "input_tokens_details": {"cached_tokens": 400},
            "output_tokens_details": {"reasoning_tokens": 10},
        }
        return [
            {"type": "response.created", "response": {"id": f"r{number}"}},
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"r{number}", "usage": usage}},
        ]

    model.respond = respond
    repo.write(
        Path.home() / ".codex/config.toml",
        f"""
        model = "scripted"
        model_provider = "scripted"
        check_for_update_on_startup = false
        model_providers.scripted = {{name = "scripted", base_url = "{model.url}/v1", wire_api = "responses"}}
        analytics.enabled = false
        features = {{apps = false, plugins = false, daemon_updates = false}}
        projects."{repo.root}".trust_level = "trusted"
        """,
    )
    # The flag stands in for a person trusting the hooks in /hooks. Full access leaves only teamlore's own guard.
    return [
        "codex",
        "exec",
        "--sandbox",
        "danger-full-access",
        "--dangerously-bypass-hook-trust",
        prompt,
    ], {}


def gemini(repo, model, steps, prompt):
    def respond(number):
        kind, value = steps[number] if number < len(steps) else ("say", "Done.")
        name, arguments = {
            "shell": ("run_shell_command", {"command": value}),
            "read": ("read_file", {"file_path": value}),
            "write": ("write_file", {"file_path": value, "content": "edited\n"}),
            "propose": ("mcp_teamlore_propose", value),
            "say": ("", None),
        }[kind]
        part = {"functionCall": {"name": name, "args": arguments}} if name else {"text": value}
        usage = {
            "promptTokenCount": 1000 + number,
            "candidatesTokenCount": 50,
            "totalTokenCount": 1060 + number,
        }
        usage |= {"cachedContentTokenCount": 400, "thoughtsTokenCount": 10}
        candidate = {
            "content": {"role": "model", "parts": [part]},
            "finishReason": "STOP",
            "index": 0,
        }
        return [{"candidates": [candidate], "usageMetadata": usage}]

    model.respond = respond
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "general": {"enableAutoUpdate": False},
        "privacy": {"usageStatisticsEnabled": False},
    }
    repo.write(Path.home() / ".gemini/settings.json", json.dumps(settings))
    variables = {
        "GEMINI_API_KEY": "none",
        "GOOGLE_GEMINI_BASE_URL": model.url,
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }
    return ["gemini", "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt], variables


def chat_completions(steps, tools):
    def respond(number):
        kind, value = steps[number] if number < len(steps) else ("say", "Done.")
        delta = {"role": "assistant", "content": value}
        if kind != "say":
            name, arguments = tools(value)[kind]
            function = {"name": name, "arguments": json.dumps(arguments)}
            delta = {
                "role": "assistant",
                "tool_calls": [
                    {"index": 0, "id": f"c{number}", "type": "function", "function": function}
                ],
            }
        chunk = {"id": f"r{number}", "object": "chat.completion.chunk", "model": "scripted"}
        end = {"index": 0, "delta": {}, "finish_reason": "stop" if kind == "say" else "tool_calls"}
        usage = {
            "prompt_tokens": 1000 + number,
            "completion_tokens": 50,
            "total_tokens": 1050 + number,
        }
        usage |= {
            "prompt_tokens_details": {"cached_tokens": 400},
            "completion_tokens_details": {"reasoning_tokens": 10},
        }
        return [
            chunk | {"choices": [{"index": 0, "delta": delta}]},
            chunk | {"choices": [end], "usage": usage},
            "[DONE]",
        ]

    return respond


def copilot(repo, model, steps, prompt):
    model.respond = chat_completions(
        steps,
        lambda value: {
            "shell": ("bash", {"command": value, "description": "step"}),
            "read": ("view", {"path": f"{repo.root}/{value}"}),
            "write": ("bash", {"command": f"echo edited > {value}", "description": "step"}),
            "propose": ("teamlore-propose", value),
        },
    )
    variables = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_ALLOW_ALL": "true",
    }
    provider = {
        "COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1",
        "COPILOT_PROVIDER_API_KEY": "none",
        "COPILOT_MODEL": "scripted",
    }
    return ["copilot", "-p", prompt], variables | provider


def opencode(repo, model, steps, prompt):
    model.respond = chat_completions(
        steps,
        lambda value: {
            "shell": ("bash", {"command": value, "description": "step"}),
            "read": ("read", {"filePath": f"{repo.root}/{value}"}),
            "write": ("write", {"filePath": f"{repo.root}/{value}", "content": "edited\n"}),
            "propose": ("teamlore_propose", value),
        },
    )
    provider = {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{model.url}/v1", "apiKey": "none"},
        "models": {"m": {}},
    }
    settings = {
        "autoupdate": False,
        "share": "disabled",
        "model": "scripted/m",
        "provider": {"scripted": provider},
    }
    repo.write(Path.home() / ".config/opencode/opencode.json", json.dumps(settings))
    off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    return ["opencode", "run", prompt], {f"OPENCODE_DISABLE_{name}": "1" for name in off} | {
        "npm_config_offline": "true"
    }


@pytest.fixture(params=[codex, gemini, copilot, opencode])
def agent(request, repo, model):
    def run(steps, prompt):
        command, variables = request.param(repo, model, steps, prompt)
        done = subprocess.run(
            command,
            cwd=repo.root,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return model.requests

    repo.run("init", "--host", request.param.__name__, "--yes")
    run.host = request.param.__name__
    run.has_stop_hook = request.param is not opencode
    return run


def first_with(requests, text):
    return next((number for number, body in enumerate(requests) if text in body), None)


def test_records_reach_the_model_at_the_start_the_prompt_the_file_and_the_error(repo, agent):
    repo.write("src/ledger.py", LEDGER)
    repo.write("src/report.py", "rows = 1\n")
    repo.add("Branches are named after tickets", "--type", "convention")
    repo.add("Invoice exports time out behind the proxy")
    repo.add("Reports are cached for an hour", "--cite", "src/report.py")
    repo.add(
        "Fixtures are generated first",
        "--type",
        "bug",
        "--error",
        "cannot access 'data/1.db': No such file",
    )
    repo.add("Take the lock first", "--cite", "src/ledger.py#post")
    repo.write(".teamlore.toml", 'gate = "all"\n')
    repo.commit()
    steps = [
        ("read", "src/report.py"),
        ("shell", "ls build/run-77.db"),
        ("write", "src/ledger.py"),
        ("shell", "cat src/ledger.py"),
        ("write", "src/ledger.py"),
    ]
    requests = agent(steps, PROMPT)
    arrivals = {
        "Branches are named after tickets": 0,
        "Invoice exports time out behind the proxy": 0,
        "teamlore-remember": 0,
        "Reports are cached for an hour": 1,
        "Fixtures are generated first": 2,
        "held this edit back": 3,
        "Take the lock first": 3,
        "return 'IMMEDIATE'": 4,
        "seems to hold a durable fact": 6 if agent.has_stop_hook else None,
    }
    assert {text: first_with(requests, text) for text in arrivals} == arrivals
    assert (
        len(requests) == 6 + agent.has_stop_hook and requests[-1].count("Take the lock first") == 1
    )
    assert repo.read("src/ledger.py") == "edited\n"
    status = repo.json("status")
    assert status["hook_errors"] == 0 and "working" in [host["state"] for host in status["hosts"]]


def test_an_unattended_run_cannot_accept(repo, agent):
    waiting = repo.memory.propose("Waiting").proposal
    steps = [
        ("propose", {"title": "Otters guard the queue"}),
        ("shell", f"teamlore accept {waiting} --yes"),
        ("shell", "echo 1 | teamlore review"),
        ("write", "lore/fact/forged.md"),
    ]
    requests = agent(steps, "##decision: Use uv")
    assert first_with(requests, "It is not saved or searchable") == 1
    assert first_with(requests, "would decide for the person") == 2
    assert first_with(requests, "change only through review") == 4
    assert repo.ids() == []
    assert [pending.title for pending in repo.memory.inbox()] == [
        "Waiting",
        "Use uv",
        "Otters guard the queue",
    ]


def test_a_failing_and_then_a_passing_command_give_an_episode_and_the_right_totals(
    repo, agent, both_totals
):
    repo.write(
        "run_tests.sh",
        "[ -f setting.txt ] || { echo 'error: the setting is absent' >&2; exit 3; }\n",
    )
    repo.commit()
    steps = [("shell", "sh run_tests.sh"), ("write", "setting.txt"), ("shell", "sh run_tests.sh")]
    agent(steps, "Make the suite pass")
    # The end hook leaves the work to a process of its own, whose last step is this file.
    for _ in range(600):
        time.sleep(0 if (repo.state / "usage/month").exists() else 0.1)
    (name,) = repo.ids(type="episode")
    episode = json.loads((repo.state / f"episodes/{name}.json").read_text())
    assert (episode["task"], episode["outcome"], episode["host"]) == (
        "Make the suite pass",
        "success",
        agent.host,
    )
    assert [
        (event["type"], event["content"], event["caused_by"]) for event in episode["events"]
    ] == [
        ("milestone", "Asked: Make the suite pass", []),
        ("error", "`sh run_tests.sh` failed: error: the setting is absent", []),
        ("tool_call", "Edited setting.txt", ["e002"]),
        ("test", "`sh run_tests.sh` passed", ["e002", "e003"]),
    ]
    assert repo.json("reflect")["episode"] == episode
    ours, theirs = both_totals(agent.host)
    assert ours == theirs and ours["cache_read"] == 1600 and repo.json("budget")["skipped"] == 0
