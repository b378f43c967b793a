"""Codex CLI, which reads and edits through its shell."""

import re
from pathlib import Path

from real_hosts.clients.client import Client
from real_hosts.protocols import openai_responses
from real_hosts.waiting import PATIENCE_SECONDS

FLAGS = (
    # Full access leaves only teamlore's own guard.
    "--sandbox=danger-full-access",
    # This stands in for a person trusting the hooks in /hooks.
    "--dangerously-bypass-hook-trust",
)
AGENT_TOOLS = "multi_agent_v1"
PATIENCE_MILLISECONDS = PATIENCE_SECONDS * 1000


class Codex(Client):
    name = "codex"
    protocol = staticmethod(openai_responses)

    def configure(self):
        settings = f"""
            model = "scripted"
            model_provider = "scripted"
            check_for_update_on_startup = false
            model_providers.scripted.name = "scripted"
            model_providers.scripted.base_url = "{self.model.url}/v1"
            model_providers.scripted.wire_api = "responses"
            analytics.enabled = false
            features = {{apps = false, plugins = false, daemon_updates = false}}
            projects."{self.repo.root}".trust_level = "trusted"
        """
        self.repo.write(Path.home() / ".codex/config.toml", settings)
        return {}

    def arguments(self, prompt):
        if self.prompts:
            return ["exec", *FLAGS, "resume", "--last", prompt]
        return ["exec", *FLAGS, prompt]

    def terminal_arguments(self, prompt):
        return [*FLAGS, prompt]

    def shell(self, command):
        self.call("exec_command", {"cmd": command, "login": False})

    def read(self, path):
        self.shell(f"cat {self.path(path)}")

    def edit(self, path, old, new):
        self.patch(f"*** Update File: {self.path(path)}\n@@\n-{old}\n+{new}")

    def write(self, path, text):
        self.patch(f"*** Add File: {self.path(path)}\n+{text}")

    def patch(self, change):
        self.shell(f"apply_patch <<'END'\n*** Begin Patch\n{change}\n*** End Patch\nEND")

    def use_teamlore(self, tool, **arguments):
        self.idle_until('"name": "mcp__teamlore"')
        self.call(tool, arguments, namespace="mcp__teamlore")

    def run_in_background(self, command):
        # The command waits for a line of input, so it is still running when the first call returns.
        arguments = {"cmd": f"read line; {command}", "login": False, "tty": True}
        self.call("exec_command", arguments | {"yield_time_ms": 250})
        session = int(re.findall(r"session ID (\d+)", self.request.text)[-1])
        self.call(
            "write_stdin",
            {"session_id": session, "chars": "\n", "yield_time_ms": PATIENCE_MILLISECONDS},
        )

    def launch(self, task):
        self.call("spawn_agent", {"message": task}, namespace=AGENT_TOOLS)
        agent = re.findall(r"agent_id\W+([\w-]{36})", self.request.text)[-1]
        arguments = {"targets": [agent], "timeout_ms": PATIENCE_MILLISECONDS}
        self.answer(tool="wait_agent", arguments=arguments, namespace=AGENT_TOOLS)
