"""Each format is read alike, however it was saved. What cannot be read is refused with a reason."""

import codecs
import gzip
import io
import json
import unicodedata
import zipfile
from email.message import EmailMessage

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from extremes import refusal

from teamlore.sources import formats, read
from teamlore.sources.document import Passage
from teamlore.system.project import Project

CHANGE = "Zoë Marsh says that exports time out after 90 seconds, see OPS-12."
CUE = "00:01.000 --> 00:02.000\n"
URL = "https://wiki.example.org/plan"


def mail_file(text, **options):
    message = EmailMessage()
    message["From"] = "dev@example.org"
    message["Subject"] = "Exports"
    message.set_content(text, **options)
    return message.as_bytes()


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def word_file():
    document = docx.Document()
    document.add_heading("Weekly Notes")
    document.add_table(1, 1).cell(0, 0).text = CHANGE
    return saved(document)


def word_passages(document):
    return formats.parsed("a.docx", saved(document)).passages


def texts_in(name, data):
    return [passage.text for passage in formats.parsed(name, data).passages]


PASTED = f"\x1b[32m-\xa0{unicodedata.normalize('NFD', CHANGE)}\x1b[0m ſix ſunday"
MARKDOWN = f"---\ntitle: Notes\n---\n# Notes\n\n- {CHANGE}\n\n```\nOPS-99\n```\n"
HTML = f"<html><script>OPS-99</script><div>{CHANGE}<div>Bye"
FILES = {
    "wrapped.txt": CHANGE.replace(" out ", " out\n").encode(),
    "windows.txt": f"{CHANGE}\r\n".encode("cp1252"),
    "marked.txt": codecs.BOM_UTF8 + CHANGE.encode(),
    "pasted.txt": PASTED.encode(),
    "wide.txt": CHANGE.encode("utf-16"),
    "a.md": MARKDOWN.replace("90", "**90**").encode(),
    "a.eml": mail_file(f"{CHANGE}\n\n> See OPS-99.\n", charset="latin-1", cte="base64"),
    "rich.eml": mail_file(f"<p>{CHANGE}</p>", subtype="html"),
    "wide.eml": mail_file(CHANGE, cte="8bit").decode().encode("utf-16"),
    "a.vtt": f"WEBVTT\n\nNOTE OPS-99\n\n{CUE}{CHANGE[:27]}\n\n{CUE}{CHANGE[28:]}\n".encode(),
    "a.srt": f"1 \r\n00:00:01,000 --> 00:00:02,000 \r\n<i>{CHANGE}</i>\r\n".encode("utf-8-sig"),
    "a.html": HTML.replace("ë", "&euml;").encode(),
    "a.docx": word_file(),
    "a.json": json.dumps([{"type": "message", "user": "U1", "ts": "1.0", "text": CHANGE}]).encode(),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("is_piped", [False, True])
def test_every_format_reads_alike(repo, name, is_piped):
    repo.record("timeout", "Export timeout", "Exports time out after 30 seconds.")
    reading = read.read(Project(str(repo.root)), None if is_piped else name, FILES[name])
    assert [pair.quote for pair in reading.drift] == [CHANGE]
    assert [gap.text for gap in reading.artifacts + reading.entities] == ["OPS-12", "Zoë Marsh"]


def test_another_script_in_a_legacy_code_page():
    text = (
        "Сегодня мы обсудили выгрузку счетов и решили, "
        "что подробности будут в задаче OPS-12 на следующей неделе."
    )
    assert texts_in("a.txt", text.encode("cp1251")) == [text]


@pytest.mark.parametrize("text", ["Draft → done ✅", "\\'" * 500])
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    assert texts_in("a.txt", text.encode()) == [text]


def test_the_code_page_that_a_page_or_a_mail_declares_counts():
    page = '<meta charset="iso-8859-2"><p>Łódź</p>'.encode("iso-8859-2")
    assert texts_in("a.html", page) == ["Łódź"]
    mail = mail_file("Łódź", charset="iso-8859-2", cte="8bit")
    assert texts_in("a.eml", mail) == ["Exports", "Łódź"]


def test_word_headings_lists_and_line_breaks():
    document = docx.Document()
    document.add_heading("Weekly notes", level=0)
    document.add_heading("Exports & <imports>", level=8)
    document.add_paragraph("Retry once", style="List Bullet")
    document.add_paragraph("Ana: Yes.\nOmar: No.")
    assert word_passages(document) == [
        Passage("Weekly notes", is_heading=True),
        Passage("Exports & <imports>", is_heading=True),
        Passage("Retry once"),
        Passage("Yes.", speaker="Ana"),
        Passage("No.", speaker="Omar"),
    ]


def test_a_merged_word_cell_is_in_each_of_its_rows():
    document = docx.Document()
    table = document.add_table(3, 3)
    table.cell(0, 0).merge(table.cell(1, 1)).text = "Billing"
    table.cell(0, 2).text = "Ana"
    table.cell(1, 2).text = "Omar"
    table.cell(2, 0).merge(table.cell(2, 2)).text = "Nobody"
    rows = [passage.text for passage in word_passages(document)]
    assert rows == ["Billing, Ana", "Billing, Omar", "Nobody"]


def test_word_links_tracked_changes_and_content_controls():
    document = docx.Document()
    link_id = document.part.relate_to(URL, "hyperlink", is_external=True)
    paragraph = f"""
        <w:p {nsdecls("w", "r")}>
          <w:hyperlink r:id="{link_id}">
            <w:r><w:t>OPS</w:t><w:noBreakHyphen/><w:t>12</w:t></w:r>
          </w:hyperlink>
          <w:del><w:r><w:delText> allows 30</w:delText></w:r></w:del>
          <w:ins><w:r><w:t> allows 90</w:t></w:r></w:ins>
          <w:sdt><w:sdtContent><w:r><w:t> seconds</w:t></w:r></w:sdtContent></w:sdt>
        </w:p>
    """
    document.element.body.insert(0, parse_xml(paragraph))
    assert word_passages(document) == [Passage(f"OPS-12 allows 90 seconds ({URL})")]


def test_word_moves_and_controls_around_rows_and_cells():
    def paragraph(text):
        return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"

    def control(content):
        return f"<w:sdt><w:sdtContent>{content}</w:sdtContent></w:sdt>"

    moved = "<w:r><w:t>Moved</w:t></w:r>"
    cells = f"<w:tc>{paragraph('Timeout')}</w:tc>" + control(f"<w:tc>{paragraph('90')}</w:tc>")
    deleted_row = f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('30')}</w:tc></w:tr>"
    body = (
        f"<w:p><w:moveFrom>{moved}</w:moveFrom></w:p>"
        f"<w:tbl>{deleted_row}{control(f'<w:tr>{cells}</w:tr>')}</w:tbl>"
        f"<w:p><w:moveTo>{moved}</w:moveTo></w:p>"
    )
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{body}</w:body>"))
    assert word_passages(document) == [Passage("Timeout, 90"), Passage("Moved")]


