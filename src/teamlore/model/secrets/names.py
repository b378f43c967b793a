"""What the name of a setting says about its value."""

import enum
import functools
import re

from teamlore.model.secrets import values


class Holds(enum.Enum):
    """What a name may hold, which decides how much its value must look like a secret."""

    NOTHING = enum.auto()
    PASSWORD = enum.auto()  # DB_PASSWORD: any literal
    MAYBE_PASSWORD = enum.auto()  # PASSWORD_BILLING: a value that looks like a password
    KEY = enum.auto()  # api_key, client_secret: any value that is not a name
    TOKEN = enum.auto()  # token, secret: the same, but for ids
    MAYBE_KEY = enum.auto()  # MAPS_KEY: a long generated value
    ANY_KEY = enum.auto()  # key: the same, but for hashes and ids


# A name that holds any secret has one of these in it, in lower case.
_ENGLISH_STEMS = "pass|pw|psk|secret|token|key|cred|cookie|auth|licen|salt|_pat|_login"
STEMS = f"{_ENGLISH_STEMS}|пароль|密码|密钥|비밀번호|contraseña"

_PASSWORD = re.compile(
    r".*(?:passwords?|passwd|passphrase|passcode|passwort|пароль|密码|비밀번호)"
    r"|(?:db|pg|ssh|root|bind|store|key|require|admin|smtp|user|mysql|redis)(?:pass|pwd?)"
    r"|masterauth|psk"
)
_SHORT_PASSWORD = re.compile(r"pass|pwd?")
# An Erlang node lets in whoever knows its cookie.
_PASSWORD_PAIRS = (("redis", "auth"), ("erlang", "cookie"), ("release", "cookie"))
_WIRELESS_MODE = re.compile(r"[A-Z\d-]+-PSK")
_KEY = re.compile(r".*(?:api|access|secret|private|auth|app|license|master)keys?|pat|.*密钥")
_TOKEN = re.compile(r".*(?:secret|token)s?|credentials?|creds")


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Before `key`, `token` or `secret`, these say that it opens something.
_GRANTING = _set(
    """
    api access secret private auth app application client account signing encryption master admin
    license licence subscription service shared session refresh bearer bot deploy personal oauth
    jwt hmac webhook consumer write server unseal recovery preshared
    vault heroku snyk hubspot postmark datadog algolia mailgun stripe openai azure cloudflare
    """
)
# Before `key` or `token`, these say that it only identifies something.
_IDENTIFYING = _set(
    """
    idempotency idempotence idempotent dedup dedupe deduplication correlation request trace tracing
    page paging pagination next continuation cursor resume sync change cancel cancellation lock
    lease fencing concurrency version etag design color colour theme cache partition sort shard row
    range primary foreign unique composite surrogate natural lookup object blob file message record
    item entity issue project public pub publishable site host gpg pgp fingerprint hash commit
    """
)
# Before `pass`, these say that it is the verb, or a pass over something.
_PASSING = _set(
    """
    test tests check checks all must should first second third last one two single multi per next
    final render compiler review lint build ci gate gates proxy fastcgi uwsgi grpc low high
    """
)
# Before `secret`, these say that the value names a Kubernetes Secret.
_REFERRING = _set(
    """
    existing pull tls external sealed
    """
)
# After the secret's word, these leave its meaning as it is.
_VARIANTS = _set(
    """
    prod production prd live stage staging stg dev development test testing qa uat sandbox local ci
    old new current previous backup primary secondary replica admin root eu us uk ro rw readonly
    value plain plaintext raw b base data hex string str v confirmation
    """
)
# After the secret's word, these say that the value is about the secret, and is not the secret.
_ABOUT = _set(
    """
    id ids name names ref refs reference file files path dir folder url uri endpoint arn env var
    variable field column header prefix suffix type kind format length len size count limit min max
    policy pattern regex hash hashed hasher digest sha checksum fingerprint thumbprint algorithm alg
    method version ttl expiry expires expiration timeout at date label hint prompt message error
    command cmd source store provider manager address contract mint alias user username stdin
    """
)


@functools.lru_cache(maxsize=1024)
def holds(name: str, word_before: str = "") -> Holds:
    """Return what a setting may hold. In prose, the word before its name counts as part of it."""
    words = values.words(name.replace("contraseña", "password").replace("Contraseña", "Password"))
    if "public" in words and words[-1] == "key":
        return Holds.NOTHING
    if _WIRELESS_MODE.fullmatch(name):
        return Holds.NOTHING
    if _is_vault_secret_id(name, words):
        return Holds.KEY
    for index in reversed(range(len(words))):
        qualifier = [word_before.lower(), *words][index]
        held = _by_word(words[index], qualifier, is_alone=index == 0)
        if held is not None:
            return _with_ending(held, words[index + 1 :])
    return Holds.NOTHING


def _is_vault_secret_id(name: str, words: list[str]) -> bool:
    """Return whether this is a Vault role's password. Elsewhere a secret's id only names it."""
    meaning = [word for word in words if word not in _VARIANTS]
    if meaning[-2:] != ["secret", "id"] or "key" in words:
        return False
    return name == "secret_id" or not {"vault", "approle", "role"}.isdisjoint(words)


def _by_word(word: str, qualifier: str, is_alone: bool) -> Holds | None:
    """Return what one word of a name says, or None if it is not a word for a secret."""
    if _PASSWORD.fullmatch(word):
        return Holds.PASSWORD
    if _SHORT_PASSWORD.fullmatch(word):
        if qualifier in _PASSING:
            return Holds.NOTHING
        if is_alone:
            return Holds.MAYBE_PASSWORD
        return Holds.PASSWORD
    if _KEY.fullmatch(word):
        return Holds.KEY
    if _TOKEN.fullmatch(word):
        return _token(word, qualifier)
    if word in ("key", "keys"):
        return _key(qualifier, is_alone)
    if (qualifier, word) in _PASSWORD_PAIRS:
        return Holds.PASSWORD
    if word in ("auth", "license", "salt") or (qualifier, word) == ("sonar", "login"):
        return Holds.MAYBE_KEY
    return None


def _token(word: str, qualifier: str) -> Holds:
    if word.startswith("token") and qualifier in _IDENTIFYING:
        return Holds.NOTHING
    # AWS calls its idempotency token `ClientToken`.
    if qualifier in _GRANTING and (qualifier, word) != ("client", "token"):
        return Holds.KEY
    if qualifier in _REFERRING:
        return Holds.MAYBE_KEY
    return Holds.TOKEN


def _key(qualifier: str, is_alone: bool) -> Holds:
    if qualifier in _GRANTING:
        return Holds.KEY
    # Azure calls its two access keys primary and secondary.
    if qualifier == "primary":
        return Holds.ANY_KEY
    if qualifier in _IDENTIFYING:
        return Holds.NOTHING
    if is_alone:
        return Holds.ANY_KEY
    return Holds.MAYBE_KEY


def _with_ending(held: Holds, ending: list[str]) -> Holds:
    unknown = [word for word in ending if word not in _VARIANTS and not word.isdigit()]
    if not unknown:
        return held
    if held is Holds.NOTHING or _ABOUT.intersection(unknown):
        return Holds.NOTHING
    if held is Holds.PASSWORD:
        return Holds.MAYBE_PASSWORD
    if held in (Holds.KEY, Holds.TOKEN):
        return Holds.MAYBE_KEY
    return Holds.ANY_KEY
