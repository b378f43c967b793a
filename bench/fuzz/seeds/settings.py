"""Settings files: teamlore's own, and those of the hosts."""

import json

_LOCAL_REVIEW = """\
format = 1
review = "local"
start_budget = 900
episodes = false
mute.orphan = true
shelves.notes = { layout = "markdown", path = "docs/notes" }
"""
_WITH_A_MOUNT = """\
language = "ko"
deliver = "approved"
mounts.a = { url = "file:///absent", layout = "lore", path = "lore" }
"""
_WITH_TABLES = """\
shelf = "lore"
snapshot_days = 5

[mute]
stale = true

[shelves.a]
layout = "adr"
path = "~/adr"
"""
SETTINGS = (_LOCAL_REVIEW, _WITH_A_MOUNT, _WITH_TABLES)

_JSON_WITH_COMMENTS = """\
{
  // Ours
  "hooks": {"Stop": [{"hooks": [{"command": "make"}]},]}, /* b */
  "mcpServers": {}
}
"""
_PLAIN_JSON = json.dumps(
    {"version": 1, "hooks": {"SessionStart": [{"hooks": []}]}, "mcpServers": {"a": {}}}, indent=2
)
_TOML = 'model = "m"\nlimit = 5\n\n[mcp_servers.a]\ncommand = "a"\n'
HOST_SETTINGS = (_JSON_WITH_COMMENTS, _PLAIN_JSON, _TOML)
