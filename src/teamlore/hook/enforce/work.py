"""Judges what the agent has changed in this turn, by whatever means."""

import contextlib
from typing import TYPE_CHECKING

from teamlore.briefs.request import mark
from teamlore.hook import changed_files, marks
from teamlore.hook.enforce import WHOLE_ANSWER, asking, reasons, too_large
from teamlore.hook.enforce.reasons import Catch
from teamlore.hook.enforce.stated import Stated, Versions
from teamlore.hook.turn import Turn, join_paragraphs
from teamlore.system import files

if TYPE_CHECKING:
    from teamlore.hosts.shell.changes import Invocation

_OWN = "\0what the conversation has broken"
_TOLD = "\0what was broken when the agent was last told"


def told(turn: Turn, hook: str, opening: str, catches: list[Catch]) -> str:
    """Log the catches, and return them in words."""
    if not catches:
        return ""
    # A refusal stands even where the state is read-only.
    with contextlib.suppress(OSError):
        turn.log_a_catch(hook, list(dict.fromkeys(catch.record for catch in catches)))
    return reasons.worded(opening, catches)


def news(turn: Turn, stated: Stated, needs_company: bool) -> str:
    """Return what is broken now, and was not when the agent was last told."""
    catches = _of_the_turn(turn, stated, needs_company)
    name = f"{_TOLD} in {turn.project.root}"
    known = {key for note in turn.context.take_notes(name) for key in note["keys"]}
    if catches:
        turn.context.add_note(name, {"keys": [_key(catch) for catch in catches]})
    new = [catch for catch in catches if _key(catch) not in known]
    return join_paragraphs([told(turn, "turn", reasons.AFTERWARDS, new), too_large.notice(turn)])


def request(session: Turn) -> str:
    """Return the request to mend what the turn has broken, in any of its checkouts."""
    requests = [_request(session, turn) for turn in changed_files.followed(session)]
    if not any(requests):
        return ""
    if session.call.is_unattended or session.conversation.has(marks.UNATTENDED):
        requests.append(WHOLE_ANSWER)
    return join_paragraphs(requests)


def notices(session: Turn) -> list[str]:
    """Return what the person should know of the files that `request` could not judge."""
    return [too_large.notice(turn) for turn in changed_files.followed(session)]


def _request(session: Turn, turn: Turn) -> str:
    stated = Stated(turn.project)
    if not stated.are_about_files:
        return ""
    catches = _of_the_turn(turn, stated, needs_company=True)
    # Only a prompt takes these notes away, so no host can make the requests loop.
    notes = session.conversation.notes(marks.ASKED_TO_MEND)
    asked = {record for note in notes for record in note["records"]}
    records = {catch.record for catch in catches}
    if session.call.is_continuing or records <= asked:
        return ""
    session.conversation.add_note(marks.ASKED_TO_MEND, {"records": sorted(records)})
    return told(turn, "turn", reasons.AT_THE_STOP, catches)


def before_a_commit(
    turn: Turn, stated: Stated, calls: "list[Invocation]", written: list[str]
) -> str:
    """Return why a commit is refused. What the same command writes is judged after it."""
    from teamlore.hook.enforce import commits

    changes = commits.changes(turn.project, calls)
    changes = {path: versions for path, versions in changes.items() if path not in written}
    catches = _judged(turn, stated, changes, company=written)
    uncommitted = changed_files.uncommitted_at_the_prompt(turn)
    # Where nothing says whose work it is, the agent answers for what it commits.
    if catches and uncommitted is not None:
        own_changes = _own_part(turn, changes, uncommitted)
        own = {_key(catch) for catch in _judged(turn, stated, own_changes, company=written)}
        own |= {key for note in turn.conversation.notes(_OWN) for key in note["keys"]}
        catches = [catch for catch in catches if _key(catch) in own]
        _remember(turn, catches)
    return told(turn, "commit", reasons.COMMIT, catches)


def _own_part(
    turn: Turn, changes: dict[str, Versions], uncommitted: set[str]
) -> dict[str, Versions]:
    """Return a commit's changes from where the files stood at the prompt."""
    changed = changed_files.since_the_prompt(turn)
    own = {}
    for path, (old, new) in changes.items():
        if path in changed:
            own[path] = (changed[path].before, new)
        elif path not in uncommitted and new != files.read_code(turn.project, path):
            # It was staged in this turn, and then put back only in the working tree.
            own[path] = (old, new)
    return own


def _of_the_turn(turn: Turn, stated: Stated, needs_company: bool) -> list[Catch]:
    changed = changed_files.since_the_prompt(turn)
    changes = {path: (file.before, file.now) for path, file in changed.items()}
    catches = _judged(turn, stated, changes, company=[] if needs_company else None)
    _remember(turn, catches)
    return catches


def _remember(turn: Turn, catches: list[Catch]) -> None:
    """In a later turn, these would pass for the person's uncommitted work."""
    if catches:
        turn.conversation.add_note(_OWN, {"keys": [_key(catch) for catch in catches]})


def _judged(
    turn: Turn, stated: Stated, changes: dict[str, Versions], company: list[str] | None
) -> list[Catch]:
    of_code = stated.without_memory(changes)
    is_concerned = any(stated.may_be_broken_by(path, both) for path, both in of_code.items())
    if company is not None:
        company = [*company, *changes]
        is_concerned |= any(stated.asks_for_company(path) for path in of_code)
    if not is_concerned:
        return []
    return asking.about_changes(turn.project, of_code, company)


def _key(catch: Catch) -> str:
    """Return what identifies a catch wherever its line has moved to. It holds no code."""
    place = [catch.path, *catch.code.split()]
    if catch.kind == "changes_with":
        place = []
    return mark("\0".join([catch.record, catch.kind, catch.text, *place]))
