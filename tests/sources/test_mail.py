"""A mail gives what its writer says and forwards, and nothing that it quotes."""

from email.message import EmailMessage

import pytest

from teamlore.sources import formats
from teamlore.sources.document import Passage

NEW = "Exports now time out after 90 seconds."
OLD = "Exports time out after 30 seconds."
ANA = "Ana Ruiz <ana@example.org>"
ANA_HTML = "Ana Ruiz &lt;<a href='mailto:ana@example.org'>ana@example.org</a>&gt;"
HEADERS = f"From: {ANA}\nSent: Monday, March 2, 2026 4:22 PM\nTo: Tom Lee\nSubject: Exports\n"
QUOTED_HEADERS = "".join(f"> {line}\n" for line in HEADERS.splitlines())
HTML_HEADERS = (
    f"<b>From:</b> {ANA_HTML}<br><b>Sent:</b> Monday<br><b>To:</b> Tom<br><b>Subject:</b> Exports"
)
WROTE = f"On Mon, Mar 2, 2026 at 4:22\u202fPM {ANA} wrote:"

REPLIES = {
    "gmail": f"{NEW}\n\n{WROTE}\n\n> {OLD}\n",
    "gmail-wrapped": f"{NEW}\n\n{WROTE.replace('<', '<' + chr(10))}\n\n> {OLD}\n",
    "gmail-german": f"{NEW}\n\nAm Mo., 2. März 2026 um 16:22 Uhr schrieb {ANA}\n:\n\n> {OLD}\n",
    "gmail-japanese": f"{NEW}\n\n2026年3月2日(月) 16:22 {ANA}:\n\n> {OLD}\n",
    "apple": f"{NEW}\n\n> On 2 Mar 2026, at 16:22, {ANA} wrote:\n> \n> {OLD}\n",
    "thunderbird-french": f"Le 02/03/2026 à 16:22, Ana Ruiz a écrit\xa0:\n> {OLD}\n{NEW}\n",
    "wrapped-twice": f"{NEW}\n\nOn 2 Mar 2026, at 16:22, Ana\n<a@example.org>\nwrote:\n> {OLD}\n",
    "no-subject": f"{NEW}\n\n{HEADERS.replace('Subject: Exports', '')}{OLD}\n",
    "hotmail": f"{NEW}\n\nDate: Monday\nSubject: Exports\nFrom: {ANA}\n\n{OLD}\n",
    "to-a-forward": f"{NEW}\n\n{WROTE}\n> --- Forwarded message ---\n{QUOTED_HEADERS}> {OLD}\n",
    "inline": f"{WROTE}\n> {OLD}\n\n{NEW}\n\n> And imports?\n",
    "outlook": f"{NEW}\n\n{'_' * 32}\n{HEADERS}\n{OLD}\n",
    "outlook-desktop": f"{NEW}\n\n{HEADERS}\n{OLD}\n",
    "outlook-inline": f"{HEADERS}\n{OLD}\n[TL] {NEW}\n\n{HEADERS}\n[TL] {OLD}\n",
    "outlook-prefixed": f"-----Original Message-----\n{HEADERS}\n> {OLD}\n\n{NEW}\n",
    "outlook-mac": f"{WROTE}\n\n    {OLD}\n\n{NEW}\n",
    "outlook-german": (
        f"{NEW}\n\n-----Ursprüngliche Nachricht-----\nVon: {ANA}\nGesendet: Montag\n"
        f"An: Tom Lee <tom@example.org>; Omar\nDiaz <omar@example.org>\nBetreff: Exports\n\n{OLD}\n"
    ),
    "outlook-french": f"{NEW}\n\nDe\xa0: {ANA}\nEnvoyé\xa0: lundi\nObjet\xa0: Exports\n\n{OLD}\n",
    "outlook-chinese": f"{NEW}\n\n发件人: {ANA}\n发送时间: 2026年3月2日\n主题: Exports\n\n{OLD}\n",
    "outlook-romanian": (
        f"{NEW}\n\n{'_' * 32}\nDe la: {ANA}\nTrimis: luni, 2 martie 2026 16:22\n"
        f"Către: Tom <tom@example.org>\nSubiect: Exports\n\n{OLD}\n"
    ),
    "zoho": f"{NEW}\n\n---- On Mon, 02 Mar 2026 16:22:00 +0100 {ANA} wrote ---\n\n{OLD}\n",
    "yahoo": f"{NEW}\n    {WROTE}  \n \n Hello,\n{OLD}\n",
    "samsung": f"{NEW}\n\n-------- Original message --------From: {ANA} Date: 3/2/26 {OLD}\n",
    "proton-inline": f"------- Original Message -------\n{WROTE}\n\n> {OLD}\n\n{NEW}\n",
    "signed": f"{NEW}\n\n-- \nTom Lee\nBrightwell Systems\n",
    "html-struck-out": f"<p>{NEW.replace('90', '<strike>30</strike> 90')}</p>",
    "html-gmail": (
        f"<div>{NEW}</div><div class='gmail_quote'><div class='gmail_attr'>On Mon, Mar 2, 2026 at"
        f" 4:22 PM {ANA_HTML} wrote:<br></div><blockquote class='gmail_quote'>{OLD}</blockquote>"
    ),
    "html-indented": f"<blockquote style='margin:0 0 0 40px;border:none'>{NEW}</blockquote>",
    "html-outlook": f"<p>{NEW}</p><hr><div id='divRplyFwdMsg'>{HTML_HEADERS}</div><p>{OLD}</p>",
    "html-thunderbird": (
        "<div class='moz-cite-prefix'>El 2/3/26 a las 16:22, Ana Ruiz escribió:<br></div>"
        f"<blockquote type='cite'>{OLD}</blockquote><p>{NEW}</p>"
    ),
}
FORWARDS = {
    "gmail": f"---------- Forwarded message ---------\n{HEADERS}\n{NEW}\n\n{WROTE}\n> {OLD}\n",
    "outlook": f"{HEADERS}\n{NEW}\n\n{HEADERS}\n{OLD}\n",
    "outlook-plain": f"-----Original Message-----\n{HEADERS}\n{NEW}\n",
    "twice": f"{HEADERS.replace('Exports', 'WG: Exports')}\n{HEADERS}\n{NEW}\n",
    "apple": f"> Begin forwarded message:\n> \n{QUOTED_HEADERS}> \n> {NEW}\n> \n>> {OLD}\n",
    "html-apple": (
        "<blockquote type='cite'><div>Anfang der weitergeleiteten Nachricht:</div>"
        f"<div>{HTML_HEADERS}</div><div>{NEW}</div></blockquote>"
    ),
    "html-thunderbird": (
        "<div>-------- Forwarded Message --------<table><tr><th>Subject: </th><td>Exports</td></tr>"
        f"<tr><th>Date: </th><td>Monday</td></tr><tr><th>From: </th><td>{ANA_HTML}</td></tr>"
        f"</table><br>{NEW}</div>"
    ),
}


