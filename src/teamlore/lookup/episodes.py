"""Episodes as callers see them: like records, on a shelf of their own that no brief draws from."""

from teamlore.index import episodes as index
from teamlore.index import snippet, terms
from teamlore.index.episodes import IndexedEpisode
from teamlore.index.query import Filter
from teamlore.lookup import views
from teamlore.model import episode as episodes
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.model.messages import Message
from teamlore.system.project import Project

TYPE = "episode"
_METRICS_IN_A_DESCRIPTION = ("errors", "recoveries", "commits", "files_changed")
# An event's line in a timeline starts with its time, id and kind, in this many columns.
_EVENT_PREFIX = 27


def listed(project: Project, wanted: Filter) -> list[views.Record]:
    """Return the wanted episodes, newest first."""
    with index.current(project) as db:
        return [as_record(episode) for episode in index.every(db) if _admits(wanted, episode)]


def search(project: Project, text: str, wanted: Filter, limit: int) -> list[views.Hit]:
    """Return the wanted episodes that have at least half of the text's words, best first."""
    with index.current(project) as db:
        matches = index.matching(db, terms.words(text[: limits.QUERY_CHARACTERS]))
    if not matches:
        return []
    best_score = matches[0].score or 1
    admitted = [match for match in matches if _admits(wanted, match.episode)]
    return [_hit(match.episode, text, match.score / best_score) for match in admitted[:limit]]


def find(project: Project, name: str) -> IndexedEpisode | None:
    """Return the episode with this id, path or unique ending of an id, or None."""
    file_name = name.strip().replace("\\", "/").rpartition("/")[2]
    ending = file_name.removesuffix(".json")
    if not ending:
        return None
    with index.current(project) as db:
        matches = [episode for episode in index.every(db) if episode.id.endswith(ending)]
    for episode in matches:
        if episode.id == ending:
            return episode
    if not matches:
        return None
    if len(matches) > 1:
        message = Message(
            "`{name}` is the ending of {count} episodes.", name=name, count=len(matches)
        )
        hint = Message("Name one, such as {episode}", episode=matches[0].id)
        raise TeamloreError("ambiguous", message, hint)
    return matches[0]


def as_record(episode: IndexedEpisode) -> views.Record:
    content = episode.content
    task = episodes.text(content.get("task"))
    return views.Record(
        id=episode.id,
        shelf="episodes",
        path=episode.path,
        type=TYPE,
        title=task[: limits.TITLE_CHARACTERS] or episode.id,
        description=_description(content),
        date=episode.date,
        tags=[],
        severity="standard",
        status="stable",
        review="unreviewed",
        freshness="uncited",
        citations=[],
        superseded_by=[],
        disputed=False,
        doubt="none",
        doubts=[],
    )


def timeline(episode: IndexedEpisode) -> str:
    """Return the text that stands for an episode's body."""
    return "\n".join(episodes.timeline(episode.content))


def _description(content: episodes.Episode) -> str:
    """Return a summary such as `Outcome: success; errors: 2; files changed: 5`."""
    parts = ["Outcome: " + episodes.text(content.get("outcome"))]
    metrics = content.get("metrics")
    if isinstance(metrics, dict):
        for key in _METRICS_IN_A_DESCRIPTION:
            if metrics.get(key):
                label = key.replace("_", " ")
                parts.append(f"{label}: {metrics[key]}")
    return episodes.text("; ".join(parts))


def _admits(wanted: Filter, episode: IndexedEpisode) -> bool:
    if wanted.tags:
        return False  # No episode has tags.
    return (episode.date or "") >= wanted.since


def _hit(episode: IndexedEpisode, text: str, score: float) -> views.Hit:
    record = as_record(episode)
    lines = [_without_prefix(line) for line in timeline(episode).split("\n") if line]
    best_part = snippet.snippet("\n".join(lines), title="", query=text)
    return views.Hit(
        **vars(record), score=round(score, 3), snippet=best_part or record.description, replaces=[]
    )


def _without_prefix(line: str) -> str:
    starts_with_a_time = line[2:3] == ":"
    if starts_with_a_time:
        return line[_EVENT_PREFIX:]
    return line
