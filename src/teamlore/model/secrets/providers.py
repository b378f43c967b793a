"""Keys and tokens that are known by their form alone, wherever they stand."""

import re
from collections.abc import Iterator

from teamlore.model.secrets import kinds, values
from teamlore.model.secrets.secret import Secret

_ALNUM = "[A-Za-z0-9]"
_UPPER = "[A-Z0-9]"
_HEX = "[0-9a-fA-F]"
_URLSAFE = "[A-Za-z0-9_=-]"
_DOTTED = "[A-Za-z0-9_=.-]"
_BASE64 = "[A-Za-z0-9+/=]"
_ANY64 = "[A-Za-z0-9+/=_-]"

# The kind, its prefixes, the alphabet of what follows, and the least length of that.
# A length is a little under the real one where a provider has changed it before.
_PREFIXED = (
    ("a 1Password token", "ops_eyJ", _ANY64, 60),
    ("an Adafruit key", "aio_", _ALNUM, 28),
    ("an Adobe secret", "p8e-", _URLSAFE, 32),
    ("an age key", "AGE-SECRET-KEY-1", _UPPER, 58),
    ("an Aiven password", "AVNS_", _URLSAFE, 16),
    ("an Alibaba Cloud key", "LTAI", _ALNUM, 16),
    ("an Anthropic key", "sk-ant-", _URLSAFE, 20),
    ("an Apify token", "apify_api_", _ALNUM, 30),
    ("an Artifactory token", "AKCp|cmVmd", _ALNUM, 59),
    ("an Atlassian token", "ATATT3|ATCTT3|ATBB|BBDC-", _ANY64, 28),
    ("an AWS access key", "ABSK|bedrock-api-key-", _BASE64, 28),
    ("a Brevo key", "xkeysib-|xsmtpsib-", _URLSAFE, 64),
    ("a Buildkite token", "bkua_|bkct_|bkaa_", _DOTTED, 40),
    ("a CircleCI token", "CCIPAT_|CCIPRJ_", _URLSAFE, 40),
    ("a Clojars token", "CLOJARS_", _ALNUM, 60),
    ("a Cloudflare key", "v1.0-", "[0-9a-f-]", 160),
    ("a Contentful token", "CFPAT-", _URLSAFE, 40),
    ("a Databricks token", "dapi|dose", _HEX, 32),
    ("a Defined Networking key", "dnkey-", _URLSAFE, 70),
    ("a DigitalOcean token", "dop_v1_|doo_v1_|dor_v1_|dos_v1_", _ALNUM, 40),
    ("a Docker token", "dckr_pat_|dckr_oat_|SWMTKN-1-", _URLSAFE, 24),
    ("a Doppler token", "dp.pt.|dp.st.|dp.ct.|dp.sa.|dp.scim.|dp.audit.", _DOTTED, 40),
    ("a Dropbox token", "sl.", _DOTTED, 130),
    ("a Duffel token", "duffel_live_|duffel_test_", _URLSAFE, 40),
    ("a Dynatrace token", "dt0c01.|dt0s01.|dt0s02.", _DOTTED, 70),
    ("an EasyPost key", "EZAK|EZTK", _ALNUM, 54),
    ("a Facebook token", "EAA", _ALNUM, 90),
    ("a Figma token", "figd_", _URLSAFE, 36),
    ("a Flutterwave key", "FLWSECK-|FLWSECK_TEST", _URLSAFE, 12),
    ("a Fly.io token", "fo1_|fm1a_|fm1r_|fm2_", _ANY64, 43),
    ("a Frame.io token", "fio-u-", _URLSAFE, 64),
    ("a GitHub token", "ghp_|gho_|ghu_|ghs_|ghr_", _ALNUM, 30),
    ("a GitHub token", "github_pat_", _URLSAFE, 40),
    ("a GitLab token", "glpat-|gldt-|glrt-|glcbt-|glptt-|glft-|glffct-|glimt-", _DOTTED, 20),
    ("a GitLab token", "glagent-|gloas-|glsoat-|GR1348941|_gitlab_session=", _URLSAFE, 20),
    ("a Google API key", "AIza", _URLSAFE, 35),
    ("a Google OAuth secret", "GOCSPX-|ya29.|1//0", _DOTTED, 28),
    ("a Grafana token", "glc_|glsa_|eyJrIjoi", _ANY64, 32),
    ("a Groq key", "gsk_", _ALNUM, 48),
    ("a Heroku key", "HRKU-", _URLSAFE, 36),
    ("a HubSpot token", "pat-na1-|pat-na2-|pat-eu1-", _URLSAFE, 36),
    ("a Hugging Face token", "hf_|api_org_", _ALNUM, 32),
    ("an Infracost key", "ico-", _ALNUM, 32),
    ("an Intra 42 secret", "s-s4t2ud-|s-s4t2af-", _HEX, 64),
    ("a LangSmith key", "lsv2_pt_|lsv2_sk_", _URLSAFE, 32),
    ("a Linear key", "lin_api_|lin_oauth_", _ALNUM, 40),
    ("a Mailgun key", "key-", _HEX, 32),
    ("a Mapbox token", "sk.eyJ", _DOTTED, 50),
    ("a Netlify token", "nfp_", _ALNUM, 36),
    ("a New Relic key", "NRAK-|NRAA-|NRII-|NRIQ-|NRRA-|NRJS-", _URLSAFE, 19),
    ("a Notion token", "ntn_|secret_", _ALNUM, 43),
    ("an npm or PyPI token", "npm_", _ALNUM, 36),
    ("an npm or PyPI token", "pypi-AgE", _URLSAFE, 50),
    ("an OpenAI key", "sk-proj-|sk-svcacct-|sk-admin-|sk-None-", _URLSAFE, 20),
    ("an OpenAI key", "sk-", _ALNUM, 32),
    ("an OpenRouter key", "sk-or-v1-", _ALNUM, 48),
    ("an OpenShift token", "sha256~", _URLSAFE, 43),
    ("a Perplexity key", "pplx-", _ALNUM, 40),
    ("a Pinecone key", "pcsk_", _URLSAFE, 50),
    ("a Plaid token", "access-production-|access-development-|access-sandbox-", _URLSAFE, 36),
    ("a PlanetScale token", "pscale_tkn_|pscale_pw_|pscale_oauth_", _DOTTED, 32),
    ("a PostHog key", "phx_", _ALNUM, 40),
    ("a Postman key", "PMAK-|PMAT-", _URLSAFE, 26),
    ("a Prefect key", "pnu_|pnb_", _ALNUM, 36),
    ("a Pulumi token", "pul-", _HEX, 40),
    ("a ReadMe key", "rdme_", _ALNUM, 70),
    ("a Render key", "rnd_", _ALNUM, 28),
    ("a Replicate token", "r8_", _ALNUM, 37),
    ("a RubyGems key", "rubygems_", _HEX, 48),
    ("a Scalingo token", "tk-us-", _URLSAFE, 48),
    ("a SendGrid key", "SG.", _DOTTED, 50),
    ("a Sentry token", "sntrys_|sntryu_|sntrya_|sntryi_", _ANY64, 60),
    ("a SettleMint token", "sm_pat_|sm_aat_|sm_sat_", _ALNUM, 16),
    ("a Shippo token", "shippo_live_|shippo_test_", _HEX, 40),
    ("a Shopify token", "shpat_|shpca_|shppa_|shpss_|shptka_", _ALNUM, 32),
    ("a Slack token", "xoxa-|xoxb-|xoxc-|xoxe-|xoxo-|xoxp-|xoxr-|xoxs-|xapp-", _URLSAFE, 11),
    ("a SonarQube token", "squ_|sqp_|sqa_", _ALNUM, 40),
    ("a Sourcegraph token", "sgp_", _URLSAFE, 40),
    ("a Square token", "sq0atp-|sq0csp-", _URLSAFE, 22),
    ("a Stripe key", "sk_live_|sk_test_|sk_prod_|rk_live_|rk_test_|rk_prod_|whsec_", _ALNUM, 16),
    ("a Supabase key", "sbp_|sb_secret_", _URLSAFE, 30),
    ("a Tailscale key", "tskey-", _URLSAFE, 22),
    ("a Twitter token", "A" * 21, "[A-Za-z0-9%]", 80),
    ("a Typeform token", "tfp_", _DOTTED, 40),
    ("a Vault token", "hvs.|hvb.|hvr.", _URLSAFE, 24),
    ("a Vercel token", "vcp_|vck_|vercel_blob_rw_", _URLSAFE, 40),
    ("an xAI key", "xai-", _ALNUM, 60),
    ("a Yandex Cloud key", "AQVN", _URLSAFE, 35),
    ("a JWT", "ZXlK", _ANY64, 70),  # Once more in base 64.
)

