"""Whether a statement conflicts with one sentence of a record. It errs towards no: the agent judges the rest."""

import re
from dataclasses import dataclass
from functools import cached_property

from teamlore.sources import statements, values
from teamlore.sources.values import Value
from teamlore.sources.wording import in_order, telling

SAME = "same"
_NAME = r"[A-ZÀ-Þ][\w'-]+"
_OWNS = (
    r"(?:owns?|owning|leads?|leading|maintains?|maintaining|manages?|managing|runs|heads|handles|approves|edits"
    r"|looks? after"
    r"|looking after"
    r"|responsible for|in charge of|(?:owner|lead|maintainer|head|contact) (?:of|for|on)"
    r"|(?:takes?|took|taken|taking) (?:over|on)"
    r"|inherit\w+)"
)
_OWNER = re.compile(
    rf"(?P<who>\bI\b|{_NAME}(?: {_NAME})?)(?:'m|'ve|'ll|,? (?:who|is|am|has|have|will|be|now|the|our|new|also"
    rf"|still))* {_OWNS}\b"
    rf"|(?:(?:owned|led|maintained|managed|run|handled) by|(?:belongs|reports) to|(?:owner|lead|maintainer) is(?: now)?"
    rf"|\b(?:hand\w*|pass\w+|transferr?\w+|moved|moves|goes|go|went)\b[^.,;]{{0,50}}? to|sits with) (?P<whom>me\b"
    rf"|{_NAME}(?: {_NAME})?)"
    rf"|\b(?:is|are) (?:now )?(?P<whose>mine|[A-Z]\w+(?: [A-Z]\w+)?(?='s))"
)
_LEFT = (
    r"(?: \w+)?(?:,? (?:has|is|who|now))* (?:left(?! a| the [a-z]+ (?!team))|leaving|resigned|stepped down"
    r"|no longer|(?:moved|moving|transferred) to the \w+ team)\b"
)
_HANDED_ON = re.compile(
    r"\b(?:hand(?:ed|ing|s)|gave|given|giving)\b.{0,40}?\b(?:over|up|off)\b|\b(?:hers|his|theirs) now\b"
)
_FOR_A_WHILE = re.compile(r"(?i)\b(?:while|cover\w*|this week|until|ticket|bug)\b")
_MEASURED = re.compile(r"(?i)\b(?:we hit|saw|peaked|reached|measured|averaged|took(?! over))\b")
_NEGATION = re.compile(
    r"(?i)\b(?:not(?! only| just)|never|no(?! chang|,)|nobody|nothing|none|cannot|stop(?:ped|ping)?|optional"
    r"|forbidden|banned"
    r"|prohibited|disabled|dropp(?:ed|ing)|scrapp(?:ed|ing)|abandon\w+|cancell?ed)\b|n't\b"
)
_REJECTED = re.compile(
    r"(?i)(?:\b(?:, not|never|no|against|instead of|rather than|dropped|rejected|ruled out|avoid|away from"
    r"|moved off)|, not"
    r"|(?:\bnot|n't) (?:use|offer|support|allow|accept|do|sell|have|run|build)"
    r"|\b(?:chose|prefer|picked) .{1,40}? over) ([^.,;]{2,40})"
)
_ADOPTS = re.compile(
    r"(?i)\b(?:now|switch\w+|mov(?:ed|ing)|migrat\w+|adopt\w+|launch\w+|ship\w+|add(?:ed|ing)|introduc\w+"
    r"|roll\w+ out|go(?:ing)? with"
    r"|we(?:'re| are|'ll| will)? (?:us(?:e|ing)|offer\w*|support\w*|accept\w*|allow\w*|sell\w*)|live"
    r"|in production|decided|agreed|back (?:to|on))\b"
)
_GONE = (
    r"(?i)\b(?:replac\w+|dropp\w+|ditch\w+|retir\w+|abandon\w+|remov\w+|killed"
    r"|(?:mov|migrat|switch)\w+ (?:\w+ ){0,3}?(?:off|away from|from)"
    r"|instead of|rather than|no longer (?:\w+ ){0,2}?|stopped using"
    r"|(?:shut|turned|switched) (?:down|off)) ?(?:of |the )?NAME\b"
    r"|\bNAME (?:\w+ )?(?:is|was|has been|are) (?:gone|retired|replaced|dropped|out|dead|cancell?ed"
    r"|(?:shut|turned|switched) (?:down|off))"
)
_CHOICE = re.compile(
    r"\b(?i:use[sd]?|using|on|in|with|through|via|to|by|is) (?:the )?([A-Z][\w.+#]*\w|[a-z]+(?=\W*$|,| for| as))"
)
_KINDS = {"version": "version", "date": "date", "weekday": "date", "time": "date"}
_CALENDAR = (*values.MONTHS.split(), *values.DAYS.split())


