"""Simplifies a Word file's markup where mammoth would lose words, or read what Word only hints."""

import io
import re
import zipfile
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

# Word on the web may call it "document2.xml".
BODY_MEMBER = re.compile(r"word/document\d*\.xml")
# A field's result, and text of a given direction. mammoth reads neither, but does read a smart tag.
_WRAPPERS = ("fldSimple", "dir", "bdo")
# Text that is hidden or struck out is not what the document says.
_UNSAID = ("vanish", "strike", "dstrike")
_OFF = ("0", "false", "off")


def simplified(data: bytes) -> io.BytesIO:
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in dict.fromkeys(old.namelist()):
            member = old.read(name)
            if BODY_MEMBER.fullmatch(name):
                member = _simplified_body(member)
            new.writestr(name, member)
    return file


def _simplified_body(xml: bytes) -> bytes:
    root = ElementTree.fromstring(xml)
    # The namespace differs between Word's ordinary and strict formats.
    w = root.tag.removesuffix("document")
    for element in list(root.iter()):
        name = element.tag.removeprefix(w)
        if name in _WRAPPERS:
            element.tag = f"{w}smartTag"
        elif name == "cr":
            element.tag = f"{w}br"
        elif name == "r" and any(_is_on(element, f"{w}rPr/{w}{mark}", w) for mark in _UNSAID):
            _remove_words(element, w)
        elif name == "sdt" and _is_on(element, f"{w}sdtPr/{w}showingPlcHdr", w):
            # An unfilled control shows a hint, such as "Choose an item."
            _remove_words(element, w)
    simple: bytes = ElementTree.tostring(root, encoding="utf-8")
    return simple


def _is_on(element: Element, path: str, w: str) -> bool:
    setting = element.find(path)
    return setting is not None and setting.get(f"{w}val") not in _OFF


def _remove_words(element: Element, w: str) -> None:
    for text in element.iter(f"{w}t"):
        text.text = ""
