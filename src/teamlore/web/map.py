"""The map. A ring of at most forty topics or records stays readable in any store, as a cloud of dots does not."""

import math
from collections import Counter
from dataclasses import dataclass

from starlette.responses import Response

from teamlore.lookup import survey
from teamlore.lookup.survey import Point, Survey
from teamlore.web.visit import Visit

_MOST_NODES, _MOST_CHORDS, _MOST_FOLDERS = 40, 90, 30
_RADIUS, _ROW = 190, 30


@dataclass
class Node:
    label: str
    address: str
    size: int
    is_stale: bool
    x: float = 0
    y: float = 0
    number: int = 0


def page(visit: Visit) -> Response:
    found, topic = survey.survey(visit.project), visit.get("topic")
    points = [point for point in found.points.values() if topic in ("", point.topic)]
    by_topic = not topic and len(points) > _MOST_NODES
    nodes, chords = _topics(visit, found) if by_topic else _records(visit, found, points)
    rows = math.ceil(len(nodes) / 2)
    # Two arcs with even rows, so that every label can be level.
    for at, node in enumerate(nodes.values()):
        node.number, node.y = at, (at % rows - (rows - 1) / 2) * _ROW
        node.x = round(
            _RADIUS
            * math.sqrt(1 - (node.y / (0.56 * _ROW * rows)) ** 2)
            * (-1 if at < rows else 1),
            1,
        )
    strongest = [
        (nodes[a], nodes[b], n)
        for (a, b), n in chords.most_common()
        if a != b and a in nodes and b in nodes
    ]
    return visit.page(
        "map",
        found=found,
        height=(rows + 1) * _ROW,
        topic=topic,
        points=points,
        by_topic=by_topic,
        topics=Counter(point.topic for point in found.points.values()).most_common(),
        nodes=list(nodes.values()),
        chords=strongest[:_MOST_CHORDS],
    )


def code_page(visit: Visit) -> Response:
    found = survey.survey(visit.project)
    return visit.page(
        "folders",
        found=found,
        folders=found.folders if visit.get("all") else found.folders[:_MOST_FOLDERS],
    )


def _topics(visit: Visit, found: Survey) -> tuple[dict[str, Node], Counter[tuple[str, str]]]:
    sizes = Counter(point.topic for point in found.points.values()).most_common(_MOST_NODES)
    stale = {point.topic for point in found.points.values() if point.is_stale}
    one_shelf = len({name.rpartition(":")[0] for name, _ in sizes}) == 1
    nodes = {
        name: Node(
            f"{name.rpartition(':')[2] if one_shelf else name} · {size}",
            visit.url("/map", topic=name),
            size,
            name in stale,
        )
        for name, size in sorted(sizes)
    }
    ends = (sorted((found.points[a].topic, found.points[b].topic)) for a, b in sorted(found.links))
    return nodes, Counter((a, b) for a, b in ends)


def _records(
    visit: Visit, found: Survey, points: list[Point]
) -> tuple[dict[str, Node], Counter[tuple[str, str]]]:
    degrees = Counter(end for link in found.links for end in link)
    best = sorted(points, key=lambda point: -degrees[point.id])[:_MOST_NODES]
    nodes = {
        point.id: Node(
            point.title, visit.url("/record", id=point.id), degrees[point.id], point.is_stale
        )
        for point in sorted(best, key=lambda point: point.id)
    }
    return nodes, Counter(sorted(found.links))


PAGES = {"/map": page, "/folders": code_page}
