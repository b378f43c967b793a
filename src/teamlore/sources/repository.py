"""The one look that a gap gets in the repository. Files that git ignores are never read."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from teamlore.layouts.shelves import holder, shelves
from teamlore.model import names
from teamlore.sources import statements
from teamlore.system import git
from teamlore.system.project import Project

_DEFINES = (
    r"(?<!\w)NAME\W{0,3}(?: (?:is|are) (?:an?|the|our)\b| (?:stands for|means|leads|owns|works)\b"
    r"|, (?:an?|the|our) |: \w| [-–—=|] \w| \(\w+ \w)"
    r"|\w \(NAME\)"
)
_PROSE = ("*.md", "*.rst", "*.txt", "*.adoc", "*README*", "*AUTHORS*", "*MAINTAINERS*")


class Repository:
    def __init__(self, project: Project) -> None:
        self.project, self.shelves = project, shelves(project)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in git.working_files(self.project):
            found[posixpath.basename(path).lower()].append(path)
        return found

    def is_memory(self, path: str) -> bool:
        return holder(self.shelves, path) is not None

    def file(self, kind: str, text: str) -> str | None:
        """The one file with this path or ending; or for a document, with its title as the name."""
        if kind == "document":
            stems = (names.slug(title) for title in (text, text.rpartition(" ")[0]) if " " in title)
            wanted = [
                f"{stem.replace('-', mark)}{end}"
                for stem in stems
                for mark in "-_ "
                for end in (".md", ".txt", ".docx")
            ]
            found = [path for name in wanted for path in self._by_name.get(name, ())]
        else:
            text = re.sub(r"^(?:\.*/)+", "", text)
            found = [
                p
                for p in self._by_name.get(posixpath.basename(text).lower(), ())
                if f"/{p}".endswith(f"/{text}")
            ]
        return text if text in found else found[0] if len(found) == 1 else None

    def definitions(self, wanted: Collection[str], but: str) -> dict[str, tuple[str, str]]:
        """For each name that some sentence explains: where, and that sentence."""
        found: dict[str, tuple[str, str]] = {}
        patterns = [part for name in wanted for part in ("-e", name)]
        flags = ("-I", "-n", "-z", "-F", "-w", "--untracked")
        printed = (
            git.run(self.project, "grep", *flags, *patterns, "--", *_PROSE) if wanted else None
        )
        for path, line, text in re.findall(
            r"([^\0\n]+)\0(\d+)\0([^\n]*)", (printed or b"")[:5_000_000].decode(errors="replace")
        ):
            if path == but or self.is_memory(path):
                continue
            for sentence in statements.sentences(
                re.sub(r"^[\s>#|*-]+|[*`]", "", statements.cleaned(text))
            ):
                for name in wanted:
                    if name in sentence and re.search(
                        _DEFINES.replace("NAME", re.escape(name)), sentence
                    ):
                        found.setdefault(name, (f"{path}:{line}", sentence))
        return found
