"""Judges how a conversation ended, and how each of its decisions turned out."""

from teamlore.sessions import commands
from teamlore.sessions.chronicle import Chronicle
from teamlore.sessions.episode_json import Decision, Outcome


def of_episode(chronicle: Chronicle) -> Outcome:
    # A failed command that only reads, such as `ls`, matters only if it was the last thing tried.
    failing = chronicle.failing_commands()
    if not failing and not chronicle.ends_in_failure:
        return "partial" if _sub_agents_left_work_undone(chronicle) else "success"
    if chronicle.commits or chronicle.recoveries:
        return "partial"
    if chronicle.ends_in_failure or any(commands.is_a_test(command) for command in failing):
        return "failure"
    return "partial"


def _sub_agents_left_work_undone(chronicle: Chronicle) -> bool:
    """Say whether they changed files and left a test failing. Finding a failure is no fault."""
    if not chronicle.has_delegated_edits:
        return False
    return any(commands.is_a_test(failure.command) for failure in chronicle.open_failures)


def of_decision(chronicle: Chronicle, decision: Decision) -> Outcome:
    """Return the episode's outcome if the edits after the decision left something failing."""
    if any(decision["id"] in failure.decisions for failure in chronicle.open_failures):
        return of_episode(chronicle)
    return "success"
