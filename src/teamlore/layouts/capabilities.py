"""What each layout can do. Code outside this package asks here, and never for a layout by name."""

from teamlore.model import limits
from teamlore.model.shelf import Shelf


class Capabilities:
    """The traits of one layout, which are known without loading it.

    `usual_name` is what a new shelf of this layout is called.
    `is_writable` says that teamlore may change its files.
    `is_one_file` says that a shelf is a single file, and not a folder.
    `endings` are those of the files that are read, apart from JSON halves.
    `most_bytes` is the size of the largest file that is read.
    `has_json_halves` says that a record may be half in a Markdown file and half in a JSON file.
    `has_pages` says that Serena's tools can address its files by name.
    `has_cost_log` says that its own system keeps a log of what sessions cost.
    `ages_every_type` says that its own system lets any record go stale, and not only lessons.
    `files_by_topic` says that a new record goes into the file of its subject.
    `backs_up_deletions` says that a record is copied before it is deleted.
    `has_wiki_links` says that in its own system `[[name]]` is a link.
    `is_a_wiki` says that a link may name a note in any folder by the end of its path.
    """

    def __init__(
        self,
        usual_name: str = "",
        *,
        is_writable: bool = False,
        is_one_file: bool = False,
        endings: tuple[str, ...] = (".md",),
        most_bytes: int = limits.RECORD_BYTES,
        has_json_halves: bool = False,
        has_pages: bool = False,
        has_cost_log: bool = False,
        ages_every_type: bool = False,
        files_by_topic: bool = False,
        backs_up_deletions: bool = False,
        has_wiki_links: bool = False,
        is_a_wiki: bool = False,
    ) -> None:
        self.usual_name = usual_name
        self.is_writable = is_writable
        self.is_one_file = is_one_file
        self.endings = endings
        self.most_bytes = most_bytes
        self.has_json_halves = has_json_halves
        self.has_pages = has_pages
        self.has_cost_log = has_cost_log
        self.ages_every_type = ages_every_type
        self.files_by_topic = files_by_topic
        self.backs_up_deletions = backs_up_deletions
        self.has_wiki_links = has_wiki_links
        self.is_a_wiki = is_a_wiki


# A folder that no other layout claims is read as plain Markdown.
PLAIN_LAYOUT = "markdown"
BY_LAYOUT = {
    "lore": Capabilities(is_writable=True, has_wiki_links=True),
    "team-memory": Capabilities("team", is_writable=True, backs_up_deletions=True),
    "serena": Capabilities("serena", is_writable=True, has_pages=True),
    "memory-keeper": Capabilities("keeper", is_writable=True, files_by_topic=True),
    "mk-memory": Capabilities(
        "mk", is_writable=True, has_json_halves=True, has_cost_log=True, ages_every_type=True
    ),
    "adr": Capabilities("adr", endings=(".md", ".adoc", ".asciidoc", ".rst")),
    "auto-memory": Capabilities("auto", has_wiki_links=True),
    "cline": Capabilities("cline"),
    "mcp-graph": Capabilities("graph", is_one_file=True, most_bytes=limits.GRAPH_BYTES),
    "okf": Capabilities("okf"),
    PLAIN_LAYOUT: Capabilities(has_wiki_links=True, is_a_wiki=True),
}


def of(shelf: Shelf) -> Capabilities:
    """Return the traits of this shelf's layout."""
    return of_layout(shelf.layout)


def of_layout(layout: str) -> Capabilities:
    """Return a layout's traits. One that is unknown, or not yet chosen, has none."""
    return BY_LAYOUT.get(layout) or Capabilities()
