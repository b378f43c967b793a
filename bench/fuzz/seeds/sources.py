"""A document in each format that `teamlore read` takes."""

import io
import json
import zipfile

from seeds.records import RECORD

_CLAIM = (
    "We now retry uploads 5 times, not 3, from March 9 for $1,200.50 (20%)."
    " Ask Ana Ruiz about PAY-12 and a/b.md."
)
_LINK = "https://example.com/plan"
_SCHEMAS = "http://schemas.openxmlformats.org"


def _docx(body: str) -> bytes:
    """Return the least that Word's format allows, around this XML."""
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
    members = {
        "[Content_Types].xml": (
            f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
            f'<Override PartName="/word/document.xml" ContentType="{kind}"/></Types>'
        ),
        "_rels/.rels": (
            f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="a" '
            f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" '
            'Target="word/document.xml"/></Relationships>'
        ),
        "word/document.xml": (
            f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>"
        ),
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in members.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


_NOTES = (
    "AGENDA:\n"
    f"[10:02] Ana Ruiz (ops): {_CLAIM}\n"
    f"- [x] Read {_LINK} and the “Upload Plan” doc\n"
    "> old\n"
)
_MARKDOWN = f"{RECORD}\n{_CLAIM} [plan]({_LINK})\n"
_HTML = (
    f'<html><meta charset="utf-8"><h1>Plan</h1><p>{_CLAIM} <a href="{_LINK}">plan</a><tr><td>a<td>b'
)
_MAIL = f"""\
From: "Ruiz, Ana" <ana@example.com>
Subject: =?utf-8?q?Plan?=
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: quoted-printable

{_CLAIM}
On Monday Bo wrote:
> no
--b
Content-Disposition: attachment; filename="a.pdf"

x
--b--
"""
_WEBVTT = f"WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\n<v Ana Ruiz>{_CLAIM}\n"
_SUBTITLES = f"""\
1
00:00:01,000 --> 00:00:02,000
Ana: {_CLAIM}

2
00:00:02,000 --> 00:00:03,000
and so
"""
_SLACK_MESSAGE = {
    "ts": "1",
    "user": "U1",
    "user_profile": {"real_name": "Ana Ruiz"},
    "files": [{"name": "a.pdf"}],
    "text": f"<@U1> *{_CLAIM}* <{_LINK}|plan>",
    "attachments": [{"text": _CLAIM}],
    "subtype": "bot",
}
_WORD_PARAGRAPH = f"<w:p><w:r><w:t>{_CLAIM}</w:t></w:r></w:p>"
_WORD_CELL = f'<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>{_WORD_PARAGRAPH}</w:tc>'
# By the ending of the file's name.
SOURCES = {
    "txt": _NOTES.encode(),
    "md": _MARKDOWN.encode(),
    "html": _HTML.encode(),
    "eml": _MAIL.encode(),
    "vtt": _WEBVTT.encode(),
    "srt": _SUBTITLES.encode(),
    "json": json.dumps({"messages": [_SLACK_MESSAGE]}).encode(),
    "docx": _docx(f"{_WORD_PARAGRAPH}<w:tbl><w:tr>{_WORD_CELL}</w:tr></w:tbl>"),
}
