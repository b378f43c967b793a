"""Every name that a repository has lost. A text that has none of them is in no doubt."""

import sqlite3

from teamlore.doubt.uncited.fates import DEPENDENCY_MARK, last_part


class Losses:
    """This errs towards too much: what is listed here may have come back since."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._files = _names(db, "removals")
        self._definitions = _names(db, "definitions WHERE is_removal")
        self._technologies = _names(db, "technologies")

    def __bool__(self) -> bool:
        return bool(self._files or self._definitions or self._technologies)

    def listed(self) -> list[str]:
        """Return all that `may_concern` goes by, as one text for each kind of name."""
        kinds = (self._files, self._definitions, self._technologies)
        return ["\n".join(sorted(kind)) for kind in kinds]

    def may_concern(self, text: str) -> bool:
        """Say whether the text has a lost name, in any of the ways that `weigh` looks for one."""
        from teamlore.doubt.uncited import context, names  # Seldom is any text new.

        named = names.Names(text)
        if any(last_part(path.rstrip("/")) in self._files for path in named.paths):
            return True
        if not self._definitions.isdisjoint(named.identifiers):
            return True
        products = names.product_names(context.opening(text))
        if any(DEPENDENCY_MARK + product in self._definitions for product in products):
            return True
        lower_case = text.lower()
        return any(technology.lower() in lower_case for technology in self._technologies)


def _names(db: sqlite3.Connection, rows: str) -> set[str]:
    return {name for (name,) in db.execute(f"SELECT DISTINCT name FROM {rows}")}
