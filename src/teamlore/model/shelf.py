"""A place that holds records."""

OWN = "lore"
PERSONAL = "personal"
# Shelves of these reaches serve many projects, so they have no tie to this one's code or records.
SEPARATE = ("personal", "mounted")


class Shelf:
    """`folder` is relative to the root, and empty for the root itself. `layout` names a module in `teamlore.layouts`.

    With `only`, the shelf is just those files of its folder. `origin` is `found`, `shared` or `local`.
    `reach` is `project`, `outside` (a folder that is only read), `personal` or `mounted`.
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
        self.prefix = f"{folder}/" if folder else ""
        self.reach = reach or ("outside" if self.prefix.startswith("../") else "project")
        self.is_outside = self.reach != "project"
        # One proposal changes files of one realm: the project's, which is empty, or a separate shelf's.
        self.repository = name if self.reach in SEPARATE else ""

    @property
    def place(self) -> str:
        """The folder, or the file where there is just one."""
        return self.prefix + self.only[0] if len(self.only) == 1 else self.folder or "."

    def id_of(self, name: str) -> str:
        return name if self.name == OWN else f"{self.name}:{name}"

    def name_at(self, path: str) -> str:
        return path[len(self.prefix) :].rpartition(".")[0]

    def path_of(self, name: str) -> str:
        return f"{self.prefix}{name}.md"

    def holds(self, path: str) -> bool:
        if not path.startswith(self.prefix):
            return False
        if self.only:
            return path[len(self.prefix) :] in self.only
        return bool(self.prefix) or not path.startswith(".")


class Mount(Shelf):
    """The copy of a shelf of another repository. `clone` is the folder of its git clone, relative to the root.

    `is_merged` says that there, merging is the approval.
    """

    def __init__(self, name: str, origin: str, clone: str, copy: dict[str, str]) -> None:
        folder = f"{clone}/{copy['folder']}".rstrip("/")
        only = (copy["file"],) if copy["file"] else ()
        super().__init__(name, copy["layout"], folder, only, origin, "mounted")
        self.clone = clone
        self.url, self.commit, self.synced = copy["url"], copy["commit"], copy["synced"]
        self.written = copy["written"]
        self.files = int(copy["files"])
        self.is_merged = copy["review"] == "pull-request"
