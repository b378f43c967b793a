"""Points each real client at the scripted model.

Each client's function teaches the model that client's protocol, and returns the command and the
variables that run it. A step is a kind (`shell`, `read`, `write`, `propose`, `say`) and a value.
"""

import json
from pathlib import Path


def step_at(steps, number):
    """Return the kind and value of the model's next step. After the last, it says it is done."""
    if number < len(steps):
        return steps[number]
    return "say", "Done."


def codex(repo, model, steps, prompt):
    def respond(number):
        kind, value = step_at(steps, number)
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
            patch = (
                "apply_patch <<'E'\n"
                f"*** Begin Patch\n*** Add File: {value}\n+edited\n*** End Patch\n"
                "E"
            )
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
        model_providers.scripted.name = "scripted"
        model_providers.scripted.base_url = "{model.url}/v1"
        model_providers.scripted.wire_api = "responses"
        analytics.enabled = false
        features = {{apps = false, plugins = false, daemon_updates = false}}
        projects."{repo.root}".trust_level = "trusted"
        """,
    )
    # Full access leaves only teamlore's own guard.
    sandbox = ["--sandbox", "danger-full-access"]
    # The last flag stands in for a person trusting the hooks in /hooks.
    return ["codex", "exec", *sandbox, "--dangerously-bypass-hook-trust", prompt], {}


def gemini(repo, model, steps, prompt):
    def respond(number):
        kind, value = step_at(steps, number)
        tools = {
            "shell": ("run_shell_command", {"command": value}),
            "read": ("read_file", {"file_path": value}),
            "write": ("write_file", {"file_path": value, "content": "edited\n"}),
            "propose": ("mcp_teamlore_propose", value),
        }
        if kind == "say":
            part = {"text": value}
        else:
            name, arguments = tools[kind]
            part = {"functionCall": {"name": name, "args": arguments}}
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
    """Return a `respond` for the Chat Completions API. `tools(value)` maps each kind to a call."""

    def respond(number):
        kind, value = step_at(steps, number)
        if kind == "say":
            delta = {"role": "assistant", "content": value}
            finish_reason = "stop"
        else:
            name, arguments = tools(value)[kind]
            function = {"name": name, "arguments": json.dumps(arguments)}
            call = {"index": 0, "id": f"c{number}", "type": "function", "function": function}
            delta = {"role": "assistant", "tool_calls": [call]}
            finish_reason = "tool_calls"
        chunk = {"id": f"r{number}", "object": "chat.completion.chunk", "model": "scripted"}
        end = {"index": 0, "delta": {}, "finish_reason": finish_reason}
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
    variables = {"npm_config_offline": "true"}
    for feature in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"):
        variables[f"OPENCODE_DISABLE_{feature}"] = "1"
    return ["opencode", "run", prompt], variables
