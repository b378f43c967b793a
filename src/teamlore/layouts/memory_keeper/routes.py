"""Which of memory-keeper's files a fact belongs in, by the routing table of CLAUDE.md or AGENTS.md."""

import posixpath
import re
from collections.abc import Callable

from teamlore.layouts.shelves import QUEUES
from teamlore.layouts.staging import StagedFiles
from teamlore.markdown import labels
from teamlore.model import names
from teamlore.model.errors import TeamloreError
from teamlore.model.record import Draft
from teamlore.model.shelf import Shelf

# For the types that have a file of their own: its usual name, and the words of its row.
_HOMES = {
    "decision": ("decisions", "decision"),
    "person": ("colleagues", "colleague people person teammate"),
    "preference": ("voice", "voice style tone"),
}


def table(shelf: Shelf, read: Callable[[str], str | None]) -> list[tuple[str, str]]:
    """Each row's topic, and the name of its file on the shelf. `<topic>` stands for any in that folder."""
    for path in ("CLAUDE.md", "AGENTS.md"):
        try:
            text = read(posixpath.join(posixpath.dirname(shelf.folder), path)) or ""
        except TeamloreError as error:
            if error.code == "not-checked-out":
                raise
            continue  # One of the two is often a link to the other.
        if found := labels.section(text, "Routing table") or labels.section(
            text, "Routing table", 3
        ):
            # A path in the middle of prose is a pointer, not a destination.
            rows = re.findall(
                r"(?m)^ *\|([^|\n]+)\| *\[?`(?:\./)?([^`\n]+)\.md`", text[found[1] : found[2]]
            )
            prefix = f"{posixpath.basename(shelf.folder)}/"
            routes = [
                (topic.strip(), re.sub(r"[<\[{].*", "<topic>", name[len(prefix) :]))
                for topic, name in rows
                if name.startswith(prefix)
            ]
            return [
                (topic, name) for topic, name in routes if _is_usable(name.replace("<topic>", "x"))
            ]
    return []


def _is_usable(name: str) -> bool:
    return not names.unportable(name) and "/." not in f"/{name}" and name not in QUEUES


def route(shelf: Shelf, staged: StagedFiles, draft: Draft) -> str:
    rows = table(shelf, staged.text)
    fixed = [(topic, name) for topic, name in rows if "<topic>" not in name]
    if draft.type in _HOMES:
        usual, words = _HOMES[draft.type]
        named = [name for _, name in fixed if name == usual] or [
            name for t, name in fixed if stems(t) & stems(words)
        ]
        return (*named, usual)[0]
    for replaced in draft.targets("supersedes"):
        if replaced.startswith(f"{shelf.name}:"):
            return posixpath.dirname(replaced.partition(":")[2])
    # A topic file that has no row yet is about what its name says.
    files = [shelf.name_at(path) for path in staged.under(shelf)]
    fixed += [
        ("", name) for name in files if "/" in name and all(name != other for _, other in fixed)
    ]
    texts = (
        (3, " ".join(draft.tags)),
        (2, draft.title or ""),
        (1, f"{draft.description or ''} {draft.body or ''}"),
    )
    said = [(weight, stems(text)) for weight, text in texts]

    def fit(row: tuple[str, str]) -> int:
        # A file's name counts as a whole, or any mention of a day would go to `day-to-day`.
        about, name = stems(row[0]), stems(posixpath.basename(row[1]))
        is_a_topic = "/" in row[1] or "-" not in row[1]
        return sum(
            weight * (len(about & words) + (is_a_topic and bool(name) and name <= words))
            for weight, words in said
        )

    best = max(
        (row for row in fixed if row[1] not in ("decisions", "colleagues")), key=fit, default=None
    )
    if best and fit(best) >= 2:
        return best[1]
    if draft.tags and draft.type != "convention":
        pattern = next((name for _, name in rows if "<topic>" in name), "topics/<topic>")
        return pattern.replace("<topic>", names.folder_for(draft.tags[0]))
    return "scope"


def stems(text: str) -> set[str]:
    words = re.findall(r"[^\W_]{3,}|[^\x00-\x7f]{2}", text[:2000].casefold())
    return {
        re.sub(r"(?<=\w{3})(?:ies|ings?|es|ed|s|y|e)$", "", word)
        for word in words
        if word not in names.FILLERS
    }
