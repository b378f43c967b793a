"""GitHub Copilot CLI."""

from real_hosts.clients.client import Client
from real_hosts.protocols import openai_chat
from real_hosts.scripted_model import SUMMARY


class Copilot(Client):
    name = "copilot"
    protocol = staticmethod(openai_chat)

    def configure(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_PROVIDER_API_KEY": "none",
            "COPILOT_MODEL": "scripted",
        }

    def arguments(self, prompt):
        arguments = ["--silent", "--allow-all-paths", "-p", prompt]
        if self.prompts:
            arguments.append("--continue")
        return arguments

    def terminal_arguments(self, prompt):
        return ["-i", prompt]

    def shell(self, command):
        self.call("bash", {"command": command, "description": "Run it"})

    def read(self, path):
        self.call("view", {"path": self.path(path)})

    def edit(self, path, old, new):
        self.call("edit", {"path": self.path(path), "old_str": old, "new_str": new})

    def write(self, path, text):
        self.call("create", {"path": self.path(path), "file_text": text})

    def use_teamlore(self, tool, **arguments):
        self.idle_until(f"teamlore-{tool}")
        self.call(f"teamlore-{tool}", arguments)

    def run_in_background(self, command):
        shell = {"shellId": "background"}
        self.call("bash", {"command": command, "description": "Run it", "mode": "async", **shell})
        self.call("read_bash", {"delay": 60, **shell})

    def launch(self, task):
        arguments = {"name": "look", "description": "Look", "agent_type": "general-purpose"}
        self.answer(tool="task", arguments={"prompt": task, **arguments})

    def compact(self):
        self.finish("Ready to compact.")
        self.ask("/compact")
        self.finish(SUMMARY)
        self.ask("Go on.")
