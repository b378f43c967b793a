"""Looks in the repository for what a source names. Files that git ignores are never read."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from teamlore.layouts.shelves import holder, shelves
from teamlore.model import names
from teamlore.sources.statements import clean, split_sentences
from teamlore.system import git
from teamlore.system.project import Project

# For example: "NAME is the ...", "NAME: ...", "NAME (two words" or "review board (NAME)".
_EXPLAINS_NAME = (
    r"(?<!\w)NAME\W{0,3}"
    r"(?: (?:is|are) (?:an?|the|our)\b| (?:stands for|means|leads|owns|works)\b"
    r"|, (?:an?|the|our) |: \w| [-–—=|] \w| \(\w+ \w)"
    r"|\w \(NAME\)"
)
_PROSE_FILES = ("*.md", "*.rst", "*.txt", "*.adoc", "*README*", "*AUTHORS*", "*MAINTAINERS*")
_GREP_FLAGS = ("-I", "--line-number", "-z", "--fixed-strings", "--word-regexp", "--untracked")
_GREP_LINE = re.compile(r"([^\0\n]+)\0(\d+)\0([^\n]*)")
# Only this much of what git grep prints is looked at.
_MOST_GREP_BYTES = 5_000_000
_MARKUP = re.compile(r"^[\s>#|*-]+|[*`]")
_LEADING_DOTS_AND_SLASHES = re.compile(r"^(?:\.*/)+")
_DOCUMENT_ENDINGS = (".md", ".txt", ".docx")


class Excerpt(NamedTuple):
    """This is a sentence in the repository. `place` is like "docs/terms.md:5"."""

    place: str
    sentence: str


class Repository:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._shelves = shelves(project)

    @cached_property
    def _paths_by_file_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        listing = git.required(self.project, *git.WORKING_FILES)
        for path in dict.fromkeys(git.fields(listing)):
            paths[posixpath.basename(path).lower()].append(path)
        return paths

    def _paths_named(self, file_name: str) -> list[str]:
        return self._paths_by_file_name.get(file_name.lower(), [])

    def is_memory(self, path: str) -> bool:
        return holder(self._shelves, path) is not None

    def find_file(self, written: str) -> str | None:
        """Return the file with this path, or else the only one whose path ends so."""
        wanted = _LEADING_DOTS_AND_SLASHES.sub("", written)
        namesakes = self._paths_named(posixpath.basename(wanted))
        if wanted in namesakes:
            return wanted
        return _only([path for path in namesakes if path.endswith(f"/{wanted}")])

    def find_document(self, title: str) -> str | None:
        """Return the only file that is named after this title, with or without its last word."""
        paths = []
        without_last_word = title.rpartition(" ")[0]
        for words in (title, without_last_word):
            if " " not in words:
                continue
            for file_name in _file_names_for(words):
                paths += self._paths_named(file_name)
        return _only(paths)

    def find_explanations(self, wanted: Collection[str], source_path: str) -> dict[str, Excerpt]:
        """Return the first sentence that explains each name, outside memory and the source."""
        explanations: dict[str, Excerpt] = {}
        for excerpt in self._excerpts_near(wanted, source_path):
            for name in wanted:
                if name not in explanations and _explains(excerpt.sentence, name):
                    explanations[name] = excerpt
        return explanations

    def _excerpts_near(self, wanted: Collection[str], source_path: str) -> Iterator[Excerpt]:
        """Yield the sentences of each line of prose that has one of these names."""
        if not wanted:
            return
        patterns = []
        for name in wanted:
            patterns += ["-e", name]
        search = ("grep", *_GREP_FLAGS, *patterns, "--", *_PROSE_FILES)
        printed = git.required(self.project, *search, ok=(0, git.NO))
        lines = printed[:_MOST_GREP_BYTES].decode(errors="replace")
        for path, line_number, text in _GREP_LINE.findall(lines):
            if path == source_path or self.is_memory(path):
                continue
            for sentence in split_sentences(_MARKUP.sub("", clean(text))):
                yield Excerpt(f"{path}:{line_number}", sentence)


def _only(paths: list[str]) -> str | None:
    if len(paths) != 1:
        return None
    return paths[0]


def _file_names_for(title: str) -> Iterator[str]:
    """Yield "cold-start.md", "cold_start.txt" and the like for "Cold Start"."""
    slug = names.slug(title)
    for separator in ("-", "_", " "):
        for ending in _DOCUMENT_ENDINGS:
            yield slug.replace("-", separator) + ending


def _explains(sentence: str, name: str) -> bool:
    if name not in sentence:
        return False
    return bool(re.search(_EXPLAINS_NAME.replace("NAME", re.escape(name)), sentence))
