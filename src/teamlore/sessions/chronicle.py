"""Follows a conversation act by act, and notes its events, decisions and recoveries.

A link between two events needs evidence: a rerun that passed, or a commit that holds the file.
"""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass

from teamlore.hosts import shell
from teamlore.model import episode as episodes
from teamlore.sessions import commands, commits, decisions, episode_json, excerpts, failures
from teamlore.sessions.causes import Link
from teamlore.sessions.contract import Act
from teamlore.sessions.episode_json import Decision, DecisionType, Event, EventType, Recovery
from teamlore.system.project import Project

_MOST_DECISIONS = 20
# A fix names the latest steps only, and only the latest failures wait for their rerun.
_MOST_STEPS = 6
_MOST_OLDER_FAILURES = 18
# A test among this many of the latest events shows that the work has come somewhere.
_RECENT_EVENTS = 20
_LONGEST_COMMAND = 160
_LONGEST_PARSED_COMMAND = 100_000
_EDITED = "Edited "

# A quick test that spares most commands the parsing.
_MAY_WRITE = re.compile(r">|sed|tee|patch|perl")
# A path with a variable or a pattern in it could be any file, and a device is none.
_NO_CERTAIN_FILE = re.compile(r"[$*~]|^/dev/")


@dataclass(eq=False)
class OpenFailure:
    """A command that is failing, its latest error, and the steps that have been taken since.

    `decisions` has the ids of those that were acted on just before it. It is delegated if only
    sub-agents have met it.
    """

    command: str
    error: str
    event: Event
    command_number: int
    steps: list[Event]
    decisions: list[str]
    is_delegated: bool


