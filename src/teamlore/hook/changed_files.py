"""Which files the conversation has changed in this turn, by any means, and what they were before.

At a prompt, git starts to list the uncommitted files in the background. Before the turn's first
tool, those files are copied. Only `since_the_prompt` and `follow` load `subprocess`.
"""

import os
import time

from teamlore.hook import uncommitted
from teamlore.hook.turn import Turn
from teamlore.system import reflog
from teamlore.system.project import Project

_PROMPT = "\0the time and the length of the reflog at the prompt"
_STATUS = "\0git's status at the prompt"
_COPIES = "\0the files that were uncommitted at the prompt"
_TRIED = "\0a tool has asked git for its status"
_LEFT_OUT = "\0the touched files that were too large to compare"
_CHECKOUTS = "\0the checkouts that are followed in this turn"
# A tool waits for that list until this long after the prompt. A model is rarely so quick.
_STATUS_SECONDS = 1.0
# A build may leave any number of new files. Tracked ones come first.
_MOST_COMPARED_FILES = 2000
# File times are coarse, so a turn counts as having begun this much earlier.
_CLOCK_TICK_SECONDS = 0.02


class ChangedFile:
    """A file's content at the prompt and now. It is None where there was or is no such file.

    `committed` is what git had. It differs from `before` where there was uncommitted work.
    """

    def __init__(self, committed: bytes | None, before: bytes | None, now: bytes | None) -> None:
        self.committed = committed
        self.before = before
        self.now = now


def note_the_prompt(turn: Turn) -> None:
    """Begin a turn. Whatever has changed until now is not this turn's doing."""
    if not turn.project.git_dir or not turn.has_records:
        return
    forget(turn)
    _begin(turn, turn, has_a_prompt=True)
    uncommitted.start_listing(turn.project, turn.conversation.location(_here(turn, _STATUS)))


def note_a_tool(turn: Turn) -> None:
    """Copy the uncommitted files, if the tool that is about to run is the turn's first."""
    if not turn.conversation.has(_here(turn, _STATUS)):
        return
    status = _wait_for_the_list(turn)
    # Of two hooks at once, one goes on.
    if turn.conversation.take(_here(turn, _STATUS)) and status:
        turn.conversation.add_note(
            _here(turn, _COPIES), uncommitted.copies_of(turn.project, uncommitted.paths_in(status))
        )


def follow(session: Turn, turn: Turn) -> None:
    """Copy a checkout's uncommitted files now, if that has not been done for this turn.

    It has not on Windows, without a prompt hook, or where the agent has come to another checkout.
    """
    if not turn.project.git_dir or turn.conversation.has(_here(turn, _COPIES)):
        return
    if not session.project.keeps_state:
        return
    try:
        # Where git is too slow for the hook, only one call of a turn waits for it.
        if not turn.conversation.claim(_here(turn, _TRIED)):
            return
        if prompt_time(turn) is None:
            _begin(session, turn, has_a_prompt=False)
        from teamlore.system import git

        if status := git.run(turn.project, *uncommitted.LISTING):
            copies = uncommitted.copies_of(turn.project, uncommitted.paths_in(status))
            turn.conversation.add_note(_here(turn, _COPIES), copies)
    except OSError:
        return  # The state is read-only.


def followed(session: Turn) -> list[Turn]:
    """Return a turn for each checkout whose changes are followed."""
    roots = dict.fromkeys(note["root"] for note in session.conversation.notes(_CHECKOUTS))
    projects = [Project(root) for root in roots if os.path.isdir(root)]
    return [Turn(project, session.host, session.call) for project in projects]


def end_the_turn(session: Turn) -> None:
    """Forget a turn that no prompt began, since none may come to say what the person does next."""
    if not any(note["has_a_prompt"] for note in session.conversation.notes(_CHECKOUTS)):
        forget(session)


def forget(session: Turn) -> None:
    """Remove the copies, and all else that is kept for a turn."""
    for turn in [session, *followed(session)]:
        for name in (_PROMPT, _STATUS, _COPIES, _TRIED, _LEFT_OUT):
            turn.conversation.take(_here(turn, name))
    session.conversation.take(_CHECKOUTS)


def uncommitted_at_the_prompt(turn: Turn) -> set[str] | None:
    """Return the files that were uncommitted when the turn began, or None if that is not known."""
    notes = turn.conversation.notes(_here(turn, _COPIES))
    if not notes:
        return None
    return {*notes[0]["copies"], *notes[0]["too_large"]}


