"""A malformed or inflated document is read or refused in words."""

import io
import json
import zipfile

import docx
import pytest
from extremes import MANY, refusal

from teamlore.model import limits
from teamlore.sources import formats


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
