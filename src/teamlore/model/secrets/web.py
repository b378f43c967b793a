"""Credentials in a URL, and in the headers of a request."""

import binascii
import re
from collections.abc import Iterator

from teamlore.model.messages import Message
from teamlore.model.secrets import kinds, values
from teamlore.model.secrets.secret import Secret

_KEY_IN_A_URL = Message("a key in a URL")
_BEARER_TOKEN = Message("a bearer token")
# Where a login stands, a shorter generated value may be the name of an account.
_SHORTEST_LOGIN_KEY = 16

_USER_AND_PASSWORD = re.compile(
    r"""(?x)
    :// (?P<user> [^\s/:@"'`]{0,200}+ (?:@[\w.-]{1,80}+)? )
    : (?P<password> (?!\d+[/?\#@,]) (?:[^\s@"`:]++|:(?!//))*+ (?:@[^\s@/"'`,]{1,80}+(?=@))? )
    @ [\w\[$<{]
    """
)
_USER = re.compile(r"://(?P<user>[\w.%+=~-]{16,2000}+)(?=:[^\s@/]{0,200}+@|@)")
_PARAMETER = re.compile(
    r"""(?x)
    [?&;] (?i: (?P<name> (?:x-amz-|x-goog-|oauth_)?signature | sig | hmac | key | code | auth ) )
    = (?P<value> [\w%+/=.~-]{12,} )
    """
)
_WEBHOOKS = {
    "a Slack webhook": r"hooks\.slack\.com/(?:services|workflows|triggers)/\w+/\w+/",
    "a Discord webhook": r"discord(?:app)?\.com/api/(?:v\d+/)?webhooks/\d+/",
    "a Teams webhook": r"office\.com/webhook(?:b2)?/[\w@-]+/IncomingWebhook/",
    "a Zapier webhook": r"hooks\.zapier\.com/hooks/catch/",
}
# These services take a key as the next part of the path.
_KEYED_PATHS = (
    r"\.infura\.io/(?:ws/)?v3/",
    r"\.alchemy(?:api)?\.(?:com|io)/(?:nft/)?v\d/",
    r"\.quiknode\.pro/",
    r"\.chainstack\.com/",
    r"\.getblock\.io/",
    r"\.ankr\.com/\w{1,40}/",
    r"\.exchangerate-api\.com/v\d/",
    r"\.(?:darksky|pirateweather)\.net/forecast/",
    r"\.ifttt\.com/(?:use|trigger/[\w-]{1,80}(?:/json)?/with/key)/",
    r"\.pagerduty\.com/integration/",
    r"\.datadoghq\.(?:com|eu)/v1/input/",
    r"\.loggly\.com/(?:inputs|bulk)/",
    r"\.sumologic\.com/receiver/v1/\w{1,10}/",
    r"\.netlify\.com/build_hooks/",
    r"\.vercel\.com/v1/integrations/deploy/\w{1,80}/",
)
_KEY_IN_PATH = re.compile(rf"(?:{'|'.join(_KEYED_PATHS)})(?P<value>[\w=-]{{10,}})")
# A setting such as OpenTelemetry's, which lists headers as `name=value,name=value`.
_HEADER_LIST = re.compile(
    r"""(?x)
    (?: _HEADERS | \.headers ) ["']? (?: [ ]?[=:][ ]? | [ ] | \s{1,80}+value:[ ] ) ["']?
    (?P<headers> [\w-]{1,80}+ = (?:[^\s"'`]|(?<=,)[ ])++ )
    """
)
_LISTED_HEADER = re.compile(r"(?<![\w-])(?P<name>[\w-]++)=(?:[A-Za-z]++%20)?(?P<value>[^,]++)")
_IDENTIFYING_HEADER = re.compile(r"(?i)(?:id|tenant|dataset|project|version|name|traceparent)$")
_SCHEME = re.compile(
    r"(?P<scheme>Bearer|bearer|BEARER|Basic|basic|SSWS|Bot|OAuth|Splunk|ApiKey)"
    r" +(?P<value>[\w+/=.~:|%-]{8,})"
)
_AUTHORIZATION = re.compile(
    r"""(?x)
    (?:uthorization|UTHORIZATION) \W{1,6} (?:[A-Za-z-]{3,20}[ ])?  # with any scheme, or none
    (?P<value> [\w+/=.~:|%-]{16,} )
    """
)
_COOKIES = re.compile(r"(?:ookie[\"']?:|--cookie) [^\n]+")
_SESSION_COOKIE = re.compile(r"(?i)(?:sess(?:ion)?(?:_?id)?|sid|auth|jwt)=(?P<value>[\w%+/=.:-]+)")


