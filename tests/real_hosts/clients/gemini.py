"""Gemini CLI."""

import json
import re
from pathlib import Path

from real_hosts.clients.client import Client
from real_hosts.protocols import google_content

FLAGS = ("--model=gemini-2.5-flash", "--approval-mode=yolo")


class Gemini(Client):
    name = "gemini"
    protocol = staticmethod(google_content)

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.repo.write(Path.home() / ".gemini/settings.json", json.dumps(settings))
        return {
            "GEMINI_API_KEY": "none",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def arguments(self, prompt):
        if self.prompts:
            return [*FLAGS, "--resume", "latest", "-p", prompt]
        return [*FLAGS, "-p", prompt]

    def terminal_arguments(self, prompt):
        return [*FLAGS, "-i", prompt]

    def shell(self, command):
        self.call("run_shell_command", {"command": command})

    def read(self, path):
        self.call("read_file", {"file_path": self.path(path)})

    def edit(self, path, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "Change the line."}
        self.call("replace", {"file_path": self.path(path), **change})

    def write(self, path, text):
        self.call("write_file", {"file_path": self.path(path), "content": text})

    def use_teamlore(self, tool, **arguments):
        self.idle_until(f"mcp_teamlore_{tool}")
        self.call(f"mcp_teamlore_{tool}", arguments)

    def run_in_background(self, command):
        # The command waits for a sign, since one that ends at once is not put in the background.
        held = f"until [ -e go ]; do sleep 0.1; done; {command}; touch ended"
        self.call("run_shell_command", {"command": held, "is_background": True})
        process = int(re.findall(r"PID: (\d+)", self.request.text)[-1])
        self.shell("touch go; until [ -e ended ]; do sleep 0.1; done; rm go ended")
        self.call("read_background_output", {"pid": process})

    def launch(self, task):
        arguments = {"agent_name": "generalist", "prompt": task}
        self.answer(tool="invoke_agent", arguments=arguments)

    def report(self, text):
        self.answer(tool="complete_task", arguments={"result": {"response": text}})
