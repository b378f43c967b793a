"""The start of a context: a session, a sub-agent, or what is left after compaction."""

from teamlore.briefs.earlier import QUEUE
from teamlore.hook import optional, own_commits
from teamlore.hook.turn import BRIEF_IS_DUE, Turn
from teamlore.hosts.contract import Reply
from teamlore.layouts.shelves import unfetched
from teamlore.model.messages import Message, plural
from teamlore.store import inbox, retention, snapshots, spending
from teamlore.system.project import Project

_STARTED = "\0started"
# The most unfetched mounts that the notice names.
_MOST_NAMED_MOUNTS = 5


def handle(turn: Turn) -> Reply:
    call = turn.call
    if call.start == "none":
        return Reply()
    if not turn.project.keeps_state and not turn.has_records:
        return Reply()
    if call.start in ("compacted", "compacting", "cleared"):
        turn.context.clear()
    if call.start == "compacting":
        turn.context.claim(BRIEF_IS_DUE)
        return Reply()

    own_commits.note_the_beginning(turn)
    # A second call for one context is a resumed session, or the same hook installed twice.
    is_first = turn.context.claim(_STARTED)
    if call.start == "resumed-without-brief" and not is_first:
        turn.forget_start_brief()
        turn.context.claim(BRIEF_IS_DUE)
    if is_first:
        turn.context.claim(BRIEF_IS_DUE)
    brief = turn.deliver_start_brief()
    if not brief:
        turn.log("start", [], "")  # `status` goes by this to say that the host is connected.
    message = ""
    if not call.agent:
        message = optional.text(turn, "the notices", _message_for_the_person)
    optional.do(turn, "queued conversations", _reflect_on_the_queue)
    optional.do(turn, "pruning", _prune_if_due)
    optional.do(turn, "expired snapshots", snapshots.remove_expired)
    return Reply(context=brief, message=message)


def _reflect_on_the_queue(project: Project) -> None:
    # Sessions are still queued if the host ended the process that read them along with itself.
    if project.state_files(QUEUE):
        from teamlore.hook import child

        child.start(project, "_reflect")


def _prune_if_due(project: Project) -> None:
    if retention.claim_turn(project):
        from teamlore.hook import child

        child.start(project, "_prune")


def _message_for_the_person(project: Project) -> str:
    notices = _notices(project)
    if not notices:
        return ""
    from teamlore.system import language  # Most starts have nothing to translate.

    catalogue = language.chosen(project)
    return "\n".join(catalogue.translated(notice) for notice in notices)


def _notices(project: Project) -> list[str]:
    notices: list[str] = []
    if pending := inbox.pending(project):
        notice = plural(
            "teamlore: {n} proposal pending. Decide with: teamlore review",
            "teamlore: {n} proposals pending. Decide with: teamlore review",
            len(pending),
        )
        notices.append(notice)
    if mounts := unfetched(project):
        notice = Message(
            "teamlore: the team's settings mount {mounts}."
            " To see the URLs and fetch: teamlore shelf sync",
            mounts=", ".join(mounts[:_MOST_NAMED_MOUNTS]),
        )
        notices.append(notice)
    if warning := spending.warning(project):
        notices.append(warning)
    return notices
