"""The command lines that `init` and the plugin give each host."""

import json

from teamlore.hosts import wiring


def handlers(host):
    """Return each of the host's handlers."""
    found = []
    for entry in wiring.wirings()[host].entries:
        if entry.keys[0] == "hooks":
            found += entry.value.get("hooks", [entry.value])
    return found


def before_a_tool(host, key):
    (line,) = [handler[key] for handler in handlers(host) if "before-tool" in handler[key]]
    return line


def refused_call(repo):
    """Return a payload that the guard refuses only if it arrives as whole UTF-8."""
    repo.write("lore/café-지식.md", "A record.\n")
    command = "find . -name 'café-지식*' -delete"
    payload = {"cwd": str(repo.root), "tool_name": "Bash", "tool_input": {"command": command}}
    return json.dumps(payload, ensure_ascii=False).encode()
