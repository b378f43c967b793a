"""Turns the lines that a lead is about into citations that will outlast small edits."""

from teamlore.citations import cite
from teamlore.citations.worktree import Worktree
from teamlore.leads.lead import Place
from teamlore.model.citation import Citation
from teamlore.model.errors import TeamloreError

_MOST_CITATIONS = 3
# A longer symbol changes so often for other reasons that the lines themselves are cited.
_LONGEST_SYMBOL_LINES = 80


def citations(tree: Worktree, places: tuple[Place, ...]) -> list[str]:
    """Return the first few places as they are written for `--cite`, each once."""
    found: list[str] = []
    for place in places:
        try:
            cited = str(cite.cite_at(tree, _around(tree, place)))
        except TeamloreError:
            continue  # The file cannot be cited, as when it is gone or too large.
        if cited not in found:
            found.append(cited)
        if len(found) == _MOST_CITATIONS:
            break
    return found


def _around(tree: Worktree, place: Place) -> Citation:
    """Return the smallest symbol that holds the lines, or else the lines."""
    source = tree.source(place.path)
    if source is None or not place.first:
        return Citation(place.path)
    best = Citation(place.path, lines=f"{place.first}-{place.last}")
    best_length = _LONGEST_SYMBOL_LINES
    for symbol in source.symbols:
        first, last = source.span_of(symbol)
        if first <= place.first and place.last <= last and last - first < best_length:
            best = Citation(place.path, symbol=source.name_of(symbol))
            best_length = last - first
    return best
