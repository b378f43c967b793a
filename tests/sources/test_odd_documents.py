"""A malformed or inflated document is read or refused in words."""

import io
import json
import zipfile

import docx
import pytest
from extremes import MANY, refusal

from teamlore.model import limits
from teamlore.model.errors import TeamloreError
from teamlore.sources import formats
from teamlore.sources.document import Passage


def texts(document):
    return [passage.text for passage in document.passages]


def word_file(xml):
    """Return the bytes of a Word file whose body starts with this XML."""
    empty = io.BytesIO()
    docx.Document().save(empty)
    filled = io.BytesIO()
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(filled, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name).replace(b"<w:body>", f"<w:body>{xml}".encode())
            new.writestr(name, part)
    return filled.getvalue()


def word_file_with_a_merged_cell(columns):
    span = f'<w:tcPr><w:gridSpan w:val="{columns}"/></w:tcPr>'
    paragraph = "<w:p><w:r><w:t>Retry</w:t></w:r></w:p>"
    return word_file(f"<w:tbl><w:tr><w:tc>{span}{paragraph}</w:tc></w:tr></w:tbl>")


def test_a_run_of_open_tags():
    document = formats.parsed("a.html", b"<p>Hi</p>" + b"<a\n" * 20_000)
    assert texts(document)[0] == "Hi"


def test_a_run_of_escapes_in_a_mail_header():
    header = b"Content-Type: text/plain; a=" + b"\\'" * MANY
    document = formats.parsed("a.eml", header + b"\n\nHi")
    assert texts(document)[1] == "Hi"


def test_odd_fields_of_a_slack_message_are_passed_over():
    odd_message = {
        "text": "We retry.",
        "user": ["U1"],
        "user_profile": {"real_name": 1},
        "attachments": [None],
        "files": [{"name": 2}, "a"],
    }
    export = json.dumps([odd_message, {"text": 3}])
    document = formats.parsed("a.json", export.encode())
    assert texts(document) == ["We retry."]
    assert document.people == []
    assert document.attachments == []


def test_a_word_file_cannot_inflate_past_the_limit_on_tags():
    error = refusal(formats.parsed, "a.docx", word_file("<w:p/>" * 2_000_000))
    assert "2,000,000 XML tags" in error.message


def test_a_word_file_cannot_inflate_past_the_limit_on_text(monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", MANY)
    words = "ab " * MANY
    error = refusal(
        formats.parsed, "a.docx", word_file(f"<w:p><w:r><w:t>{words}</w:t></w:r></w:p>")
    )
    assert error.message == "The text of a.docx is over the limit of 20 MiB."


def test_a_merged_cell_is_read_once():
    document = formats.parsed("a.docx", word_file_with_a_merged_cell(3))
    assert texts(document) == ["Retry"]


def test_an_endless_cell_is_refused():
    error = refusal(formats.parsed, "a.docx", word_file_with_a_merged_cell(10**6))
    assert "more columns" in error.message


@pytest.mark.parametrize(
    "noise", ["", "- [" * 2000, "。" * 2000], ids=["none", "brackets", "full stops"]
)
def test_a_source_is_read_whole_despite_nesting_or_noise(repo, noise):
    outline = "".join("  " * depth + "- Level\n" for depth in range(14))
    deepest = "  " * 14 + "- See SHOP-142 today.\n"
    repo.write("a.md", f"{outline}{deepest}\n{noise}")
    artifacts = repo.json("read", "a.md")["artifacts"]
    assert [artifact["text"] for artifact in artifacts] == ["SHOP-142"]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


UNFILLED = "<w:sdtPr><w:showingPlcHdr/></w:sdtPr>"


@pytest.mark.parametrize(
    "xml",
    [
        f'<w:fldSimple w:instr="DOCPROPERTY Limit">{run("90")}</w:fldSimple>',
        f'<w:dir w:val="ltr">{run("90")}</w:dir>',
        run("30", "<w:strike/>") + run("90", '<w:strike w:val="0"/>'),
        run("30", "<w:vanish/>") + run("90"),
        f"{run('90')}<w:sdt>{UNFILLED}<w:sdtContent>{run('Choose.')}</w:sdtContent></w:sdt>",
    ],
)
def test_a_word_file_says_what_a_reader_takes_from_it(xml):
    data = word_file(f"<w:p>{run('Wait ')}{xml}{run(' seconds.')}</w:p>")
    assert texts(formats.parsed("a.docx", data)) == ["Wait 90 seconds."]


def test_a_file_from_word_on_the_web():
    renamed = io.BytesIO()
    original = io.BytesIO(word_file(f"<w:p>{run('Hi.')}</w:p>"))
    with zipfile.ZipFile(original) as old, zipfile.ZipFile(renamed, "w") as new:
        for name in old.namelist():
            part = old.read(name).replace(b"document.xml", b"document2.xml")
            new.writestr(name.replace("document.xml", "document2.xml"), part)
    assert texts(formats.parsed("a.docx", renamed.getvalue())) == ["Hi."]


def test_an_older_transcript_from_teams():
    lines = map(run, ["0:0:0.0 --&gt; 0:0:3.120", "Ruiz, Ana", "We wait."])
    data = word_file(f"<w:p>{'<w:r><w:cr/></w:r>'.join(lines)}</w:p>")
    assert formats.parsed("a.docx", data).passages == [Passage("We wait.", "Ana Ruiz")]


@pytest.mark.parametrize(
    "name, data, format_name",
    [
        ("a.md", b"\xef\xbb\xbf\n%PDF-1.7\n\xe2\xe3", "PDF"),
        ("whiteboard", b"\xff\xd8\xff\xe0abc", "JPEG"),
        ("call.mp4", b"abc", "MPEG-4"),
        ("a.xml", b'<?xml version="1.0"?><a><b>x</b><c>y</c></a>', "XML"),
    ],
)
def test_pictures_recordings_and_data_are_refused_by_name(name, data, format_name):
    with pytest.raises(TeamloreError, match=rf"\({format_name}\)"):
        formats.parsed(name, data)