def test_a_transcript_that_teams_saved_for_word():
    document = docx.Document()
    document.add_paragraph("\nRuiz, Ana   0:03\nWe retry once.")
    assert word_passages(document) == [Passage("We retry once.", "Ana Ruiz")]


def archive_with(member):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(member, CHANGE)
    return file.getvalue()


UNREAD = {
    "a.msg": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Outlook"),
    "a.rtf": (codecs.BOM_UTF8 + b"\n{\\rtf1 Hello}", "RTF"),
    "a.odt": (archive_with("content.xml"), "OpenDocument"),
    "a.fodt": (b'<?xml version="1.0"?>\n<office:document>', "OpenDocument"),
    "a.PPTX": (archive_with("ppt/presentation.xml"), "PowerPoint"),
    "a.xlsx": (archive_with("xl/workbook.xml"), "Excel"),
    "a.pages": (archive_with("Index/Document.iwa"), "iWork"),
    "a.zip": (archive_with("notes.md"), "ZIP"),
    "a.gz": (gzip.compress(b"Hello"), "gzip"),
    "a.ics": (b"BEGIN:VCALENDAR\r\n", "iCalendar"),
}


@pytest.mark.parametrize("name", UNREAD)
def test_a_format_that_is_not_read_is_named_by_its_ending_or_its_content(name):
    data, format_name = UNREAD[name]
    assert format_name in refusal(formats.parsed, name, b"Hello").message
    for other_name in ("a.txt", "a.docx", "a.eml", "The input"):
        assert format_name in refusal(formats.parsed, other_name, data).message


@pytest.mark.parametrize(
    "name, data, reason",
    [
        ("a.pdf", b"%PDF-1.7\n", "not in a format"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not in a format"),
        ("a.txt", "Exports are slow.".encode("utf-16-le"), "UTF-16 without a byte order mark"),
        ("a.docx", FILES["a.docx"][:900], "damaged"),
        ("a.mbox", b"Exported mail\n" + FILES["a.eml"], "neither a mail nor a mailbox"),
        ("a.json", b'{"name": "x"}', "no list of Slack messages"),
    ],
    ids=["pdf", "png", "utf-16", "cut", "mbox", "json"],
)
def test_what_cannot_be_read_says_why(repo, name, data, reason):
    repo.write(name, data)
    error = repo.error("read", name)
    assert name in error["message"]
    assert reason in error["message"]
    assert error["hint"]


def test_a_source_over_the_limit_is_refused(repo):
    repo.write("a.txt", b"a" * 21 * 1024 * 1024)
    error = repo.error("read", "a.txt")
    assert error["message"] == "a.txt is over the limit of 20 MiB."
    assert error["hint"]


def test_a_sweep_names_what_it_passes_over(repo):
    for name in ("a.msg", "b.pdf", "c.png"):
        repo.write(f"inbox/{name}", "Hello")
    repo.json("gaps", "watch", "inbox")
    notices = repo.run("gaps", "sweep").stderr
    assert "reads no Outlook: inbox/a.msg" in notices
    assert "reads no PDF: inbox/b.pdf" in notices
    assert "1, such as inbox/c.png" in notices


def test_converted_text_may_be_piped_under_its_files_name(repo):
    reading = read.read(Project(str(repo.root)), "plan.pdf", CHANGE.encode())
    assert [gap.text for gap in reading.artifacts] == ["OPS-12"]