# The kind, the texts of which such a key holds one, and the whole key's pattern.
_SHAPED = (
    ("a 1Password key", "A3-", rf"A3-{_UPPER}{{6}}(?:-{_UPPER}{{5,11}}){{4,5}}"),
    ("an Airtable token", "pat", rf"pat{_ALNUM}{{14}}\.{_HEX}{{64}}"),
    ("an Authress key", ".acc", r"\w{8,40}\.\w{4,6}\.acc[_-][\w-]{10,32}\.[\w+/=-]{30,120}"),
    ("an AWS access key", "AKIA|ASIA|ABIA|ACCA", rf"A(?:KIA|SIA|BIA|CCA){_UPPER}{{16}}"),
    ("an AWS access key", "A3T", rf"A3T{_UPPER}{{17}}"),
    ("an Azure secret", "Q~", r"[\w~.-]{3}\dQ~[\w~.-]{31,34}"),
    ("an Azure key", "JQQJ9", rf"{_ALNUM}{{52}}JQQJ9{_ALNUM}{{27}}"),
    ("an Azure key", "+ASt|+ABa|+AMC|ACDb|APIM", rf"{_BASE64}{{76}}[+A][A-Z]{_BASE64}{{8}}=="),
    ("an Azure key", "AzCa|+ASb|+AEh|+ARm|AIoT", rf"{_BASE64}{{33}}[+A][AIz]{_BASE64}{{8}}="),
    ("an Azure key", "+ACR", rf"{_BASE64}{{42}}\+ACR{_BASE64}{{6}}"),
    ("a ClickHouse key", "4b1d", rf"4b1d{_ALNUM}{{38}}"),
    ("a crates.io token", "cio", rf"cio{_ALNUM}{{32}}"),
    ("a Discord token", "MT|Mj|Mz|ND|NT|Nj|Nz|OD|OT", r"[MNO]\w{23,27}\.[\w-]{6}\.[\w-]{27,40}"),
    ("a Harness token", "at.", rf"[ps]at\.[\w-]{{22}}\.{_ALNUM}{{24}}\.{_ALNUM}{{20}}"),
    ("a JWT", "eyJ", r"(?<![_-])eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]{10,}"),
    ("a Mailchimp key", "-us", rf"{_HEX}{{32}}-us\d\d?"),
    ("a MaxMind key", "_mmk", rf"{_ALNUM}{{6}}_{_ALNUM}{{29}}_mmk"),
    ("a New Relic key", "NRAL", rf"{_ALNUM}{{36}}NRAL"),
    ("a NuGet key", "oy2", r"oy2[a-z0-9]{43}"),
    ("an Octopus Deploy key", "API-", rf"API-{_UPPER}{{26,32}}"),
    ("a Resend key", "re_", rf"re_{_ALNUM}{{8}}_{_ALNUM}{{24}}"),
    ("a Square token", "EAAA", r"EAAA[\w-]{60}"),
    ("a Telegram token", ":A", r"(?:bot)?\d{6,16}:A[\w-]{34}"),
    ("a Terraform token", ".atlasv1.", rf"{_ALNUM}{{14}}\.atlasv1\.{_URLSAFE}{{60,}}"),
    ("a Twilio key", "SK", rf"SK{_HEX}{{32}}"),
    ("a Vault token", "s.", rf"s\.{_ALNUM}{{24}}"),
)