@dataclass(frozen=True)
class Said:
    """A record's sentence with its title as `topic`, or what a statement asserts."""

    text: str
    topic: str = ""
    speaker: str = ""

    @cached_property
    def words(self) -> frozenset[str]:
        return telling(self.text) | self.topic_words

    @cached_property
    def letters(self) -> str:
        return " ".join(("", *re.findall(r"\w+(?:\.\d+)*", self.text.casefold()), ""))

    @cached_property
    def topic_words(self) -> frozenset[str]:
        return telling(self.topic)

    @cached_property
    def values(self) -> list[Value]:
        return values.found_in(self.text)

    @cached_property
    def owners(self) -> list[str]:
        named = (
            found["who"] or found["whom"] or found["whose"] for found in _OWNER.finditer(self.text)
        )
        named = (self.speaker if name in ("I", "me", "mine") else name for name in named)
        return [name for name in named if telling(name) and name not in _CALENDAR]

    @cached_property
    def choices(self) -> list[str]:
        """The named things that it picks, such as the Redis of `Sessions are kept in Redis`."""
        kept = _REJECTED.sub("", self.text)
        named = (
            found
            for found in _CHOICE.finditer(kept)
            if found[1][0].isupper() or found[0][:2].lower() == "us"
        )
        return [
            found[1]
            for found in named
            if found[1].rstrip("s") not in _CALENDAR and telling(found[1])
        ]


def between(claim: Said, said: Said, context: frozenset[str]) -> str | None:
    """The kind of conflict; `SAME` for a restatement; None if unsure. `context` has the words just before."""
    if said.letters == claim.letters or (
        claim.letters in said.letters and claim.letters.count(" ") > 4
    ):
        return SAME
    ours, theirs = in_order(claim.text)[:2], in_order(said.text)[:2]
    if (
        ours[1:]
        and ours[1:] == theirs[1:]
        and ours[0] not in said.words
        and said.text[:4] == claim.text[:4] == "The "
    ):
        return None  # The billing service, and the analytics service.
    verdicts = [rule(claim, said, context) for rule in (_value, _owner, _reversal, _negation)]
    return next(filter(None, verdicts), None)


def _value(claim: Said, said: Said, context: frozenset[str]) -> str | None:
    shared, verdict = claim.words & said.words, None
    for known in (value for value in claim.values if not value.is_old):
        rivals = [value for value in said.values if _is_rival(known, value)]
        is_denied = any(value.is_old and known.agrees(value) for value in rivals)
        if not (rivals := [value for value in rivals if not value.is_old]):
            continue
        # A record may list several, such as a first try and a retry.
        if any(
            one.agrees(value)
            for value in rivals
            for one in claim.values
            if one.kind == known.kind and not one.is_old
        ):
            verdict = SAME
            continue
        amounts = [one.amount[0] or 0 for one in claim.values if one.kind == known.kind]
        if bounds := re.search(r"between (\d+) and \d|(\d+) ?(?:to|[-–]) ?\d", claim.text):
            lowest = min(float(bounds[1] or bounds[2]), *amounts)
            if known.kind not in _KINDS and all(
                lowest <= (one.amount[0] or 0) <= max(amounts) for one in rivals
            ):
                continue
        unit = telling(" ".join(known.about))
        is_same_unit = any(known.about & value.about for value in rivals)
        subject = shared - unit
        weight = len(subject) + bool(subject & claim.topic_words) + is_same_unit + is_denied
        weight += bool(claim.words & context - shared) + (
            is_same_unit and bool(unit & claim.topic_words)
        )
        # A sentence's first word is usually what it is about.
        weight += bool(subject & set(in_order(claim.text)[:1]) - claim.topic_words)
        is_affirmed = any(
            not _NEGATION.search(clause)
            and not _MEASURED.search(clause)
            and any(value in rivals for value in values.found_in(clause))
            for clause in statements.clauses(said.text)
        )
        if (weight >= max(2, len(claim.words) / 4) and is_affirmed) or (is_denied and subject):
            return _KINDS.get(known.kind, "number")
    return verdict


