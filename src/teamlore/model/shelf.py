"""A place that holds records."""

OWN = "lore"


class Shelf:
    """`folder` is relative to the root, and empty for the root itself. `layout` names a module in `teamlore.layouts`.

    With `only`, the shelf is just those files of its folder. `origin` is `found`, `shared` or `local`.
    """

    def __init__(self, name: str, layout: str, folder: str, only: tuple[str, ...] = (), origin: str = "found") -> None:
        self.name = name
        self.layout = layout
        self.folder = folder
        self.only = only
        self.origin = origin
        self.prefix = f"{folder}/" if folder else ""
        self.is_outside = self.prefix.startswith("../")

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