def find(text: str) -> Iterator[Secret]:
    """Yield each credential in a URL or a header."""
    yield from _before_the_host(text)
    yield from _parameters(text)
    for found in _KEY_IN_PATH.finditer(text):
        if _is_key(found["value"], values.SHORTEST_PASSWORD):
            yield Secret(_KEY_IN_A_URL, *found.span("value"))
    # Looking for a word is far quicker than running a pattern, and most texts have none of these.
    if "hook" in text:
        yield from _webhooks(text)
    yield from _after_a_scheme(text)
    if "uthorization" in text or "UTHORIZATION" in text:
        yield from _authorizations(text)
    if "ookie" in text:
        yield from _cookies(text)
    if "_HEADERS" in text or ".headers" in text:
        yield from _listed_headers(text)


def _before_the_host(text: str) -> Iterator[Secret]:
    for found in _USER_AND_PASSWORD.finditer(text):
        # `ssh://git@host:owner/repository@v1` has the same marks in the same order.
        is_a_path = "@" in found["user"] and "/" in found["password"]
        if not is_a_path and _is_password(found["password"]):
            yield Secret(Message("a password in a URL"), *found.span("password"))
    for found in _USER.finditer(text):
        # A UUID with a password after it is an account's id.
        is_account = values.is_uuid(found["user"]) and not text.startswith(("@", ":@"), found.end())
        if _is_key(found["user"], _SHORTEST_LOGIN_KEY) and not is_account:
            yield Secret(_KEY_IN_A_URL, *found.span("user"))


def _is_password(value: str) -> bool:
    # GitHub takes this word as the password where the user is a token.
    if value in ("", "x", "x-oauth-basic"):
        return False
    is_port = re.match(r"(?:\d+|\$\w+|[A-Za-z_]*(?i:port))\W*/", value)
    return not is_port and not values.is_placeholder(value[: values.JUDGED_CHARACTERS])


def _parameters(text: str) -> Iterator[Secret]:
    for found in _PARAMETER.finditer(text):
        shortest = values.SHORTEST_UNNAMED_KEY
        if "sig" in found["name"].lower():
            shortest = values.SHORTEST_KEY
        value = found["value"]
        is_certain = _is_key(value, shortest) and not values.is_uuid(value)
        yield Secret(_KEY_IN_A_URL, *found.span("value"), is_certain)


def _webhooks(text: str) -> Iterator[Secret]:
    for kind, address in _WEBHOOKS.items():
        for found in re.finditer(address + r"(?P<value>[\w/-]{12,})", text):
            if not values.is_placeholder(found["value"][: values.JUDGED_CHARACTERS]):
                yield Secret(kinds.of_provider(kind), *found.span("value"))


def _after_a_scheme(text: str) -> Iterator[Secret]:
    for found in _SCHEME.finditer(text):
        if found["scheme"].lower() == "basic" and _is_encoded_login(found["value"]):
            yield Secret(Message("a password in a header"), *found.span("value"))
        elif _is_key(found["value"], values.SHORTEST_UNNAMED_KEY) and found["scheme"] != "Basic":
            yield Secret(_BEARER_TOKEN, *found.span("value"))


def _authorizations(text: str) -> Iterator[Secret]:
    for found in _AUTHORIZATION.finditer(text):
        if _is_key(found["value"], _SHORTEST_LOGIN_KEY):
            yield Secret(_BEARER_TOKEN, *found.span("value"))


def _cookies(text: str) -> Iterator[Secret]:
    for header in _COOKIES.finditer(text):
        for found in _SESSION_COOKIE.finditer(text, *header.span()):
            if _is_key(found["value"], values.SHORTEST_UNNAMED_KEY):
                yield Secret(Message("a session cookie"), *found.span("value"))


def _listed_headers(text: str) -> Iterator[Secret]:
    for setting in _HEADER_LIST.finditer(text):
        for found in _LISTED_HEADER.finditer(text, *setting.span("headers")):
            if _IDENTIFYING_HEADER.search(found["name"]):
                continue
            if _is_key(found["value"], values.SHORTEST_KEY):
                yield Secret(Message("a key in a header"), *found.span("value"))


def _is_encoded_login(value: str) -> bool:
    """Return whether the value is `user:password` in base 64."""
    try:
        login = binascii.a2b_base64(value[: values.JUDGED_CHARACTERS] + "==").decode()
    except ValueError:
        return False
    user, colon, password = login.partition(":")
    if not colon or not login.isprintable():
        return False
    return _is_password(password) or values.is_random(user)


def _is_key(value: str, shortest: int) -> bool:
    value = value[: values.JUDGED_CHARACTERS]
    if values.is_placeholder(value) or values.is_location(value):
        return False
    return values.is_random(value, shortest)
