"""Finds the files in a tool call that may be minutes, a mail or a transcript."""

import os
import re

from teamlore.hosts.shell.changes import Effects, Invocation

# Only a file with such an ending can be one.
_ENDINGS = (
    *(".md", ".markdown", ".txt", ".rst", ".docx"),
    *(".eml", ".mbox", ".mbx", ".vtt", ".srt", ".sbv"),
)
# An agent needs one of these to read a Word file, and often uses one for a mail or captions.
_CONVERTERS = (
    *("pandoc", "markitdown", "docx2txt", "mammoth", "textutil", "soffice", "libreoffice"),
    *("unzip", "iconv", "strings", "tr", "formail", "mshow"),
)
_INTERPRETERS = ("python", "node", "ruby")
# For example, the name in `Document("minutes.docx")`. A script seldom writes such a file.
_NAME_IN_A_SCRIPT = r"""["']([^"'\n]{1,300}\.(?:docx|eml|mbox|vtt|srt))["']"""
_MOST_FILES = 50


def read_in(effects: Effects) -> list[str]:
    """Return the real location of each such file that the call reads or converts."""
    named = list(effects.reads)
    for call in effects.programs:
        named += _converted_by(call)
    locations: list[str] = []
    for name in named[:_MOST_FILES]:
        if name.lower().endswith(_ENDINGS):
            locations += map(os.path.realpath, _files_named(name))
    read = [location for location in locations if location not in effects.writes]
    return list(dict.fromkeys(read))[:_MOST_FILES]


def _converted_by(call: Invocation) -> list[str]:
    if call.program in _CONVERTERS:
        return [*call.paths(call.arguments), *call.stdin.files]
    if call.program.startswith(_INTERPRETERS):
        script = "\n".join([*call.arguments, call.stdin.text or ""])
        return call.paths(re.findall(_NAME_IN_A_SCRIPT, script))
    return []


def _files_named(name: str) -> list[str]:
    if os.path.isfile(name):
        return [name]
    if "*" not in os.path.basename(name) or "*" in os.path.dirname(name):
        return []
    import glob

    return [match for match in sorted(glob.glob(name)) if os.path.isfile(match)]
