"""Works out which of mk:memory's JSON entries and Markdown lessons are two halves of one record."""

import json
import posixpath
import re
from typing import NamedTuple

from teamlore.layouts import extra_keys, naming, shelves
from teamlore.layouts.mk_memory import json_entry, json_file, markdown_file, topics
from teamlore.layouts.mk_memory.json_entry import Entry
from teamlore.markdown.fields import as_text
from teamlore.model.record import RecordText

# A shorter lesson could be part of another's text by chance.
_TELLING_CHARACTERS = 20

# For the position of a JSON entry in its file, the position of its Markdown half.
Pairs = dict[int, int]


class _Unpaired(NamedTuple):
    """This is what gets compared of a Markdown lesson. `title` and `text` are only their words."""

    slug: str
    title: str
    text: str
    date: str | None


class _Score(NamedTuple):
    """These are the signs that two halves belong together, the strongest first."""

    has_id_and_lesson: bool
    has_lesson: bool
    has_date: bool


def words(text: str) -> str:
    """Return the text's words, in a form that ignores case, punctuation and spacing."""
    return " ".join(re.findall(r"\w+", text.casefold()))


def record_texts(
    topic: str, markdown_path: str, lessons: list[RecordText], json_text: str
) -> list[RecordText]:
    """Return all the records of a topic, from its Markdown lessons and its JSON file.

    A lesson that is in both is one record, and is named after its JSON id.
    """
    halves = json_file.entry_texts(json_text)
    entries = [json.loads(half.text) for half in halves]
    pairs: Pairs = {}
    if topic != topics.NOTES:
        pairs = _pair(lessons, entries)

    json_path = shelves.other_half(markdown_path)
    records = list(lessons)
    for number, (half, entry) in enumerate(zip(halves, entries, strict=True)):
        slug = json_entry.slug(entry) or naming.slug_of_words(json_entry.lesson(entry))
        name = f"{topic}/{slug}"
        if number in pairs:
            position = pairs[number]
            records[position] = records[position]._replace(name=name, json_half=half.text)
        else:
            records.append(
                RecordText(json_path, name, "", json_half=half.text, line=half.line, is_entry=True)
            )

    wanted = [naming.WantedName(raw.name, is_pinned=bool(raw.json_half)) for raw in records]
    named = zip(records, naming.unique_names(wanted), strict=True)
    return [raw._replace(name=name) for raw, name in named]


def _pair(lessons: list[RecordText], entries: list[Entry]) -> Pairs:
    """Pair each entry with a lesson: by its id, or else with the only one that says the same."""
    pairs = _pair_by_id(lessons, entries)
    if len(pairs) == len(entries):
        return pairs
    taken = set(pairs.values())
    unpaired = {}
    for position, raw in enumerate(lessons):
        if position not in taken:
            unpaired[position] = _to_compare(raw)
    for number, entry in enumerate(entries):
        if number in pairs:
            continue
        best = _best_match(entry, unpaired)
        if best is not None:
            pairs[number] = best
            del unpaired[best]
    return pairs


def _pair_by_id(lessons: list[RecordText], entries: list[Entry]) -> Pairs:
    positions = _positions_by_id(lessons)
    # A lesson can have several ids. The last entry that names one of them gets it.
    entries_by_lesson = {}
    for number, entry in enumerate(entries):
        position = positions.pop(json_entry.slug(entry), None)
        if position is not None:
            entries_by_lesson[position] = number
    return {number: position for position, number in entries_by_lesson.items()}


def _positions_by_id(lessons: list[RecordText]) -> dict[str, int]:
    slugs = [posixpath.basename(raw.name) for raw in lessons]
    all_slugs = set(slugs)
    positions = {}
    for position, (slug, raw) in enumerate(zip(slugs, lessons, strict=True)):
        # A slug that two titles give says nothing about which is meant, unless it is pinned.
        is_shared = naming.numbered(slug, 2) in all_slugs
        is_pinned = '{"id":' in raw.text
        if is_pinned or not is_shared:
            positions[slug] = position
    for position, raw in enumerate(lessons):
        for stated_id in markdown_file.ids(raw.text):
            positions[stated_id.replace("/", "-")] = position
    return positions


def _to_compare(raw: RecordText) -> _Unpaired:
    values = markdown_file.parts(extra_keys.without(raw.text)).values
    return _Unpaired(
        slug=posixpath.basename(raw.name),
        title=words(as_text(values["title"])),
        text=words(raw.text),
        date=as_text(values.get("date", "")) or None,
    )


def _best_match(entry: Entry, unpaired: dict[int, _Unpaired]) -> int | None:
    """Return the position of the lesson most like the entry, or None if no single one is."""
    entry_id = json_entry.text_of(entry, "id")
    id_words = words(entry_id).split()
    lesson = words(json_entry.lesson(entry))
    context = words(json_entry.text_of(entry, "context"))
    scores = {}
    for position, other in unpaired.items():
        has_lesson = len(lesson) >= _TELLING_CHARACTERS and lesson in other.text
        id_is_in_title = len(id_words) > 1 and set(id_words) <= set(other.title.split())
        id_is_slug = entry_id == other.slug.partition("--")[0]
        title_is_repeated = other.title and other.title in (lesson, context)
        if has_lesson or id_is_in_title or id_is_slug or title_is_repeated:
            scores[position] = _Score(
                has_id_and_lesson=entry_id == other.slug and lesson in other.text,
                has_lesson=has_lesson,
                has_date=other.date == json_entry.last_seen(entry),
            )
    highest = max(scores.values(), default=None)
    best = [position for position, score in scores.items() if score == highest]
    if len(best) != 1:
        return None
    return best[0]
