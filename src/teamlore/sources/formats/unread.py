"""The formats that are not read. Some decode as text, but that text is not their words."""

import codecs
import io
import re
import zipfile

from teamlore.sources.formats.word_markup import BODY_MEMBER

_ENDINGS_BY_FORMAT = {
    "Outlook": ".msg .oft .pst .ost .olm",
    "Apple Mail": ".emlx",
    "RTF": ".rtf .rtfd",
    "OpenDocument": ".odt .ott .ods .odp .fodt .fods .fodp",
    "Word 97-2003": ".doc",
    "PowerPoint": ".ppt .pptx .pptm .pps .ppsx",
    "Excel": ".xls .xlsx .xlsm .xlsb",
    "OneNote": ".one .onepkg",
    "iWork": ".pages .numbers .key",
    "Google Drive": ".gdoc .gsheet .gslides",
    "WordPerfect": ".wpd",
    "PDF": ".pdf",
    "MP3": ".mp3",
    "MPEG-4": ".mp4 .m4a .mov",
    "WAV": ".wav",
    "WebM": ".webm",
    "vCard": ".vcf",
    "EPUB": ".epub",
    "MHTML": ".mht .mhtml",
    "Safari": ".webarchive",
    "iCalendar": ".ics",
    "Jupyter": ".ipynb",
    "TTML": ".ttml .dfxp",
    "SubStation Alpha": ".ass .ssa",
    "ZIP": ".zip",
    "tar": ".tar .tgz",
    "gzip": ".gz",
    "bzip2": ".bz2",
    "xz": ".xz",
    "Zstandard": ".zst",
    "7-Zip": ".7z",
    "RAR": ".rar",
}
_FORMATS_BY_ENDING = {
    ending: name for name, endings in _ENDINGS_BY_FORMAT.items() for ending in endings.split()
}
_FORMATS_BY_FIRST_BYTES = {
    b"\xd0\xcf\x11\xe0": "Office 97-2003, Outlook .msg",
    b"%PDF-": "PDF",
    b"\xff\xd8\xff": "JPEG",
    b"\x89PNG": "PNG",
    b"GIF89a": "GIF",
    b"\xffWPC": "WordPerfect",
    b"!BDN": "Outlook",
    b"\x1f\x8b": "gzip",
    b"BZh91AY": "bzip2",
    b"\xfd7zXZ": "xz",
    b"\x28\xb5\x2f\xfd": "Zstandard",
    b"7z\xbc\xaf": "7-Zip",
    b"Rar!\x1a": "RAR",
}
_TAR_MARK = slice(257, 263)
_FORMATS_BY_MEMBER = {
    "ppt/presentation.xml": "PowerPoint",
    "xl/workbook.xml": "Excel",
    "content.xml": "OpenDocument",
    "Index/Document.iwa": "iWork",
    "META-INF/container.xml": "EPUB",
}
# What may stand before the first element of an XML file.
_PROLOGUE = r"(?:<\?[^>]*>\s*)*"
_FIRST_WORDS_BY_FORMAT = {
    "PostScript": r"%!PS",
    "RTF": r"\{\\rtf",
    "iCalendar": r"BEGIN:VCALENDAR",
    "SubStation Alpha": r"\[Script Info\]",
    "MHTML": r"From: <Saved by |MIME-Version: 1.0\nContent-Type: multipart/related[^\n]*\n\n",
    "Jupyter": r'\{\s*"cells"\s*:',
    "OpenDocument": _PROLOGUE + r"<office:document",
    "Office XML": _PROLOGUE + r"<(?:w:wordDocument|w:document|pkg:package|Workbook)\b",
    "TTML": _PROLOGUE + r"<tt[\s:]",
    "SVG": _PROLOGUE + r"<svg\b",
    "vCard": r"BEGIN:VCARD",
    # XHTML starts so too, and is read.
    "XML": r"(?is)<\?xml(?!.*<(?:html|body|p|div)\b)",
}


def by_ending(ending: str) -> str | None:
    """Return the name of the format that has this ending, if it is one that is not read."""
    return _FORMATS_BY_ENDING.get(ending)


def by_bytes(data: bytes) -> str | None:
    """Return the name of the binary format that these bytes are in, unless it is Word's."""
    start = data.removeprefix(codecs.BOM_UTF8).lstrip()
    for first_bytes, name in _FORMATS_BY_FIRST_BYTES.items():
        if start.startswith(first_bytes):
            return name
    if data[_TAR_MARK] in (b"ustar\0", b"ustar "):
        return "tar"
    if data.startswith((b"PK\3\4", b"PK\5\6")):
        return _by_members(data)
    return None


def by_text(start: str) -> str | None:
    """Return the name of the format whose files start so, if it is one that is not read."""
    for name, first_words in _FIRST_WORDS_BY_FORMAT.items():
        if re.match(first_words, start):
            return name
    return None


def _by_members(data: bytes) -> str | None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.namelist()
    if any(map(BODY_MEMBER.fullmatch, members)):
        return None
    for member, name in _FORMATS_BY_MEMBER.items():
        if member in members:
            return name
    return "ZIP"
