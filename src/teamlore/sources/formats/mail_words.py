"""The words that mail programs write around an earlier mail, in their common languages."""

import re

_LABELS_BY_HEADER = {
    "from": "from, von, de, da, van, från, fra, od, lähettäjä, feladó, kimden, от, від, από,"
    " 差出人, 送信元, 发件人, 寄件者, 보낸 사람, 보낸사람",
    "subject": "subject, betreff, objet, sujet, asunto, assunto, oggetto, onderwerp, ämne, emne,"
    " temat, předmět, aihe, tárgy, konu, тема, θέμα, 件名, 主题, 主旨, 제목",
    "date": "sent, date, gesendet, datum, envoyé, enviado, enviado el, enviada, enviada em, fecha,"
    " data, inviato, verzonden, skickat, sendt, dato, wysłano, wysłane, odesláno, lähetetty,"
    " elküldve, gönderildi, tarih, отправлено, дата, надіслано, στάλθηκε, 送信日時, 日付, 发送时间,"
    " 日期, 寄件日期, 보낸 날짜, 날짜",
    "to": "to, an, à, pour, para, a, aan, till, til, do, komu, vastaanottaja, címzett, kime, кому,"
    " προς, 宛先, 收件人, 收件者, 받는 사람, 받는사람",
    "copy": "cc, kopie, kopie (cc), copie à, copia, kopia, kopi, kopio, dw, копия,"
    " 抄送, 副本, 참조",
    "reply-to": "reply-to, antwort an, répondre à, responder a",
    "organization": "organization, organisation",
    "importance": "importance, priorität, wichtigkeit, importancia",
    "attachments": "attachments, anlagen, pièces jointes, datos adjuntos",
}
HEADERS_BY_LABEL = {
    label: header for header, labels in _LABELS_BY_HEADER.items() for label in labels.split(", ")
}
# For example: "Fwd: Exports", or "[dev] WG: Exports".
FORWARD_SUBJECT = re.compile(
    r"(?i)\s*(?:\[[^\]]*\]\s*)*\[?"
    r"(?:fwd?|wg|tr|rv|enc|i|doorst|vb|vl|pd|ilt|пересл|転送|转发|轉寄|전달)\s*[:：]"
)
# For example: "---------- Forwarded message ---------", or "Begin forwarded message:".
FORWARDED = re.compile(
    r"(?i)forwarded|weitergeleitet|transféré|réexpédié|reenviad|encaminhad|inoltrat|doorgestuurd"
    r"|vidarebefordra|videresend|przekazan|přeposlan|пересылаем|переадресован|転送|转发|轉寄|전달"
)
WROTE = re.compile(
    r"(?i)\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti"
    r"|napisał|pisze|napsal|írta|yazdı|пишет|писал|написал|έγραψε)|書きました|のメール|写道|寫道|작성"
)
