"""The team's episodes, and mk:memory's cost log."""

from collections.abc import Iterator

from teamlore.model.episode import Episode
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.sessions import causes, cost_log
from teamlore.store import episodes
from teamlore.upkeep.notice import Notice
from teamlore.upkeep.scope import Scope


def findings(scope: Scope) -> Iterator[Notice]:
    project, precedes = scope.project, causes.order(scope.project)
    for path in filter(scope.includes, episodes.paths(project, local_too=False)):
        try:
            episode = episodes.load(project, path)
        except ValueError as error:
            yield Notice(
                "invalid-episode",
                "warning",
                None,
                path,
                getattr(error, "lineno", None),
                Message("It cannot be read: {error}.", error=error),
            )
            continue
        faults = list(causes.faults(episode, precedes))
        for message, is_about_links in faults:
            if not is_about_links:
                yield Notice("invalid-episode", "warning", None, path, None, message)
        if all(is_about_links for _, is_about_links in faults):
            yield from _links(path, episode, precedes, [message for message, _ in faults])
    for path in filter(scope.includes, cost_log.paths(project)):
        try:
            entries = cost_log.read(project, path)[1]
        except TeamloreError as error:
            yield Notice("bad-json", "warning", None, path, None, str(error))
            continue
        if len(entries) > cost_log.MOST_ENTRIES:
            message = Message(
                "It has over {most_entries} entries. Those older than 90 days can move to monthly archives.",
                most_entries=cost_log.MOST_ENTRIES,
            )
            yield Notice(
                "long-cost-log",
                "info",
                None,
                path,
                None,
                message,
                fix="archive" if cost_log.old_by_month(entries) else None,
            )


def _links(
    path: str, episode: Episode, precedes: causes.Order, faults: list[str]
) -> Iterator[Notice]:
    is_stamped = episode.get("causal_order_version") == 2
    # One of ours has no link where there was no evidence for one, and is right so.
    if is_stamped and not faults and (causes.stored(episode) or "recoveries" in episode):
        return
    mended = causes.repaired(episode, precedes)
    fix, refusal = (
        ("reorder", "")
        if mended
        else (
            None,
            (
                " "
                + Message(
                    "A repair would lose links that version 2 cannot order, so it is left to you."
                )
            ),
        )
    )
    if faults:
        yield Notice("episode-links", "warning", None, path, None, faults[0] + refusal, fix=fix)
    elif not is_stamped:
        yield Notice(
            "episode-links",
            "info",
            None,
            path,
            None,
            Message(
                "It lacks the version 2 stamp, so its links are not trusted.{refusal}",
                refusal=refusal,
            ),
            fix=fix,
        )
    elif mended and causes.stored(mended):
        yield Notice(
            "episode-links",
            "info",
            None,
            path,
            None,
            Message("Its events have an order, but no links."),
            fix=fix,
        )
