"""A place that holds records."""

OWN = "lore"


class Shelf:
    """`folder` is relative to the root; `layout` names a module in `teamlore.layouts`."""

    def __init__(self, name: str, layout: str, folder: str) -> None:
        self.name = name
        self.layout = layout
        self.folder = folder

    def id_of(self, name: str) -> str:
        return name if self.name == OWN else f"{self.name}:{name}"

    def name_at(self, path: str) -> str:
        return path[len(self.folder) + 1 : -len(".md")]

    def path_of(self, name: str) -> str:
        return f"{self.folder}/{name}.md"

    def holds(self, path: str) -> bool:
        return path.startswith(self.folder + "/")
