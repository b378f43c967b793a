"""Episodes as callers see them: shaped like records, on a shelf of their own that no brief draws from."""

from typing import Any

from teamlore.index import episodes as index
from teamlore.index import snippet, terms
from teamlore.index.query import Filter
from teamlore.lookup import views
from teamlore.model import episode as episodes
from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.system.project import Project

TYPE = "episode"


def _fields(row: index.IndexedEpisode) -> tuple[dict[str, Any], str]:
    episode = row.content
    metrics = episode["metrics"] if isinstance(episode.get("metrics"), dict) else {}
    counts = [
        f"{key.replace('_', ' ')}: {metrics[key]}"
        for key in ("errors", "recoveries", "commits", "files_changed")
        if metrics.get(key)
    ]
    fields: dict[str, Any] = {
        "id": row.id,
        "shelf": "episodes",
        "path": row.path,
        "type": TYPE,
        "date": row.date,
    }
    fields |= {
        "title": episodes.text(episode.get("task"))[: limits.TITLE_CHARACTERS] or row.id,
        "tags": [],
        "citations": [],
    }
    fields |= {
        "description": episodes.text(
            "; ".join((f"Outcome: {episodes.text(episode.get('outcome'))}", *counts))
        )
    }
    fields |= {
        "severity": "standard",
        "status": "stable",
        "review": "unreviewed",
        "freshness": "uncited",
    }
    return fields | {"superseded_by": [], "disputed": False}, "\n".join(episodes.timeline(episode))


def _admits(wanted: Filter, row: index.IndexedEpisode) -> bool:
    return not wanted.tags and (row.date or "") >= wanted.since


def listed(project: Project, wanted: Filter) -> list[views.Record]:
    with index.current(project) as db:
        return [views.Record(**_fields(row)[0]) for row in index.every(db) if _admits(wanted, row)]


def search(project: Project, text: str, wanted: Filter, limit: int) -> list[views.Hit]:
    with index.current(project) as db:
        matches = index.matching(db, terms.words(text[: limits.QUERY_CHARACTERS]))
    hits = []
    for row, score in [match for match in matches if _admits(wanted, match[0])][:limit]:
        fields, story = _fields(row)
        # Each line starts with its time, id and kind.
        words = snippet.snippet(
            "\n".join(
                line[27:] if line[2:3] == ":" else line for line in story.split("\n") if line
            ),
            "",
            text,
        )
        hits.append(
            views.Hit(
                **fields,
                score=round(score / (matches[0][1] or 1), 3),
                snippet=words or fields["description"],
                replaces=[],
            )
        )
    return hits


def named(project: Project, name: str) -> tuple[dict[str, Any], str] | None:
    """Its fields and its timeline, by its id, its path or a unique ending."""
    ending = name.strip().replace("\\", "/").rpartition("/")[2].removesuffix(".json")
    with index.current(project) as db:
        rows = [row for row in index.every(db) if ending and row.id.endswith(ending)]
    rows = [row for row in rows if row.id == ending] or rows
    if rows[1:]:
        raise TeamloreError(
            "ambiguous",
            f"`{name}` is the ending of {len(rows)} episodes.",
            f"Name one, such as {rows[0].id}",
        )
    return _fields(rows[0]) if rows else None
