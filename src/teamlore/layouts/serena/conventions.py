"""How a Serena store names its memories, and how tiered-memory names a source."""

import posixpath
import re

from teamlore.layouts.serena import indexes
from teamlore.layouts.serena.page import LABEL_FORM
from teamlore.model import names
from teamlore.model.record import Draft

# `claude`, `process:claude` or `claude/2.1`.
_AGENT = re.compile(r"(?:process:)?(?P<name>[\w-]+)(?:/v?\d[\w.+-]*)?")
# A path with a folder in it, or the name of a document.
_DOCUMENT = re.compile(r"[^\s:]*(?:/[^\s:]+|\.(?:md|txt|rst|pdf))")


def type_in(name: str) -> str:
    """Return the type that a memory's topic folder or first word names, or else `fact`."""
    topic = name.partition("/")[0]
    first_word = re.split(r"[-_]", posixpath.basename(name))[0]
    for word in (topic, first_word):
        kind = names.singular(word)
        if kind in names.TYPES:
            return kind
    return "fact"


def skeleton(existing: list[str], draft: Draft, day: str, source: str) -> tuple[str, str]:
    """Return the stand-in name and the text of a new memory, in a store with these names.

    A flat store stays flat, and keeps its underscores.
    """
    first_recorded = f"[{day}] [{source_label(source)}]: First recorded."
    topics = {name.partition("/")[0] for name in existing if "/" in name}
    is_flat = existing and not topics and indexes.ROOT not in existing
    if is_flat:
        return _flat_name(existing), f"# New\n\n{first_recorded}\n"
    topic = _topic_for(draft, topics)
    slug = names.slug(draft.title or "").removeprefix(f"{topic}-")
    entity_id = LABEL_FORM.format("Entity ID", f"{topic}-{slug}")
    return f"{topic}/new", f"# New\n\n{entity_id}\n\n{first_recorded}\n"


def _flat_name(existing: list[str]) -> str:
    """Return a stand-in name, with an underscore if at least half of the others have one."""
    with_underscores = [name for name in existing if "_" in name]
    if len(with_underscores) * 2 >= len(existing):
        return "new_memory"
    return "new"


def _topic_for(draft: Draft, topics: set[str]) -> str:
    """Return the folder that a tag, a word of the title or the type names, or else a new one."""
    kind = draft.type or "fact"
    tags = [names.folder_for(tag) for tag in draft.tags]
    title_words = re.findall(r"[\w-]+", (draft.title or "").lower())
    topics_by_word = {names.singular(topic): topic for topic in sorted(topics)}
    topics_by_word |= {topic.lower(): topic for topic in sorted(topics)}
    for word in (*tags, *title_words, kind):
        if word in topics_by_word:
            return topics_by_word[word]
    if tags:
        return tags[0]
    return names.folder_for(kind)


def name_for(old_name: str, title: str) -> str:
    """Return the name for this title: in the same folder, and with underscores if it had them."""
    topic, old_stem = posixpath.split(old_name)
    slug = names.slug(title)
    if names.unportable(slug):
        slug = names.folder_for(title)
    if "_" in old_stem:
        slug = slug.replace("-", "_")
    return posixpath.join(topic, slug)


def source_label(source: str) -> str:
    """Return the source in one of five forms: an agent, `user`, `doc:`, `decision:` or `ext:`."""
    source = source.replace("[", "").replace("]", "")
    if source.startswith("human:"):
        return "user"
    if source.startswith(("doc:", "decision:", "ext:")):
        return source
    if re.fullmatch(r"(?i)adr-?\d+", source):
        return f"decision:{source.upper()}"
    if agent := _AGENT.fullmatch(source):
        return agent["name"]
    if _DOCUMENT.fullmatch(source):
        return f"doc:{source}"
    return f"ext:{source}"