def _is_rival(known: Value, value: Value) -> bool:
    if known.kind != value.kind:
        return False
    if known.kind == "count":
        return bool(
            telling(" ".join(known.about)) & telling(" ".join(value.about))
            or known.about & value.about
        )
    if known.kind == "version" and known.about and value.about and not known.about & value.about:
        return "version" in known.about | value.about or (
            min(len(known.amount), len(value.amount)) > 1 and not _are_names(known, value)
        )
    return True


def _are_names(known: Value, value: Value) -> bool:
    return all(telling(" ".join(one.about)) for one in (known, value))


def _owner(claim: Said, said: Said, context: frozenset[str]) -> str | None:
    if not claim.owners:
        return None
    person = telling(claim.owners[0])
    thing = telling(re.sub(_OWNS, "", claim.text)) - person
    if re.search(rf"\b{re.escape(claim.owners[0].split()[0])}{_LEFT}", said.text):
        return "owner"
    if (
        not thing
        or len(thing & (said.words | context)) * 2 < min(len(thing), 4)
        or not thing & said.words
    ):
        return None
    if not said.owners:
        is_the_owner = person & (said.words | telling(said.speaker))
        return (
            "owner"
            if is_the_owner and _HANDED_ON.search(said.text) and not _FOR_A_WHILE.search(said.text)
            else None
        )
    if any(telling(name) & person for name in said.owners):
        return SAME
    return None if _FOR_A_WHILE.search(said.text) else "owner"


def _reversal(claim: Said, said: Said, context: frozenset[str]) -> str | None:
    gone = [
        name
        for name in claim.choices
        if re.search(_GONE.replace("NAME", re.escape(name)), said.text)
    ]
    if gone and not re.search(r"(?i)\b(?:not|never)\b|n't", said.text):
        return "reversal"
    kept = telling(_REJECTED.sub("", claim.text))
    for found in _REJECTED.finditer(claim.text):
        names = re.findall(_NAME, found[1])
        rejected = (telling(names[0]) if names else frozenset(in_order(found[1])[:2])) - kept
        for clause in statements.clauses(said.text) if rejected and rejected <= said.words else ():
            if rejected <= telling(clause):
                is_left = (
                    _NEGATION.search(clause)
                    or _REJECTED.search(clause)
                    or re.search(r"(?i)\b(?:from|off|than)\b", clause)
                )
                return SAME if is_left else "reversal" if _ADOPTS.search(said.text) else None
    chosen = telling(" ".join(claim.choices))
    others = [name for name in said.choices if not telling(name) & claim.words]
    subject = claim.words & said.words - chosen
    if (
        chosen
        and others
        and not chosen & said.words
        and not said.owners
        and not _NEGATION.search(said.text)
    ):
        is_a_change = bool(
            re.search(r"(?i)\b(?:now|switch\w+|mov(?:ed|ing)|migrat\w+|decided)\b", said.text)
        )
        if len(subject) + is_a_change >= max(2, len(claim.words - chosen) * 0.5) and subject:
            return "reversal"
    return None


def _negation(claim: Said, said: Said, context: frozenset[str]) -> str | None:
    main = statements.clauses(re.split(r", not ", claim.text)[0])[0]
    words = telling(main)
    for clause in statements.clauses(re.split(r", not ", said.text)[0]):
        shared = words & telling(clause)
        if len(shared) >= 2 and len(shared) >= 0.6 * len(words):
            is_flipped = _is_negative(main) != _is_negative(clause)
            # `Nobody deploys until it is reviewed` says `deploys are reviewed`.
            is_qualified = re.search(r"(?i)\b(?:unless|until|except|only)\b", f"{main} {clause}")
            return (
                "negation" if is_flipped and (not is_qualified or "no longer" in clause) else None
            )
    return None


def _is_negative(clause: str) -> bool:
    return (bool(_NEGATION.search(clause)) + bool(re.search(r"(?i)\bwithout\b", clause))) == 1
