"""What a name looks like, be it a person's or a document's."""

from typing import NamedTuple

_CAPITALS = "A-ZÀ-ÖØ-ÞĀĆČĐŁŚŠŽА-ЯЁ"
# For example: "Ana", "Jean-Luc" or "O'Neill".
CAPITALISED_WORD = rf"[{_CAPITALS}][^\W_]*(?:(?:-|'(?=[A-Z]))[^\W_]+)*"
_PARTICLE = "(?:van|von|de|der|da|del|du|di|dos|le|al|bin)"
# Up to five of those in a row, as in "Ana de Vries".
CAPITALISED_WORDS = rf"{CAPITALISED_WORD}(?: (?:{_PARTICLE} )?{CAPITALISED_WORD}){{0,4}}"
# This replaces what has been read already, so that no later pattern reads it again.
TAKEN = "~"


class Name(NamedTuple):
    """This is a name in a sentence, and the kind of thing that it names."""

    kind: str
    text: str
