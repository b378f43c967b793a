"""Serena's memories, and the keyword indexes that tiered-memory keeps beside them."""

import dataclasses
import posixpath
import re

from teamlore.layouts.contract import Reading
from teamlore.markdown import prose
from teamlore.markdown.fields import as_citation
from teamlore.markdown.record import read_record
from teamlore.model import names
from teamlore.model.citation import Citation
from teamlore.model.record import Link
from teamlore.model.shelf import Shelf

_ROOT_INDEX = "memory-index"
_TABLE_HEADER = re.compile(r"(?i)\s*(?:#.*\s+)?\| *keywords? *\| *files? *\|")
_RELATION = r"(?P<relation>depends_on|related_to|supersedes|contradicts|refines)"
_LINKS = (
    re.compile(r"\[cite:memory\]\((?P<target>[^)\n]+)\)"),
    re.compile(r"`mem:(?P<target>[^`\n]+)`"),
    re.compile(rf"\[link:{_RELATION}\]\((?P<target>[^)\n]+)\)"),
    re.compile(rf"\*\*{_RELATION}(?:\*\*:|:\*\*) *(?P<target>.+)"),
)


def read(shelf: Shelf, path: str, text: str) -> Reading:
    name = shelf.name_at(path)
    if name == _ROOT_INDEX or ("/" not in name and name.endswith("-index") and _TABLE_HEADER.match(text)):
        return Reading(keywords=_keywords(shelf, text))
    record, findings = read_record(shelf, path, text, _type_in(name))
    links, cites = (*record.links, *_links(text)), (*record.cites, *_citations(text))
    return Reading([dataclasses.replace(record, links=links, cites=tuple(dict.fromkeys(cites)))], findings)


def _type_in(name: str) -> str:
    """A topic folder or a name's first word is the type when it is one of ours."""
    words = (name.partition("/")[0], re.split(r"[-_]", posixpath.basename(name))[0])
    return next((kind for kind in map(names.singular, words) if kind in names.TYPES), "fact")


def _keywords(shelf: Shelf, text: str) -> list[tuple[str, str]]:
    found = []
    for row in re.finditer(r"(?m)^\|([^|\n]*?)(?:: (?=\[)|\|)(.*)", text):
        linked = [link.target for link in prose.links(row[2], 1) if link.by_path]
        for target in linked or [row[2].strip(" |`").removesuffix(".md") + ".md"]:
            found.append((posixpath.normpath(f"{shelf.folder}/{target}"), row[1].strip()))
    return found


def _citations(text: str) -> list[Citation]:
    """Of the seven kinds, `file` and `function` name code. They carry no fingerprint."""
    shown = prose.outside_code(text) if "[cite:" in text else ""
    found = []
    for kind, target in re.findall(r"(?i)\[cite:(file|function)\]\(((?:[^()\n]|\([^()\n]*\))+)\)", shown):
        path, _, name = target.partition("::")
        if name:
            # Serena writes a method as `Class/method`.
            found.append(as_citation({"path": path, "symbol": name.replace("/", ".")}))
        elif kind.lower() == "file":
            found.append(as_citation(re.sub(r"(:\d+(?:-\d+)?)[,:][\d,: -]+$", r"\1", path)))
    return found


def _links(text: str) -> list[Link]:
    matches = [found for pattern in _LINKS for found in pattern.finditer(text)]
    outside = prose.outside_fences(text) if matches else ""
    links = []
    for found in matches:
        if outside[found.start()] != " ":
            relation = found.groupdict().get("relation", "links_to")
            line = text.count("\n", 0, found.start()) + 1
            for target in re.findall(r"\[([^\]]+)\]", found["target"]) or found["target"].split(","):
                links.append(Link(relation, target.strip(" `"), line))
    return links