class Chronicle:
    """What has happened in a conversation so far."""

    def __init__(self, project: Project, cwd: str) -> None:
        self._project = project
        self._cwd = cwd
        self._root = checkout_around(project, cwd)
        self._command_number = 0
        self._answers_stop_request = False
        # The ids of the decisions since the latest prompt, and of those that an edit has followed.
        self._announced: list[str] = []
        self._acted_on: list[str] = []

        self.task = ""
        self.first_at = ""
        self.last_at = ""
        self.events: list[Event] = []
        self.decisions: list[Decision] = []
        self.recoveries: list[Recovery] = []
        self.links: set[Link] = set()
        self.latest_edit_of: dict[str, Event] = {}
        self.open_failures: list[OpenFailure] = []
        self.ends_in_failure = False
        self.has_delegated_edits = False
        self.tool_calls = 0
        self.errors = 0
        self.commits = 0

    def follow(self, acts: Iterable[Act]) -> None:
        for act in acts:
            if episodes.moment(act.at):
                self._note(act)

    def _note(self, act: Act) -> None:
        self.first_at = self.first_at or act.at
        self.last_at = act.at
        if act.is_message:
            self._note_message(act)
            return
        if act.is_late_result:
            self._answers_stop_request = False
        else:
            self.tool_calls += 1
        if act.is_unfinished or self._is_about_memory(act):
            return
        if act.kind == "shell":
            self._note_command(act)
        elif act.kind == "log":
            self._note_log(act)
        elif not act.failed:
            self._note_tool(act)

    def _note_tool(self, act: Act) -> None:
        # To read a file gets round a failed `cat`, but not round a failed build.
        if act.kind != "read" or not self.failing_commands():
            self._note_progress(act)
        if act.kind == "edit":
            self._note_edits(act, act.paths)

    def failing_commands(self) -> list[str]:
        """Return what still fails for the main agent, except commands that only read."""
        return [
            failure.command
            for failure in self.open_failures
            if not failure.is_delegated and not commands.only_reads(failure.command)
        ]

    def _is_about_memory(self, act: Act) -> bool:
        """Say whether the call only answers the stop hook, and so is no part of the work."""
        if not self._answers_stop_request:
            return False
        if act.kind == "shell":
            return bool(shell.effects(act.text[:_LONGEST_PARSED_COMMAND]).calls)
        return act.kind == "tool"

    def _note_progress(self, act: Act) -> None:
        """Note that the agent has gone on, so that a failure was not the last thing it did."""
        if not act.is_delegated:
            self.ends_in_failure = False

    def _note_message(self, act: Act) -> None:
        if act.kind == "reply":
            self._note_decisions(act, act.text)
            return
        words = excerpts.typed(act.text) if act.kind == "prompt" else ""
        request = excerpts.request(words, self._root)
        if not request:
            self._answers_stop_request |= excerpts.is_a_stop_request(act.text)
            return
        self.task = self.task or request
        self._add_event(act, "milestone", f"Asked: {request}")
        self._answers_stop_request = False
        self.ends_in_failure = False
        self._announced = []
        self._acted_on = []
        self._note_decisions(act, words)

    def _note_decisions(self, act: Act, words: str) -> None:
        known = len(self.decisions)
        for chosen in decisions.announced_in(words, self._root):
            self._add_decision(act, "design", chosen, context="", effects=[])
        self._announced += [decision["id"] for decision in self.decisions[known:]]

    def _note_edits(self, act: Act, written_paths: Iterable[str]) -> None:
        for written_path in written_paths:
            path = self._path_from_root(written_path)
            if path is None:
                continue
            self._acted_on = list(self._announced)
            self.has_delegated_edits |= act.is_delegated
            is_repeat = self.events and self.events[-1] is self.latest_edit_of.get(path)
            if not is_repeat:
                self.latest_edit_of[path] = self._add_event(act, "tool_call", _EDITED + path)
            self._add_step(self.latest_edit_of[path])

    def _path_from_root(self, path: str) -> str | None:
        """Return the path as an episode shows it, or None if it is not in the checkout."""
        if not path:
            return None
        try:
            relative = os.path.relpath(os.path.join(self._cwd, path), self._root)
        except ValueError:
            return None  # It is on another Windows drive.
        if relative.startswith(".."):
            return None
        return excerpts.one_line(relative.replace(os.sep, "/"))

    def _note_command(self, act: Act) -> None:
        if _has_failed(act):
            self._command_number += 1
            self._note_failure(act)
            return
        if act.is_late_result and not act.output and commands.hides_its_status(act.text):
            return  # Only its output could say whether it passed.
        self._note_progress(act)
        # A command that only reads, such as `ls`, does not part a mistake from its correction.
        if not commands.only_reads(act.text):
            self._command_number += 1
        elif not self.open_failures:
            return
        self._note_success(act)

    def _note_failure(self, act: Act) -> None:
        command = excerpts.one_line(act.text, self._root, _LONGEST_COMMAND)
        error = failures.error_in(act.output, self._root)
        only_reads = commands.only_reads(command)
        if only_reads and not error:
            return  # It is a search that found nothing.
        self.errors += 1
        if not act.is_delegated:
            is_harmless = only_reads and self._has_results()
            self.ends_in_failure = not is_harmless

        content = f"`{command}` failed"
        if act.is_delegated:
            content += " for a sub-agent"
        if error:
            content += f": {error}"
        failure = OpenFailure(
            command=command,
            error=error,
            event=self._add_event(act, "error", content),
            command_number=self._command_number,
            steps=[],
            decisions=[] if only_reads else self._acted_on,
            is_delegated=act.is_delegated,
        )

        earlier = self._failure_retried_by(command)
        if earlier:
            self.open_failures.remove(earlier)
            failure.is_delegated = failure.is_delegated and earlier.is_delegated
            # What was tried for the same error did not work alone, but may be part of what does.
            if earlier.error == error:
                failure.steps = earlier.steps
        self.open_failures = self.open_failures[-_MOST_OLDER_FAILURES:]
        self.open_failures.append(failure)

    def _note_log(self, act: Act) -> None:
        """Give a background command's failure its error, which shows only when the agent looks."""
        command = excerpts.one_line(act.text, self._root, _LONGEST_COMMAND)
        for failure in self.open_failures:
            if failure.command == command and not failure.error:
                failure.error = failures.error_in(act.output, self._root)
                if failure.error:
                    failure.event["content"] += f": {failure.error}"

    def _has_results(self) -> bool:
        """Say whether there has been a commit, or lately a test that passed."""
        if self.commits:
            return True
        return any(event["type"] == "test" for event in self.events[-_RECENT_EVENTS:])

    def _failure_retried_by(self, command: str) -> OpenFailure | None:
        for failure in self.open_failures:
            if commands.is_a_retry(failure.command, command):
                return failure
        return None

    def _note_success(self, act: Act) -> None:
        command = excerpts.one_line(act.text, self._root, _LONGEST_COMMAND)
        ended = [failure for failure in self.open_failures if self._ends(command, failure)]
        for failure in ended:
            self.open_failures.remove(failure)
            if not failure.is_delegated:
                self.ends_in_failure = False  # Even if it was a sub-agent that mended it.
        written_paths = _files_written_by(act.text)
        self._note_edits(act, written_paths)

        is_a_test = commands.is_a_test(command)
        is_a_commit = commands.is_a_commit(act.text)
        if ended or (is_a_test and not commands.proves_nothing(command)):
            kind: EventType = "test" if is_a_test else "tool_call"
            passed = self._add_event(act, kind, f"`{command}` passed")
            for failure in ended:
                self._note_recovery(act, failure, command, passed)
        elif self.open_failures and not commands.only_reads(command):
            # An edit and a commit have events of their own.
            if not written_paths and not is_a_commit:
                self._add_step(self._add_event(act, "tool_call", f"Ran `{command}`"))
        if is_a_commit:
            self._note_commit(act)

    def _ends(self, passed_command: str, failure: OpenFailure) -> bool:
        if commands.is_a_retry(failure.command, passed_command):
            return True
        could_not_start = failures.could_not_start(failure.error)
        if commands.is_a_substitute(failure.command, passed_command, could_not_start):
            return True
        is_next = self._command_number == failure.command_number + 1
        return is_next and commands.is_a_correction(failure.command, passed_command)

    def _note_recovery(self, act: Act, failure: OpenFailure, command: str, passed: Event) -> None:
        self.links.add(Link(failure.event["id"], passed["id"]))
        for step in failure.steps:
            self.links.add(Link(failure.event["id"], step["id"]))
            self.links.add(Link(step["id"], passed["id"]))

        steps = [step["content"] for step in failure.steps]
        steps_explain_it = steps and commands.is_a_retry(failure.command, command)
        if command != failure.command and not steps_explain_it:
            steps.append(f"Ran `{command}` instead")
        fix = "; ".join(steps)
        files = [step.removeprefix(_EDITED) for step in steps if step.startswith(_EDITED)]
        self.recoveries.append(
            Recovery(error=failure.error, command=failure.command, fix=fix, files=files, at=act.at)
        )
        if fix:
            context = failure.error or failure.event["content"]
            self._add_decision(act, "recovery", fix, context=context, effects=[passed["id"]])

    def _note_commit(self, act: Act) -> None:
        commit = commits.made_by(self._project, act)
        if not commit:
            return
        self.commits += 1
        event = self._add_event(act, "commit", f"Commit: {commit}")
        for path in commits.files_in(self._project, commit):
            if path in self.latest_edit_of:
                self.links.add(Link(self.latest_edit_of[path]["id"], event["id"]))

    def _add_event(self, act: Act, kind: EventType, content: str) -> Event:
        event_id = episode_json.event_id(len(self.events) + 1)
        event = Event(id=event_id, timestamp=act.at, type=kind, content=content)
        self.events.append(event)
        return event

    def _add_step(self, event: Event) -> None:
        """Count the event as a step towards the fix of each command that is failing."""
        for failure in self.open_failures:
            steps = [step for step in failure.steps if step["content"] != event["content"]]
            steps.append(event)
            failure.steps = steps[-_MOST_STEPS:]

    def _add_decision(
        self, act: Act, kind: DecisionType, chosen: str, context: str, effects: list[str]
    ) -> None:
        if len(self.decisions) >= _MOST_DECISIONS:
            return
        if any(decision["chosen"] == chosen for decision in self.decisions):
            return
        decision = Decision(
            id=episode_json.decision_id(len(self.decisions) + 1),
            timestamp=act.at,
            type=kind,
            context=context,
            chosen=chosen,
            outcome="success",
            effects=effects,
        )
        self.decisions.append(decision)


def checkout_around(project: Project, cwd: str) -> str:
    """Return the innermost checkout that holds the folder, or else the folder itself."""
    roots = [root for root in project.checkouts() if f"{cwd}/".startswith(f"{root}/")]
    return max(roots, key=len, default=cwd)


def _has_failed(act: Act) -> bool:
    if act.failed:
        return True
    return commands.hides_its_status(act.text) and failures.shows_failure(act.output)


def _files_written_by(command: str) -> list[str]:
    """Return the files that a command plainly writes."""
    if not _MAY_WRITE.search(command):
        return []
    paths = shell.effects(command[:_LONGEST_PARSED_COMMAND]).writes
    return [path for path in paths if not _NO_CERTAIN_FILE.search(path)]
