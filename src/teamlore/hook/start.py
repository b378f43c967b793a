"""The start of a context: a session, a sub-agent, or what is left after compaction."""

from teamlore.briefs.earlier import QUEUE
from teamlore.hook import marks
from teamlore.hook.turn import BRIEF_IS_DUE, Turn
from teamlore.hosts.contract import Reply
from teamlore.layouts.shelves import unfetched
from teamlore.model.messages import Message
from teamlore.store import inbox, snapshots, spending

_STARTED = "\0started"


def handle(turn: Turn) -> Reply:
    call = turn.call
    if call.start == "none" or not (turn.project.keeps_state or turn.has_records):
        return Reply()
    if call.start in ("compacted", "compacting", "cleared"):
        turn.context.clear()
    if call.start == "compacting":
        turn.context.claim(BRIEF_IS_DUE)
        return Reply()
    # A second call for one context is a resumed session, or the same hook installed twice.
    is_first = turn.context.claim(_STARTED)
    if is_first:
        turn.context.claim(BRIEF_IS_DUE)
    brief = turn.overdue_brief()
    if not brief:
        turn.log("start", [], "")  # `status` goes by this to say that the host is connected.
    marks.forget_old(turn.project)
    snapshots.remove_expired(turn.project)
    pending = 0 if call.agent else len(inbox.pending(turn.project))
    waiting = Message(
        "teamlore: {pending} proposal{value} pending. Decide with: teamlore review",
        pending=pending,
        value="s" * (pending != 1),
    )
    if turn.project.state_files(QUEUE):
        from teamlore.hook import child  # The host may have ended the last one along with itself.

        child.start(turn.project, "_reflect")
    mounts = "" if call.agent else ", ".join(unfetched(turn.project)[:5])
    offer = mounts and Message(
        "teamlore: the team's settings mount {mounts}. To see the URLs and fetch: teamlore shelf sync",
        mounts=mounts,
    )
    messages = (
        waiting if pending else "",
        offer,
        "" if call.agent else spending.warning(turn.project),
    )
    if not any(messages):
        return Reply(context=brief)
    from teamlore.system import language  # These are for the person. Most starts have none.

    return Reply(
        context=brief,
        message="\n".join(map(language.chosen(turn.project).translated, filter(None, messages))),
    )
