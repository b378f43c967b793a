"""How each kind of shelf keeps its records. A layout reads and renders; it never writes."""
