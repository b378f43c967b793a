"""Remembers which sentences were shown to compare, so that a template's lines are left out."""

from collections.abc import Sequence

from teamlore.model.gap import key_for
from teamlore.sources import gap_files
from teamlore.sources.drift import Pair
from teamlore.store import apply
from teamlore.system.project import Project

_NOTES = "compared"
# A sentence that this many other sources had word for word is part of their template.
_TEMPLATE_SOURCES = 2
_MOST_REMEMBERED = 2000


def without_templates(project: Project, pairs: Sequence[Pair]) -> list[Pair]:
    """Return the pairs in their order, but for those that quote a template."""
    notes = gap_files.read_notes(project, _NOTES)

    def quotes_a_template(pair: Pair) -> bool:
        sources = _sources_of(notes.get(key_for(pair.quote)))
        return len(sources) >= _TEMPLATE_SOURCES and key_for(pair.source) not in sources

    return [pair for pair in pairs if not quotes_a_template(pair)]


def remember(project: Project, pairs: Sequence[Pair]) -> None:
    """Note the first sources of each quote. Only digests are kept."""
    if not pairs:
        return
    with apply.writing(project), gap_files.editing_notes(project, _NOTES) as notes:
        for pair in pairs:
            sources = _sources_of(notes.get(key_for(pair.quote)))
            if len(sources) < _TEMPLATE_SOURCES and key_for(pair.source) not in sources:
                notes[key_for(pair.quote)] = [*sources, key_for(pair.source)]
        for key in list(notes)[:-_MOST_REMEMBERED]:
            del notes[key]


def _sources_of(note: object) -> list[str]:
    """Return the digests in a note, or none if it is missing or damaged."""
    if not isinstance(note, list):
        return []
    return note
