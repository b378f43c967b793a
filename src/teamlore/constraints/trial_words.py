"""A trial in words, which are the same in a terminal, a page, a form and a tool's reply."""

from typing import NamedTuple

from teamlore.constraints.trial import Trial
from teamlore.model import messages
from teamlore.model.messages import Message, plural

_SHORT_COMMIT = 7


class Statement(NamedTuple):
    """One sentence, and the lines of code or the commits that it is about."""

    text: str
    examples: list[str]


def heading(trial: Trial) -> str:
    return Message("Trial of {kind} `{text}`", kind=trial.kind, text=trial.text)


def statements(trial: Trial) -> list[Statement]:
    said = []
    if trial.kind != "changes_with":
        places = [f"{place.path}:{place.line}: {place.code}" for place in trial.first_matches]
        said.append(Statement(messages.joined([_today(trial), _unread(trial)]), places))
    if trial.kind != "forbid_command":
        commits = [f"{one.commit[:_SHORT_COMMIT]} {one.subject}" for one in trial.first_stopped]
        said.append(Statement(messages.joined([_history(trial), _cut_short(trial)]), commits))
    return said


def brief(trial: Trial) -> str:
    """Return the trial as one line, which quotes no code."""
    sentences = [statement.text for statement in statements(trial)]
    return heading(trial) + ": " + messages.joined([*trial.warnings, *sentences])


def _today(trial: Trial) -> str:
    places = plural("{n} place", "{n} places", trial.matches)
    files = plural("{n} file", "{n} files", trial.matching_files)
    if trial.kind == "forbid_command":
        if not trial.matches:
            return Message("No script, Makefile or workflow here was found to run it.")
        return Message("Scripts run it in {places}, in {files}.", places=places, files=files)
    if trial.kind == "require":
        if not trial.matches:
            return Message("No cited code here has it, so it would stop nothing today.")
        return Message("The cited code has it in {places}.", places=places)
    if not trial.matches:
        searched = trial.files - trial.unread_files
        return plural(
            "Nothing matches today, in {n} file.", "Nothing matches today, in {n} files.", searched
        )
    return Message("It matches {places} today, in {files}.", places=places, files=files)


def _unread(trial: Trial) -> str:
    if not trial.unread_files:
        return ""
    return Message(
        "Files that could not be read, or not in time: {unread} of {files}.",
        files=trial.files,
        unread=trial.unread_files,
    )


def _history(trial: Trial) -> str:
    if not trial.commits:
        return Message("It was tried on no commit.")
    commits = plural("{n} commit", "the last {n} commits", trial.commits)
    if trial.cut_short_by == "partial-clone":
        commits = plural("{n} recent commit", "{n} recent commits", trial.commits)
    if trial.kind == "changes_with":
        return Message(
            "Of {commits}, {touching} changed its paths, and it would have stopped {stopped}.",
            commits=commits,
            touching=trial.touching,
            stopped=trial.stopped,
        )
    return Message(
        "It would have stopped {stopped} of {commits}.", stopped=trial.stopped, commits=commits
    )


def _cut_short(trial: Trial) -> str:
    if trial.cut_short_by == "time":
        return Message("There was no time for more.")
    if trial.cut_short_by == "shallow-clone":
        return Message("This shallow clone has no more.")
    if trial.cut_short_by == "partial-clone":
        return Message("This partial clone lacks the files of the others.")
    return ""
