"""Capitalised words that any reader knows, and which are therefore no gap in a team's memory."""

import re

from teamlore.index import terms
from teamlore.sources.values import MONTHS, WEEKDAYS

_ACRONYMS = """
AI AM API APAC ARM ASAP AWS B2B B2C BTW CD CDN CEO CET CFO CI CLI CMS COO CPU CRM CSS CSV CTO DB DM
DNS EMEA EOD EOW EST ETA ETL EU EUR FAQ FW FYI GA GB GBP GCP GDPR GMT GPS GPU GUI HQ HR HTML HTTP
HTTPS ID IDE II III IMO IP ISO IT JS JSON JVM JWT KB KPI LGTM LLM MB MFA ML MR MVP NB NDA OK OKR
OOO OS PDF PII PM PNG POC PR PRD PS PST PTO QA QR RAM RE REST RFC ROI SDK SEO SLA SLO SMS SQL SRE
SSD SSH SSL SSO SVG TB TBC TBD TCP TIL TL TLS TODO TTL TV UI UK URL US USA USB USD UTC UX VAT VIP
VM VP VPN WIP XML YAML NOTE NOT ALL NEW
ABI CFP CLA CVE EOL FTE JIT LOL LTS NPM NULL OIDC OSS OTP REPL RFI RFP SBOM SOW TLDR WASM WG
"""
_FAMOUS = """
Amazon Android Angular Apple Azure Chrome Confluence Datadog Django Docker Drive Excel Facebook
Figma Firefox Git GitHub GitLab Gmail Go Google Grafana GraphQL Java JavaScript Jenkins Jira Kafka
Kotlin Kubernetes LinkedIn Linux Mac Markdown Meet Microsoft MongoDB MySQL Node Notion OAuth
Outlook PagerDuty Postgres PostgreSQL Python React Redis Ruby Rust Safari Salesforce Sentry Slack
SQLite Stripe Swift Teams Terraform TypeScript Ubuntu Vue WhatsApp Wi-Fi Windows Word YouTube Zoom
iOS iPhone Bluetooth Africa America Asia Australia Austria Belgium Brazil Britain Canada China
Denmark England Europe Finland France Germany India Ireland Italy Japan Mexico Netherlands Norway
Poland Portugal Scotland Spain Sweden Switzerland Amsterdam Berlin Dublin Frankfurt Lisbon London
Madrid Paris Singapore Sydney Tokyo Toronto African American Asian Australian British Canadian
Chinese Dutch English European French German Indian Irish Italian Japanese Polish Portuguese
Spanish Swedish Christmas Easter Thanksgiving Celsius Cloudflare macOS OpenSSL PyPI SemVer
"""
_ORDINARY = """
action actions agenda anyway apologies attendees best blockers cc cheers compliance customer date
dear decision decisions design dr engineering everyone finance fine fwd good great hello hey hi
however item items last legal let management marketing meanwhile meeting mr mrs ms next nice nobody
note notes now oh okay once open operations ops per plus present product prof project question
regards reminder right sales security since someone sorry steps still subject summary support sure
team thank thanks today tomorrow topic until update well yeah yes yesterday both either every new
old congrats congratulations wow yay goodbye neither
"""
_VERBS = """
add ask call check contact email find fix get give invite let loop meet met open ping read saw see
send sent spoke tell told try use welcome wrote
"""
_VAGUE = "new old same whole full latest main shared other usual right last"

_KNOWN_ACRONYMS = frozenset(_ACRONYMS.split())
_KNOWN_VERBS = frozenset(_VERBS.split())
_KNOWN_WORDS = terms.STOP_WORDS | set(_ORDINARY.split())
_VAGUE_WORDS = frozenset(_VAGUE.split())
_KNOWN_NAMES = {"black friday", "new york", *_FAMOUS.lower().split()}
_KNOWN_NAMES |= {name.lower() for name in MONTHS + WEEKDAYS}
_KNOWN_NAMES |= {name[:3].lower() for name in MONTHS + WEEKDAYS}

_VERB_OR_ADVERB_ENDING = re.compile(r"\w{3,}(?:ed|ing|ally)")
# For example: "Q3", "FY25" or "AAA".
_NO_ACRONYM = re.compile(r"[A-Z]\d+|FY\d+|(.)\1+")


def is_famous(name: str) -> bool:
    """Say whether this is a widely known product or place, a month or a weekday."""
    name = name.lower()
    return name in _KNOWN_NAMES or name.removesuffix("s") in _KNOWN_NAMES


def is_ordinary(word: str) -> bool:
    """Say whether a capitalised word is no part of a name. An acronym is none: see `is_jargon`."""
    is_an_acronym = word.removesuffix("s").isupper()
    return is_an_acronym or word.lower() in _KNOWN_WORDS or is_famous(word)


def is_vague(word: str) -> bool:
    """Say whether the word names no particular document, as in "the latest deck"."""
    return word.lower() in _VAGUE_WORDS


def is_a_verb(word: str) -> bool:
    """Say whether a sentence's first word is a verb. Its capital letter tells nothing there."""
    return word.lower() in _KNOWN_VERBS or bool(_VERB_OR_ADVERB_ENDING.fullmatch(word))


def is_jargon(acronym: str, lower_case_words: set[str]) -> bool:
    """Say whether a word in capitals needs explaining.

    If the source also has it in lower case, it is an ordinary word that is only shouted.
    """
    word = acronym.removesuffix("s")
    is_shouted = word.lower() in lower_case_words or word.lower() in _KNOWN_WORDS
    if is_shouted or word in _KNOWN_ACRONYMS:
        return False
    return not _NO_ACRONYM.fullmatch(word)
