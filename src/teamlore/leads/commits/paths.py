"""How much a newcomer could break in a file, as far as its path tells."""

import functools
import re

from teamlore.citations import kinds

PRODUCT = 1.0
_BUILD = 0.6
_AUTOMATION = 0.4

_NOT_THE_PRODUCT = re.compile(
    r"""
    (?:^|/)(?:vendor|node_modules|third[_-]party|dist|generated|docs?|man|examples?|samples?
        |(?:\w+[._-])?tests?|__tests__|specs?|testdata|fixtures|__snapshots__|bench\w*|locales?)/
    | (?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py|changes|changelog|authors|licen[sc]e|news)$
    | [._-](?:tests?|spec|min|pb|pb2|gen|generated|lock)\.\w+$
    | \.(?:lock|sum|snap|map|svg|pot?|csv|ipynb|\d)$
    """,
    re.VERBOSE,
)
_AUTOMATION_FILE = re.compile(r"^\.|^(?:ci|scripts?|tools?)/|appveyor|^tox\.ini$")
_SETTINGS_LANGUAGES = ("json", "toml", "yaml", "xml", "plain", "make", "cmake", "docker")


@functools.lru_cache(maxsize=4096)
def weight(path: str) -> float:
    """Return 1 for the product's code, less for what builds it, and 0 for tests and documents."""
    kind = kinds.kind_of(path)
    lowered = path.lower()
    if kind.method == "prose" or _NOT_THE_PRODUCT.search(lowered):
        return 0.0
    if _AUTOMATION_FILE.search(lowered):
        return _AUTOMATION
    if kind.language in _SETTINGS_LANGUAGES or lowered == "setup.py":
        return _BUILD
    return PRODUCT
