"""The words in which ADRs give a status and name each other."""

import re

_REPLACED = r"(?:super[sc]ee?ded|replaced|obsoleted|overridden|overturned|invalidated)"
_NEVER_IN_FORCE = (
    r"rejected|withdrawn|abandoned|declined|dropped|cancell?ed|won['’]?t do"
    r"|not (?:accepted|adopted)"
)
NEVER_IN_FORCE = re.compile(rf"(?i)(?:{_NEVER_IN_FORCE})\b")
# The group that matches is the record's status.
STATUS = re.compile(
    rf"(?i)(?:(?P<deprecated>{_REPLACED}|{_NEVER_IN_FORCE}|deprecated|obsolete|retired|reverted"
    r"|reversed|revoked|rescinded|repealed|rolled[ -]back|undone|archived|outdated|discarded"
    r"|no longer (?:valid|applicable|applies|in force|in effect))"
    r"|(?P<stable>accepted|approved|adopted|implemented|decided|done|active|final|reinstated"
    rf"|part(?:ly|ially)[ -](?:{_REPLACED}|accepted|implemented|deprecated|reverted))"
    r"|(?P<draft>propos(?:ed|al)|pending|draft|on[ -]hold|deferred|postponed|open|wip|tbd|rfc"
    r"|provisional|undecided|(?:in[ -]|under )?(?:review|discussion)|under \w+|in[ -]progress"
    r"|not yet \w+))\b"
)

_DAY = r"\d{4}-\d\d-\d\d"
_IN_PART = r"(?:[ -]\(?(?:in[ -]part|partly|partially|in full|entirely)\)?)?"
RELATION = re.compile(
    rf"(?i)\b(?:(?P<superseded_by>{_REPLACED}{_IN_PART}(?: (?:on |in )?\(?\d[\d-]*\)?)?[ _-]by"
    r"|(?:deprecated|reverted|reversed) (?:by|in favou?r of))"
    r"|(?P<amended_by>(?:amended|modified|revised|updated|refined|extended|clarified)"
    rf"{_IN_PART}(?: (?:on |in )?\(?\d[\d-]*\)?)?[ _-]by)"
    r"|(?P<supersedes>super[sc]ee?des|replaces))\b"
)
# A statement that ends like this has its record on the next line.
AWAITS_A_RECORD = re.compile(rf"(?i)\b(?:by|{_REPLACED}|super[sc]ee?des|replaces)$")
# A link, `ADR-0002`, or the name of a file without a link.
REFERENCE = re.compile(
    r"(?i)\[\[(?P<name>[^\[\]|#]+)[^\[\]]*\]\]"
    r"|\[(?:[^\[\]]|\[[^\[\]]*\])*\]\((?P<destination><[^<>]*>|[^()]*)\)"
    r"|(?<![\w./-])(?P<file>[\w./-]+\.(?:md|rst|adoc|asciidoc))\b"
    r"|\[?\bADR[- #]*0*(?P<number>\d{1,6})\b(?!-\d)\]?"
)
CHECKBOX = re.compile(
    r"(?i)\[(?:(?P<empty> ?)|x)\](?![(\[])|(?P<empty_sign>[☐⬜]|\( \))|[☑☒✅]|(?<!\S)\(x\)"
)

_STRUCK_OUT = re.compile(r"~~[^~]*~~|<(del|s)>[^<]*</\1>")
# A link's destination, to be kept, or else emphasis or a tag of HTML.
_EMPHASIS = re.compile(
    r"(\]\([^()]*\))|[*`]|(?<![^\W_])_+|(?<!_)_++(?![^\W_])|</?(?:b|i|em|br|span|strong)\b[^<>]*>"
)
# Bullets, emoji and GitHub's `[!NOTE]`. A bracket stays, since it may start a link.
_LEADING_SIGNS = re.compile(r"^(?:[^\w\[]|\[!\w+\]|(?<=:)[a-z_]+:)+")
# What may stand before the status word without changing whom it is about.
_LEAD_IN = re.compile(
    rf"(?i)(?:[\W_]+|{_DAY}|(?:note|warning|important|caution|attention|update)\b"
    r"|(?:on|as of) (?=\d)"
    r"|this(?: adr| decision| record| document| proposal)+ (?:is|was|has(?: now)? been)\b"
    r"|this (?:adr |decision |record |document )?(?=super|replaces)"
    r"|(?:this|it) (?:is|was|has(?: now)? been) (?=super[sc])|decision (?=rever[st]ed|super[sc])"
    r"|(?:now|later|then|since|but|and|fully)\b)*"
)


def plain(text: str) -> str:
    """Return a statement without its bullet, its emphasis and what is struck out."""
    text = _STRUCK_OUT.sub("", text)
    text = _LEADING_SIGNS.sub("", _EMPHASIS.sub(lambda match: match[1] or "", text))
    return " ".join(text.split())


def without_lead_in(text: str) -> str:
    """Return what follows a date, `Note:` or `This ADR has been`."""
    return _LEAD_IN.sub("", text, count=1)
