"""JavaScript, TypeScript and JSX."""

from teamlore.citations.languages.javascript.formatting import RULES
from teamlore.citations.languages.javascript.symbols import DEFINITIONS

__all__ = ["DEFINITIONS", "RULES"]