def mail(text, subject="Re: Exports", kind="", sender="Tom Lee <tom@example.org>", **options):
    message = EmailMessage()
    message["From"] = sender
    message["Subject"] = subject
    message.set_content(text, subtype="html" if kind.startswith("html") else "plain", **options)
    return message


def said(data, name="a.eml"):
    passages = formats.parsed(name, bytes(data)).passages
    return [passage for passage in passages if not passage.is_heading]


@pytest.mark.parametrize("kind", REPLIES)
def test_a_reply_gives_only_its_own_words(kind):
    assert said(mail(REPLIES[kind], kind=kind)) == [Passage(NEW, "Tom Lee")]


@pytest.mark.parametrize("kind", FORWARDS)
def test_a_forwarded_mail_is_read_but_not_as_the_senders(kind):
    assert said(mail(FORWARDS[kind], "[dev] Fwd: Exports", kind)) == [Passage(NEW)]


@pytest.mark.parametrize("kind", ["gmail", "apple", "html-apple", "html-thunderbird"])
def test_a_forward_is_known_by_its_mark_under_any_subject(kind):
    assert said(mail(FORWARDS[kind], "Have a look", kind)) == [Passage(NEW)]


def test_a_mail_that_is_forwarded_as_an_attachment():
    message = mail("")
    message.add_attachment(mail(NEW, sender=ANA))
    assert said(message) == [Passage(NEW, "Ana Ruiz")]


def test_a_quote_is_left_out_when_the_sender_has_no_name():
    message = mail(REPLIES["html-gmail"], kind="html", sender="tom@example.org")
    assert said(message) == [Passage(NEW)]


@pytest.mark.parametrize(
    "lead", ["From: 10:00\nTo: 11:00\nDate: Monday", "On 2026-03-02 at 10:00 we agreed:"]
)
def test_own_words_that_resemble_the_head_of_a_quote_cut_nothing(lead):
    assert said(mail(f"{lead}\n\n{NEW}\n"))[-1].text == NEW


def test_a_flowed_mail_is_joined_within_words():
    message = mail("Exports now time ou \nt after 90 seconds.\n", params={"delsp": "yes"})
    assert said(message) == [Passage(NEW, "Tom Lee")]


def test_a_flowed_mail_is_joined_between_words():
    message = mail(NEW.replace(" 90", " \n90"), params={"format": "flowed"})
    assert said(message) == [Passage(NEW, "Tom Lee")]


@pytest.mark.parametrize("name", ["list.mbox", "2026-March.txt", "Inbox"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailbox_is_read_mail_by_mail(name, line_end):
    mailbox = (
        b"From tom@example.org Mon Mar  2 16:22:00 2026\n"
        + bytes(mail(REPLIES["outlook"], cte="base64"))
        + b"\nFrom zoe at example.org  Tue Mar  3 09:00:00 2026\n"
        + b"From: zoe at example.org (=?utf-8?q?Zo=C3=AB_Marsh?=)\nSubject: Imports\n"
        + b"Content-Type: text/plain; charset=latin-1\n\n>From May on, Ren\xe9 owns imports.\n"
    )
    assert said(mailbox.replace(b"\n", line_end), name) == [
        Passage(NEW, "Tom Lee"),
        Passage("From May on, René owns imports.", "Zoë Marsh"),
    ]
