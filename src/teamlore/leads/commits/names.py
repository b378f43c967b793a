"""The words and the names of code that a message and its change have."""

import re

_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_STEM_LETTERS = 5
_COMMON = """
    the and for with when that this from not are was use but into should does have has can will
    its all only also now than then there which would been being were more some any you don
    fix fixes fixed fixin bug issue close make add added remov updat handl case corre prope again
"""
_COMMON_WORDS = frozenset(_COMMON.split())
# These are `snake_case`, `camelCase` and `--option`, which no ordinary word looks like.
_NAME = re.compile(r"(?<![\w-])--[a-z][\w-]+|\b\w*(?:[a-zA-Z]_[a-zA-Z]|[a-z]{2}[A-Z][a-z])\w*")
# A subject often starts with the part of the project that it is about.
SCOPE = r"(?:[\w()/,.-]{1,30}!?:\s+|\[[^\]]*\]\s*)"
_ADDRESS = re.compile(r"https?://\S+")


def words_in(text: str) -> set[str]:
    """Return the stems of the words that say what a text is about, also from inside names."""
    words = {word.lower() for word in _WORD.findall(text)} - _COMMON_WORDS
    return {word.removesuffix("s")[:_STEM_LETTERS] for word in words} - _COMMON_WORDS


def names_in(text: str) -> set[str]:
    return {name.lstrip("-") for name in _NAME.findall(_ADDRESS.sub("", text))}
