"""OpenCode."""

import json
from pathlib import Path

from real_hosts.clients.client import Client
from real_hosts.protocols import openai_chat


class OpenCode(Client):
    name = "opencode"
    protocol = staticmethod(openai_chat)

    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "none"},
            "models": {"m": {"limit": {"context": 200_000, "output": 8000}}},
        }
        settings = {
            "autoupdate": False,
            "share": "disabled",
            "model": "scripted/m",
            "provider": {"scripted": provider},
        }
        self.repo.write(Path.home() / ".config/opencode/opencode.json", json.dumps(settings))
        return {
            "npm_config_offline": "true",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
        }

    def arguments(self, prompt):
        if self.prompts:
            return ["run", "--continue", prompt]
        return ["run", prompt]

    def shell(self, command):
        self.call("bash", {"command": command})

    def read(self, path):
        self.call("read", {"filePath": self.path(path)})

    def edit(self, path, old, new):
        self.call("edit", {"filePath": self.path(path), "oldString": old, "newString": new})

    def write(self, path, text):
        self.call("write", {"filePath": self.path(path), "content": text})

    def use_teamlore(self, tool, **arguments):
        self.idle_until(f"teamlore_{tool}")
        self.call(f"teamlore_{tool}", arguments)

    def launch(self, task):
        arguments = {"description": "Look", "prompt": task, "subagent_type": "general"}
        self.answer(tool="task", arguments=arguments)
