"""A mail. What it quotes from earlier mails is left out."""

import re
from typing import TYPE_CHECKING, Any

from teamlore.sources.document import Document, Passage
from teamlore.sources.formats import plain_text, web_page
from teamlore.sources.formats.decoding import decode

if TYPE_CHECKING:
    from email.message import EmailMessage, MIMEPart

ENDINGS = (".eml",)
# This much of a text's start is searched for a mail's headers.
_HEAD_CHARACTERS = 8000
# The time to parse a header grows with the square of its length.
_HEADER_CHARACTERS = 2000
_ANY_HEADER = re.compile(r"[\w-]+: ")
_FROM_HEADER = re.compile(r"(?m)^From: ")
_SUBJECT_HEADER = re.compile(r"(?m)^Subject:")
_EARLIER_MAIL_FOLLOWS = re.compile(r"(?m)^-+ ?Original Message ?-+$")
_QUOTE_INTRODUCTION = re.compile(r"(?m)^On .{5,200} wrote:$")


def looks_like(text: str) -> bool:
    head = text[:_HEAD_CHARACTERS].lstrip().partition("\n\n")[0]
    if not _ANY_HEADER.match(head):
        return False
    return bool(_FROM_HEADER.search(head) and _SUBJECT_HEADER.search(head))


def parse(data: bytes) -> Document:
    message = _message(data.lstrip())
    subject = str(message["subject"] or "")
    document = Document([Passage(subject, is_heading=True)])
    sender = _sender_name(message)
    if sender:
        document.people.append(sender)
    for part in message.walk():
        if file_name := part.get_filename():
            document.attachments.append(file_name)
    body = message.get_body(preferencelist=("plain", "html"))
    if body:
        document.passages += _body_passages(body, sender)
    return document


def _message(data: bytes) -> "EmailMessage":
    import email.policy

    def shortened_header(name: str, value: str) -> Any:
        return email.policy.default.header_factory(name, value[:_HEADER_CHARACTERS])

    policy = email.policy.default.clone(header_factory=shortened_header)
    return email.message_from_bytes(data, policy=policy)


def _sender_name(message: "EmailMessage") -> str:
    """Return the sender's name, with "Ruiz, Ana" turned into "Ana Ruiz"."""
    import email.utils

    name, _address = email.utils.parseaddr(str(message["from"] or ""))
    return " ".join(reversed(name.split(", ")))


def _body_passages(body: "MIMEPart", sender: str) -> list[Passage]:
    content = body.get_payload(decode=True)
    assert isinstance(content, bytes)
    text = decode(content, expected=body.get_content_charset() or "utf-8").text
    if body.get_content_subtype() == "html":
        return web_page.passages_in(text, sender)
    own_text = _EARLIER_MAIL_FOLLOWS.split(text)[0]
    return plain_text.passages_in(_QUOTE_INTRODUCTION.sub("", own_text), sender)
