"""Sends Claude Code's events to the real hook, and reads its answers."""

import re
import time

QUESTION = "why do invoice exports time out?"
# - Invoice exports time out [proxy] (fact, ...
RECORD_LINE = re.compile(r"(?m)^- .*? \[([^\]]+)\] \(")


def build_the_index(repo):
    """Index the records now, so that the hook need not start the command line to do it."""
    # The index does not trust the timestamp of a file that was written just now.
    time.sleep(0.05)
    repo.ids()


def start(repo, **options):
    return repo.hook("claude", "start", **options)


def prompt(repo, text=QUESTION, **options):
    return repo.hook("claude", "prompt", prompt=text, **options)


def edit(repo, path, **options):
    """Return the answer to an agent that is about to edit this file."""
    tool_input = {"file_path": path}
    return repo.hook("claude", "before-tool", tool_name="Edit", tool_input=tool_input, **options)


def shell(repo, event, command, **options):
    """Return the answer to the event before or after a shell command."""
    tool_input = {"command": command}
    return repo.hook("claude", event, tool_name="Bash", tool_input=tool_input, **options)


def context(answer):
    """Return the text that the answer adds to the agent's context."""
    return answer.get("hookSpecificOutput", {}).get("additionalContext", "")


def delivered(answer):
    """Return the ids of the records that the answer gives the agent."""
    return RECORD_LINE.findall(context(answer))


def denied(answer):
    return answer.get("hookSpecificOutput", {}).get("permissionDecision") == "deny"


def reason(answer):
    """Return why the answer refuses a tool."""
    return answer["hookSpecificOutput"]["permissionDecisionReason"]
