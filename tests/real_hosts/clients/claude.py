"""Claude Code."""

import json
import re
from pathlib import Path

from real_hosts.clients.client import Client
from real_hosts.protocols import anthropic_messages
from real_hosts.scripted_model import SUMMARY

API_KEY = "made-up-for-the-scripted-model"
# The tools that only read are left out, since `init` has to allow them.
ALLOWED_TOOLS = "Bash Read Write Edit Agent mcp__teamlore__propose"


class Claude(Client):
    name = "claude"
    protocol = staticmethod(anthropic_messages)

    def configure(self):
        # These are a person's answers to the dialogs of a first start.
        project = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["teamlore"]}
        answers = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": [API_KEY[-20:]]},
            "projects": {str(self.repo.root): project},
        }
        self.repo.write(Path.home() / ".claude.json", json.dumps(answers))
        return {
            "ANTHROPIC_API_KEY": API_KEY,
            "ANTHROPIC_BASE_URL": self.model.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def arguments(self, prompt):
        arguments = ["-p", *self.terminal_arguments(prompt)]
        if self.prompts:
            arguments.append("--continue")
        return arguments

    def terminal_arguments(self, prompt):
        return [prompt, "--permission-mode", "default", "--allowedTools", ALLOWED_TOOLS]

    def shell(self, command):
        self.call("Bash", {"command": command})

    def read(self, path):
        self.call("Read", {"file_path": self.path(path)})

    def edit(self, path, old, new):
        self.call("Edit", {"file_path": self.path(path), "old_string": old, "new_string": new})

    def write(self, path, text):
        self.call("Write", {"file_path": self.path(path), "content": text})

    def use_teamlore(self, tool, **arguments):
        self.idle_until(f"mcp__teamlore__{tool}")
        self.call(f"mcp__teamlore__{tool}", arguments)

    def run_in_background(self, command):
        self.call("Bash", {"command": command, "run_in_background": True})
        self.idle_until("<status>failed</status>")
        self.read(re.findall(r"<output-file>(/[^<]+)</output-file>", self.request.text)[-1])

    def launch(self, task):
        arguments = {"description": "Look", "prompt": task, "subagent_type": "general-purpose"}
        self.call("Agent", arguments)
        # The sub-agent runs in the background, and its report starts a turn of its own.
        self.answer(text="Waiting for the report.")

    def compact(self):
        self.finish("Ready to compact.")
        self.ask("/compact")
        self.finish(f"<summary>{SUMMARY}</summary>")
        self.ask("Go on.")