# Every key is in such a word. They are a small part of any text, so the marks are sought there.
_LONG_WORD = re.compile(r"[\w.+/=~:%-]{16,}", re.ASCII)
# Most long words are paths in lower case, which hold no key.
_MIXED = re.compile(r"[A-Z0-9]|[a-z]{16}")
# An embedded image holds every short mark by chance. Its start is enough to tell what it is.
_BLOB = re.compile(rf"(?<!{_BASE64})(?P<start>{_BASE64}{{400}}){_BASE64}+")
# A key starts a word, or follows an escape in a URL. The middle of a block of base 64 is no start.
_START = r"(?:(?<![A-Za-z0-9+])|(?<=%[0-9A-F]{2})|(?<=[^A-Za-z0-9]\+)|(?<=^\+))"
_END = r"(?![A-Za-z0-9])"


def _rules() -> Iterator[tuple[str, str, str]]:
    for kind, prefixes, alphabet, shortest in _PREFIXED:
        for prefix in prefixes.split("|"):
            key = rf"{re.escape(prefix)}(?P<value>{alphabet}{{{shortest},}})"
            yield kind, prefix, key
    for kind, marks, pattern in _SHAPED:
        for mark in marks.split("|"):
            yield kind, mark, f"(?P<value>{pattern}){_END}"


_RULES = list(_rules())


def find(text: str) -> Iterator[Secret]:
    """Yield each key that has a known provider's form."""
    long_words = "\n".join(filter(_MIXED.search, _LONG_WORD.findall(text)))
    long_words = _BLOB.sub(r"\g<start>", long_words)
    for kind, mark, pattern in _RULES:
        if mark not in long_words:
            continue
        if not re.search(_START + pattern, long_words, re.ASCII):
            continue
        for found in re.finditer(_START + pattern, text, re.ASCII):
            value = found["value"].rstrip(".")
            if _is_real(value[: values.JUDGED_CHARACTERS]):
                start = found.start("value")
                yield Secret(kinds.of_provider(kind), start, start + len(value))


def _is_real(value: str) -> bool:
    """Return whether what follows a prefix is a key, rather than an example or a name."""
    if values.is_made_up(value):
        return False
    has_numbers = re.search(r"\d{9}|\d[A-Za-z_-]+\d", value)
    is_written = values.is_name(value) and len(values.words(value)) > 1
    return bool(has_numbers) or not is_written
