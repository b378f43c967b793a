"""The map. Topics or records stand in a ring, which stays readable in a store of any size."""

import math
from collections import Counter
from dataclasses import dataclass

from starlette.responses import Response

from teamlore.lookup import survey
from teamlore.lookup.survey import Point, Survey
from teamlore.model import secrets
from teamlore.web import folders
from teamlore.web.visit import Visit

# More labels or lines than these cannot be told apart on one screen.
_MOST_NODES = 40
_MOST_CHORDS = 90
_RADIUS_PIXELS = 190
_ROW_PIXELS = 30
# The ring's half height as a share of the rows' height. Just over a half leaves both ends open.
_HALF_HEIGHT = 0.56
# How many links join each pair of nodes.
LinkCounts = Counter[tuple[str, str]]


@dataclass
class Node:
    """A record or a topic. `doubted` counts its records in high doubt."""

    label: str
    address: str
    size: int
    is_stale: bool
    doubted: int
    x: float = 0
    y: float = 0
    number: int = 0


def page(visit: Visit) -> Response:
    overview = survey.survey(visit.project)
    topic = visit.get("topic")
    points = [point for point in overview.points.values() if topic in ("", point.topic)]
    by_topic = not topic and len(points) > _MOST_NODES
    if by_topic:
        nodes = _topic_nodes(visit, overview)
        links = _links_between_topics(overview)
    else:
        nodes = _record_nodes(visit, overview, points)
        links = Counter(sorted(overview.links))
    rows = math.ceil(len(nodes) / 2)
    _place(list(nodes.values()), rows)
    return visit.page(
        "map",
        found=overview,
        height=(rows + 1) * _ROW_PIXELS,
        redacted=secrets.redacted,
        topic=topic,
        points=points,
        by_topic=by_topic,
        doubted=[point for point in points if point.is_doubted],
        topics=_topic_sizes(overview).most_common(),
        nodes=list(nodes.values()),
        chords=_chords(nodes, links),
    )


def _place(nodes: list[Node], rows: int) -> None:
    """Put the nodes on a left and a right arc, in even rows so that every label can be level."""
    middle_row = (rows - 1) / 2
    half_height = _HALF_HEIGHT * _ROW_PIXELS * rows
    for number, node in enumerate(nodes):
        node.number = number
        node.y = (number % rows - middle_row) * _ROW_PIXELS
        node.x = round(_RADIUS_PIXELS * math.sqrt(1 - (node.y / half_height) ** 2), 1)
        if number < rows:
            node.x = -node.x


def _chords(nodes: dict[str, Node], links: LinkCounts) -> list[tuple[Node, Node, int]]:
    """Return the pairs of nodes with the most links between them."""
    chords = []
    for (start, end), count in links.most_common():
        if start != end and start in nodes and end in nodes:
            chords.append((nodes[start], nodes[end], count))
    return chords[:_MOST_CHORDS]


def _topic_sizes(overview: Survey) -> Counter[str]:
    return Counter(point.topic for point in overview.points.values())


def _topic_nodes(visit: Visit, overview: Survey) -> dict[str, Node]:
    """Return a node for each topic with a record in doubt, and then for the largest others."""
    doubted = Counter(point.topic for point in overview.points.values() if point.is_doubted)
    by_size = _topic_sizes(overview).most_common()
    chosen = sorted(by_size, key=lambda entry: -doubted[entry[0]])[:_MOST_NODES]
    stale = {point.topic for point in overview.points.values() if point.is_stale}
    shelves = {topic.rpartition(":")[0] for topic, _ in chosen}
    nodes = {}
    for topic, size in sorted(chosen):
        name = topic
        if len(shelves) == 1:
            name = topic.rpartition(":")[2]
        address = visit.url("/map", topic=topic)
        nodes[topic] = Node(f"{name} · {size}", address, size, topic in stale, doubted[topic])
    return nodes


def _links_between_topics(overview: Survey) -> LinkCounts:
    counts: LinkCounts = Counter()
    for link in sorted(overview.links):
        first, second = sorted(overview.points[end].topic for end in link)
        counts[first, second] += 1
    return counts


def _record_nodes(visit: Visit, overview: Survey, points: list[Point]) -> dict[str, Node]:
    """Return a node for each record in doubt, and then for those with the most links."""
    link_counts = Counter(end for link in overview.links for end in link)
    ranked = sorted(points, key=lambda point: (not point.is_doubted, -link_counts[point.id]))
    nodes = {}
    for point in sorted(ranked[:_MOST_NODES], key=lambda point: point.id):
        address = visit.url("/doubt" if point.is_doubted else "/record", id=point.id)
        size = link_counts[point.id]
        label = secrets.redacted(point.title)
        nodes[point.id] = Node(label, address, size, point.is_stale, int(point.is_doubted))
    return nodes


PAGES = {"/map": page, "/folders": folders.page}