def prompt_time(turn: Turn) -> float | None:
    """Return when the turn began, or None if no prompt was noted."""
    notes = turn.conversation.notes(_here(turn, _PROMPT))
    if not notes:
        return None
    return float(notes[0]["at"]) - _CLOCK_TICK_SECONDS


def since_the_prompt(turn: Turn) -> dict[str, ChangedFile]:
    """Return the files that have changed since the prompt, committed or not, by their paths.

    What a pull, merge or switch brought is left out. So is a file whose earlier content is unknown.
    """
    prompts = turn.conversation.notes(_here(turn, _PROMPT))
    notes = turn.conversation.notes(_here(turn, _COPIES))
    if not prompts or not notes:
        return {}
    from teamlore.system import files, git

    project = turn.project
    copies, too_large = notes[0]["copies"], set(notes[0]["too_large"])
    bases = _bases(project, prompts[0]["reflog"])
    for path in copies:
        if not os.path.lexists(project.at(path)):
            bases.setdefault(path, "HEAD")
    began = prompts[0]["at"] - _CLOCK_TICK_SECONDS
    touched = [path for path in bases if _is_touched(project, path, began)]
    left_out = [path for path in touched if path in too_large]
    paths = [path for path in touched if path not in too_large]
    del paths[_MOST_COMPARED_FILES:]

    changed = {}
    blobs = git.blobs(project, [f"{bases[path]}:{path}" for path in paths])
    for path, committed in zip(paths, blobs, strict=True):
        before = committed
        if path in copies:
            before = None if copies[path] is None else copies[path].encode("latin-1")
        now = files.read_code(project, path)
        if now is None and os.path.lexists(project.at(path)):
            left_out.append(path)
        elif now != before:
            changed[path] = ChangedFile(committed, before, now)
    if left_out:
        turn.conversation.add_note(_here(turn, _LEFT_OUT), {"paths": left_out})
    return changed


def take_left_out(turn: Turn) -> list[str]:
    """Return the touched files that `since_the_prompt` could not compare, and forget them."""
    notes = turn.conversation.take_notes(_here(turn, _LEFT_OUT))
    return list(dict.fromkeys(path for note in notes for path in note["paths"]))


def _begin(session: Turn, turn: Turn, has_a_prompt: bool) -> None:
    note = {"at": time.time(), "reflog": reflog.length(turn.project)}
    turn.conversation.add_note(_here(turn, _PROMPT), note)
    checkout = {"root": turn.project.root, "has_a_prompt": has_a_prompt}
    session.conversation.add_note(_CHECKOUTS, checkout)


def _here(turn: Turn, name: str) -> str:
    """Return a mark's name for one checkout. The worktrees of a clone share their marks."""
    return f"{name} in {turn.project.root}"


def _wait_for_the_list(turn: Turn) -> bytes:
    """Return git's status, or nothing if it has not come in time."""
    deadline = (prompt_time(turn) or 0) + _STATUS_SECONDS
    while True:
        try:
            with open(turn.conversation.location(_here(turn, _STATUS)), "rb") as file:
                status = file.read()
        except OSError:
            return b""
        # git prints only once it knows everything, and there is always a line for the branch.
        if status.endswith(b"\0"):
            return status
        if time.time() > deadline:
            return b""
        time.sleep(0.005)


def _bases(project: Project, reflog_length: int) -> dict[str, str]:
    """Return each file that is uncommitted or in an own commit, with the commit before that."""
    from teamlore.system import git

    compare = ("diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--root")
    bases: dict[str, str] = {}
    for old, new in reflog.commits_since(project, reflog_length):
        commits = [old, new] if old.strip("0") else [new]
        for path in git.fields(git.run(project, *compare, *commits)):
            bases.setdefault(path, old)
    # A merge that has stopped at a conflict leaves the other branch's work uncommitted.
    merging = set()
    if os.path.exists(os.path.join(project.git_dir or "", "MERGE_HEAD")):
        fork = git.line(project, "merge-base", "HEAD", "MERGE_HEAD") or "HEAD"
        merging = set(git.fields(git.run(project, *compare, fork, "MERGE_HEAD")))
    for path in uncommitted.paths_in(git.run(project, *uncommitted.LISTING) or b""):
        if path not in merging:
            bases.setdefault(path, "HEAD")
    return bases


def _is_touched(project: Project, path: str, began: float) -> bool:
    """A file can become uncommitted without being touched, as by `git reset --soft`."""
    try:
        return os.lstat(project.at(path)).st_ctime >= began
    except OSError:
        return True
