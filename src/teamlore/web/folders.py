"""The map's tree of the code. Its address says what is open and how it is sorted."""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from starlette.responses import Response

from teamlore.lookup import code_tree
from teamlore.lookup.code_tree import CodeTree, Place
from teamlore.lookup.survey import Point
from teamlore.model import names, secrets
from teamlore.web.visit import Visit

# A folder's further rows wait behind a link, unless they have something stale or in doubt.
_MOST_ROWS = 50
_MOST_RECORDS = 200
_KEY_CHARACTERS = 10
# An address without `open` has the way to the worst place open, so this says that nothing is.
_NOTHING = "none"
_NOWHERE = "nowhere"


def _worst_first(place: Place) -> tuple[int, int, int, int, str]:
    return -len(place.doubted), -len(place.stale), -len(place.records), -place.files, place.path


_ORDERS: dict[str, Callable[[Place], int | str]] = {
    "name": lambda place: place.path.casefold(),
    "doubt": lambda place: -len(place.doubted),
    "stale": lambda place: -len(place.stale),
    "citing": lambda place: -len(place.citing),
    "naming": lambda place: -len(place.naming),
    "files": lambda place: -place.files,
}


@dataclass(frozen=True)
class _View:
    """What a person has chosen. Places go by their keys.

    `opened` show what is in them, `whole` shows all of its rows, and `listed` its records.
    """

    sort: str
    opened: frozenset[str]
    whole: str
    listed: str

    def address(self, visit: Visit, anchor: str = "") -> str:
        opened = ".".join(sorted(self.opened)) or _NOTHING
        address = visit.url(
            "/folders", sort=self.sort, open=opened, whole=self.whole, list=self.listed
        )
        if anchor:
            return f"{address}#{anchor}"
        return address


@dataclass(frozen=True)
class _Row:
    """`toggle` is the address that opens or closes it, and `listing` does so for its records."""

    key: str
    name: str
    depth: int
    place: Place
    is_open: bool
    toggle: str
    listing: str
    records: list[Point]


@dataclass(frozen=True)
class _More:
    """Stands for the rows of a folder that are left out."""

    depth: int
    left_out: int
    address: str


def page(visit: Visit) -> Response:
    tree = code_tree.code_tree(visit.project)
    view = _chosen_view(visit, tree)
    table = _Table(visit, tree, view)
    rows = list(table.rows_in(tree.root, depth=0))
    if tree.nowhere.records:
        rows.append(table.row(tree.nowhere, _NOWHERE, name="", depth=0))
    points = tree.points.values()
    return visit.page(
        "folders",
        rows=rows,
        tree=tree,
        sort=view.sort,
        sorted_by={name: dataclasses.replace(view, sort=name).address(visit) for name in _ORDERS},
        redacted=secrets.redacted,
        most_records=_MOST_RECORDS,
        doubted=sum(point.is_doubted for point in points),
        stale=sum(point.is_stale for point in points),
    )


def _chosen_view(visit: Visit, tree: CodeTree) -> _View:
    sort = visit.get("sort")
    if sort not in _ORDERS:
        sort = "doubt"
    opened = set(visit.get("open").split(".")) - {"", _NOTHING}
    if not visit.get("open"):
        opened = set(_way_to_the_worst(tree.root))
    return _View(sort, frozenset(opened), visit.get("whole"), visit.get("list"))


def _way_to_the_worst(place: Place) -> Iterator[str]:
    while place.children:
        place = _folded(min(place.children, key=_worst_first))
        if not _needs_attention(place) or not place.children:
            return
        yield _key(place)


def _needs_attention(place: Place) -> bool:
    return bool(place.doubted or place.stale)


def _key(place: Place) -> str:
    """Return a short name that suits an address, whatever bytes the path has."""
    return names.short_hash(place.path)[:_KEY_CHARACTERS]


def _folded(place: Place) -> Place:
    """Make one place of a chain of folders that hold nothing but the next, as `src/package`."""
    while len(place.children) == 1:
        (inner,) = place.children
        if not inner.is_folder or inner.files != place.files or inner.is_gone != place.is_gone:
            break
        if (inner.doubted, inner.stale, inner.citing) != (place.doubted, place.stale, place.citing):
            break
        place = dataclasses.replace(inner, naming=place.naming)
    return place


@dataclass(frozen=True)
class _Table:
    visit: Visit
    tree: CodeTree
    view: _View

    def rows_in(self, folder: Place, depth: int) -> Iterator[_Row | _More]:
        places = sorted(map(_folded, folder.children), key=_worst_first)
        places.sort(key=_ORDERS[self.view.sort])
        is_whole = self.view.whole == _key(folder)
        left_out = []
        for number, place in enumerate(places):
            if number >= _MOST_ROWS and not is_whole and not self._must_show(place):
                left_out.append(place)
                continue
            row = self.row(place, _key(place), place.path.removeprefix(f"{folder.path}/"), depth)
            yield row
            if row.is_open:
                yield from self.rows_in(place, depth + 1)
        if left_out:
            whole = dataclasses.replace(self.view, whole=_key(folder))
            yield _More(depth, len(left_out), whole.address(self.visit, _key(left_out[0])))

    def _must_show(self, place: Place) -> bool:
        key = _key(place)
        return _needs_attention(place) or key in self.view.opened or key == self.view.listed

    def row(self, place: Place, key: str, name: str, depth: int) -> _Row:
        view = self.view
        is_listed = view.listed == key
        listing = ""
        if place.records:
            other_listed = "" if is_listed else key
            listing = dataclasses.replace(view, listed=other_listed).address(self.visit, key)
        toggle = listing
        is_open = is_listed
        if place.children:
            toggle = dataclasses.replace(view, opened=view.opened ^ {key}).address(self.visit, key)
            is_open = key in view.opened
        records = self._records_of(place) if is_listed else []
        return _Row(key, name, depth, place, is_open, toggle, listing, records)

    def _records_of(self, place: Place) -> list[Point]:
        def worst_first(point: Point) -> tuple[bool, bool, str]:
            return point.id not in place.doubted, point.id not in place.stale, point.title

        return sorted((self.tree.points[name] for name in place.records), key=worst_first)
