"""A place that holds records."""

OWN = "lore"
PERSONAL = "personal"
# Shelves of these reaches serve many projects, so they are not bound to this one's code or records.
SEPARATE = ("personal", "mounted")
# The layout and the reach of a shelf of instruction or rule files.
RULES = "rules"
# Among a record's sources, this stands before the id of its original.
COPY_OF = "teamlore:"


class Shelf:
    """A folder of records in one layout.

    - `layout` names a module in `teamlore.layouts`.
    - `folder` is relative to the root, and empty for the root itself.
    - With `only`, the shelf is just those files of its folder.
    - `origin` is `found`, `shared` or `local`.
    - `reach` is `project`, `outside` (a folder that is only read), `personal`, `mounted` or
      `rules`.
    """

    def __init__(
        self,
        name: str,
        layout: str,
        folder: str,
        only: tuple[str, ...] = (),
        origin: str = "found",
        reach: str = "",
    ) -> None:
        self.name = name
        self.layout = layout
        self.folder = folder
        self.only = only
        self.origin = origin
        self.prefix = ""
        if folder:
            self.prefix = f"{folder}/"
        self.reach = reach or _reach_of(self.prefix)
        self.is_outside = self.reach not in ("project", RULES)
        # One proposal changes the files of one repository. The project's own has an empty name.
        self.repository = ""
        if self.reach in SEPARATE:
            self.repository = name

    @property
    def place(self) -> str:
        """The folder, or the file where there is just one."""
        if len(self.only) == 1:
            return self.prefix + self.only[0]
        return self.folder or "."

    def id_of(self, name: str) -> str:
        """Return the id of the record with this name. The project's own shelf adds no prefix."""
        if self.name == OWN:
            return name
        return f"{self.name}:{name}"

    def name_at(self, path: str) -> str:
        """Return the name of the record in a file: its path in the shelf, without the extension."""
        return path[len(self.prefix) :].rpartition(".")[0]

    def path_of(self, name: str) -> str:
        return f"{self.prefix}{name}.md"

    def holds(self, path: str) -> bool:
        """Return whether the file is on this shelf. One at the root leaves out hidden files."""
        if not path.startswith(self.prefix):
            return False
        if self.only:
            return path.removeprefix(self.prefix) in self.only
        if self.prefix:
            return True
        return not path.startswith(".")


class Mount(Shelf):
    """The copy of a shelf of another repository.

    `clone` is the folder of its git clone, relative to the root, and `copy` is its entry in
    `teamlore.store.copies`. `is_merged` says that in that repository, merging is the approval.
    """

    def __init__(self, name: str, origin: str, clone: str, copy: dict[str, str]) -> None:
        only: tuple[str, ...] = ()
        if copy["file"]:
            only = (copy["file"],)
        super().__init__(
            name=name,
            layout=copy["layout"],
            folder=f"{clone}/{copy['folder']}".rstrip("/"),
            only=only,
            origin=origin,
            reach="mounted",
        )
        self.clone = clone
        self.url = copy["url"]
        self.commit = copy["commit"]
        self.synced = copy["synced"]
        self.written = copy["written"]
        self.files = int(copy["files"])
        self.is_merged = copy["review"] == "pull-request"


class RuleShelf(Shelf):
    """Instruction or rule files. They may lie anywhere, though most are in `usual_folder`."""

    def __init__(self, name: str, usual_folder: str, files: list[str]) -> None:
        super().__init__(name, RULES, "", reach=RULES)
        self.usual_folder = usual_folder
        self.files = files

    @property
    def place(self) -> str:
        return self.usual_folder

    def holds(self, path: str) -> bool:
        return path in self.files


def _reach_of(prefix: str) -> str:
    if prefix.startswith("../"):
        return "outside"
    return "project"
