"""A class for each real client, which points it at the scripted model and knows its tools."""

from real_hosts.clients.claude import Claude
from real_hosts.clients.codex import Codex
from real_hosts.clients.copilot import Copilot
from real_hosts.clients.gemini import Gemini
from real_hosts.clients.opencode import OpenCode

HOSTS = (Claude, Codex, Gemini, Copilot, OpenCode)
