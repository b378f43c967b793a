"""Which of mk:memory's JSON entries and Markdown lessons are two halves of one record."""

import posixpath
import re

from teamlore.layouts import extra_keys
from teamlore.layouts.mk_memory import json_file as twins
from teamlore.layouts.mk_memory import markdown_file as lessons
from teamlore.markdown.fields import as_text
from teamlore.model.record import RecordText


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def paired(sheets: list[RecordText], entries: list[twins.Entry]) -> dict[int, int]:
    """For each JSON entry that has one, its Markdown: by id, or else the only one that says the same."""
    stems = [posixpath.basename(raw.name) for raw in sheets]
    by_id = {
        stem: at
        for at, stem in enumerate(stems)
        if f"{stem}--2" not in stems or '{"id":' in sheets[at].text
    }
    by_id |= {
        name.replace("/", "-"): at
        for at, raw in enumerate(sheets)
        for name in lessons.ids(raw.text)
    }
    pairs = {
        number: by_id.pop(name)
        for number, entry in enumerate(entries)
        if (name := twins.stem(entry)) in by_id
    }
    pairs = {number: at for at, number in {at: number for number, at in pairs.items()}.items()}
    free = {
        at: (lessons.parts(extra_keys.without(sheets[at].text)).values, words(sheets[at].text))
        for at in (range(len(sheets)) if len(pairs) < len(entries) else ())
        if at not in pairs.values()
    }
    for number, entry in enumerate(entries):
        name, lesson = twins.text_of(entry, "id"), words(twins.lesson(entry))
        scores = {}
        for at, (values, text) in free.items() if number not in pairs else ():
            title, id_words = words(as_text(values["title"])), words(name).split()
            is_named = (len(id_words) > 1 and set(id_words) <= set(title.split())) or name == stems[
                at
            ].partition("--")[0]
            is_said = bool(title) and title in (lesson, words(twins.text_of(entry, "context")))
            if (holds_it := len(lesson) >= 20 and lesson in text) or is_named or is_said:
                scores[at] = (
                    name == stems[at] and lesson in text,
                    holds_it,
                    values.get("date") == twins.last_seen(entry),
                )
        best = [at for at, score in scores.items() if score == max(scores.values())]
        if len(best) == 1:
            pairs[number] = best[0]
            del free[best[0]]
    return pairs
