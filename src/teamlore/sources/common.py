"""Capitalised words that any reader knows, and which are therefore no gap in a team's memory."""

import re

from teamlore.index import terms
from teamlore.sources import values

_ACRONYMS = """
AI AM API APAC ARM ASAP AWS B2B B2C BTW CD CDN CEO CET CFO CI CLI CMS COO CPU CRM CSS CSV CTO DB DM DNS EMEA EOD EOW
EST ETA ETL EU EUR FAQ FW FYI GA GB GBP GCP GDPR GMT GPS GPU GUI HQ HR HTML HTTP HTTPS ID IDE II III IMO IP ISO IT JS
JSON JVM JWT KB KPI LGTM LLM MB MFA ML MR MVP NB NDA OK OKR OOO OS PDF PII PM PNG POC PR PRD PS PST PTO QA QR RAM RE
REST RFC ROI SDK SEO SLA SLO SMS SQL SRE SSD SSH SSL SSO SVG TB TBC TBD TCP TIL TL TLS TODO TTL TV UI UK URL US USA
USB USD UTC UX VAT VIP VM VP VPN WIP XML YAML NOTE NOT ALL NEW
"""
_FAMOUS = """
Amazon Android Angular Apple Azure Chrome Confluence Datadog Django Docker Drive Excel Facebook Figma Firefox Git
GitHub GitLab Gmail Go Google Grafana GraphQL Java JavaScript Jenkins Jira Kafka Kotlin Kubernetes LinkedIn Linux Mac
Markdown Meet Microsoft MongoDB MySQL Node Notion OAuth Outlook PagerDuty Postgres PostgreSQL Python React Redis Ruby
Rust Safari Salesforce Sentry Slack SQLite Stripe Swift Teams Terraform TypeScript Ubuntu Vue WhatsApp Wi-Fi Windows
Word YouTube Zoom iOS iPhone Bluetooth Africa America Asia Australia Austria Belgium Brazil Britain Canada China
Denmark England Europe Finland France Germany India Ireland Italy Japan Mexico Netherlands Norway Poland Portugal
Scotland Spain Sweden Switzerland Amsterdam Berlin Dublin Frankfurt Lisbon London Madrid Paris Singapore Sydney Tokyo
Toronto African American Asian Australian British Canadian Chinese Dutch English European French German Indian Irish
Italian Japanese Polish Portuguese Spanish Swedish Christmas Easter Thanksgiving Celsius
"""
_ORDINARY = """
action actions agenda anyway apologies attendees best blockers cc cheers compliance customer date dear decision
decisions design dr engineering everyone finance fine fwd good great hello hey hi however item items last legal let
management marketing meanwhile meeting mr mrs ms next nice nobody note notes now oh okay once open operations ops per
plus present product prof project question regards reminder right sales security since someone sorry steps still
subject summary support sure team thank thanks today tomorrow topic until update well yeah yes yesterday both either
every new old
"""
_VERBS = (
    "add ask call check contact email find fix get give invite let loop meet met open ping read saw see send"
    " sent spoke tell told try use welcome wrote"
)
VAGUE = frozenset(
    (
        "new",
        "old",
        "same",
        "whole",
        "full",
        "latest",
        "main",
        "shared",
        "other",
        "usual",
        "right",
        "last",
    )
)
_KNOWN_ACRONYMS, _KNOWN_VERBS = frozenset(_ACRONYMS.split()), frozenset(_VERBS.split())
_KNOWN_NAMES = frozenset(f"{_FAMOUS} {values.MONTHS} {values.DAYS}".lower().split()) | {
    "black friday",
    "new york",
}
_KNOWN_NAMES |= {name[:3].lower() for name in f"{values.MONTHS} {values.DAYS}".split()}
_KNOWN_WORDS = terms.STOP_WORDS | set(_ORDINARY.split())


def is_famous(name: str) -> bool:
    return name.lower() in _KNOWN_NAMES or name.lower().removesuffix("s") in _KNOWN_NAMES


def is_ordinary(word: str) -> bool:
    """Also any acronym, which is judged by itself."""
    return word.lower() in _KNOWN_WORDS or is_famous(word) or word.removesuffix("s").isupper()


def is_a_verb(word: str) -> bool:
    """At the start of a sentence, where its capital says nothing."""
    return word.lower() in _KNOWN_VERBS or bool(re.fullmatch(r"\w{3,}(?:ed|ing|ally)", word))


def is_jargon(acronym: str, lower: set[str]) -> bool:
    """`lower` has the source's words in lower case: one of those in capitals is only shouted."""
    word = acronym.removesuffix("s")
    is_shouted = word.lower() in lower or word.lower() in _KNOWN_WORDS
    return (
        word not in _KNOWN_ACRONYMS
        and not is_shouted
        and not re.fullmatch(r"[A-Z]\d+|FY\d+|(.)\1+", word)
    )
