"""Tells a secret's value from what stands in for one: a placeholder, a path, code or a name."""

import functools
import itertools
import re

# This much of a value decides what it is, which bounds the work at one place.
JUDGED_CHARACTERS = 200
# Shorter than this, a generated key cannot be told from an abbreviation.
SHORTEST_KEY = 12
# Where only its look says that a value is a key, it must be as long as most keys are.
SHORTEST_UNNAMED_KEY = 20
# Shorter than this, a value is more often a number or a word than a password.
SHORTEST_PASSWORD = 6

# The random part of a temporary file's name is shorter than this.
_SHORTEST_NOISE = 16

# In generated text half or more of the neighbouring characters are odd, in names about a tenth.
_ODD_SHARE = 0.36
# The longer a name is, the less its share strays.
_ODD_SHARE_OF_A_LONG_RUN = 0.27
# An abbreviation such as `k8s` has up to this many odd neighbours by itself.
_FEW_ODD_PAIRS = 4
# This many characters are enough to tell, and counting is the slowest part of a scan.
_SAMPLE_CHARACTERS = 80
_CONSONANTS = re.compile(r"(?=([b-df-hj-np-tv-xz]{2}))")
_USUAL_CONSONANTS = frozenset(
    re.findall(
        r"\w\w",
        """
        bl br bs ch ck cl cr ct db dd dl dm dr ds ff fl fr ft gg gh gl gn gr gs ht ks lb ld lf ll
        ls lt mb mm mp ms nc nd nf ng nk nn ns nt nv ph pl pp pr ps pt rc rd rg rk rl rm rn rr rs
        rt rv sc sh sk sl sm sp ss st sw tc th tl tp tr ts tt tw wh wn ws xp xt
        """,
    )
)

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_A-Za-z]+")
_RUN = re.compile(r"[A-Za-z0-9]+")
_HEX = re.compile(r"(?=.*\d)(?:(?=.*[a-f])[0-9a-f]{16,}|(?=.*[A-F])[0-9A-F]{16,})")
_UUID = re.compile(r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")

_MADE_UP = re.compile(
    r"""(?x)
      (?i: example | placeholder | redacted | change[-_ ]?(?:me|it|this) | replace[-_]?me )
    | (?i: (?<![a-z0-9]) (?:your|dummy) [-_] | [-_ ]here$ )
    | x{6} | X{6} | ^[-_.0xX]+$
    """
)
_ELIDED = re.compile(r"\.\.\.|…|\*\*\*|••|(?<![A-Za-z])(?:xxx+|XXX+)(?![A-Za-z])|^(.)\1+$")
_VARIABLE = re.compile(
    r"""(?x)
      ^[<{\[(] | [$#]\{ | \{\{ | \$\( | <(?!br)[A-Za-z][\w -]*> # <token>, ${X}, {{ x }}, $(X)
    | ^%(?: %?[A-Za-z_.]{3,}\d?% | [sdvq]$ | (?:env)?[({] )      # %X%, %s, %(x)s
    | ^\\?\$ (?: [A-Z_][A-Z0-9_]* | [A-Za-z_]+\d? | \d ) (?: $ | [:.(\[/ -] )
    | ^__\w+__$ | ^@[\w.]+(?:@$|\() | ^[:*&@!][A-Za-z_.-]+$      # __X__, @x@, :x, *x, !Ref
    | ^[A-Z][A-Z0-9]* (?:_[A-Z0-9]{1,15})+ (?<!_\d{4}) $        # THE_NAME_OF_A_VARIABLE
    | ^[A-Z]* (?:TOKEN|PASSWORD|SECRET|KEY) $
    | ^ENC[\[(]                                                 # already encrypted
    """
)
_STAND_IN = re.compile(
    r"""(?ix)
      (?: my | your | some | the | our | dummy | fake | sample | test | insert | replace )
      (?: [-_ ] [a-z]+ )+
    | (?: my | your | some | the | db | new | old | user | test )? [-_]? (?:secret)?
      (?: pass(?:w(?:or)?d|phrase)? | pwd? | secret | token | key )
    | (?: my | your | the ) [a-z]+ password
    | string | value | none | null | nil | true | false | undefined | empty | blank | unset
    | required | optional | hidden | masked | omitted | removed | missing | unknown | unchanged
    | enabled | disabled | rotated | expired | invalid | incorrect | encrypted | hashed | pending
    | injected | generated | provided | inherited | include | prompt | boolean | varchar
    """
)
_LOCATION = re.compile(
    r"""(?x)
      [a-z][\w+]{1,20}:// | arn: | [A-Za-z]:[\\/] | \.{1,2}[\\/] | ~/
    | (?: vault | env | file | ref | ssm | secrets? | keyring | keychain | os\.environ ) [:/]
    | /(?: [a-z_.-]{2,}\d* | Users | Volumes | Library ) (?:/|$)
    | [\w-]* (?: [a-z_.-]{3,}\d?/ ){2}
    | [\w./-]+ \. (?: pem | key | p8 | p12 | pfx | jks | crt | json | ya?ml | txt | env | md ) $
    """
)
_CODE = re.compile(
    r"""(?x)
      [&*!@]? [A-Za-z_] [\w.:?>-]*                                # a call, an index or a type
      (?: !?[(\[{] | !?\(.*\)\S* | \[.*\]\S* | \{\} | <.*>? | \([A-Za-z_.$]+ )
    | [&*]? [A-Za-z_]+\d? (?: (?:\??\.|::|->) [A-Za-z_]+\d? )+ !?
    | [A-Za-z]+ (?: [?!] | (?:\\?\|[A-Za-z]+)+ ) | --[\w-]+
    """
)
_TECHNICAL_TERM = re.compile(
    r"""(?ix)
      (?:[a-z]+[-_])* (?: argon2 | pbkdf2 | sha-?\d | md5 | aes-?\d | base64 | oauth2 ) [\w()-]*
    | utf-?8(?:mb4)? | (?-i: [A-Z]{2,8}-\d{1,5}(?<!20\d\d) )         # an issue
    | [\d.,%]+ / [\d.]+ | v?\d+ (?:\.\d+)+ | \d{4}-\d\d-\d\d (?:T[\d:.]+Z?)?
    | [<>=]* \d+ (?:[-–]\d+)? (?: \+ | \+?-[a-z-]+ | ms | s | min | chars | days )?(?<!\d{6})
    | [^@\s]+ @ [\w-]+ (?:\.[a-z-]+)+ (?:/\S*)?
    """
)
_PUBLIC = re.compile(r"(?i:sha\d+|md5)[:-]|AAAA[BCE]\w{5}|0x[0-9a-fA-F]{40}$")
_SECRET_WORD = re.compile(r"pass(?:w(?:or)?d)?|pwd?|secrets?|credentials|creds")
_JOINED_WORDS = re.compile(r"[/_.-]{0,2}[^\W_]+(?:[-_./:#@ ]{1,2}[^\W_]+)*/?")
_DIGIT_AS_LETTER = re.compile(r"(?<=[A-Za-z])\d+(?=[a-z])")
_ABBREVIATION = re.compile(r"(?i)k[38]s|e2e|i18n|l10n|a11y|b2[bc]|m2m|oauth2|ec2|\bs3")
# Kubernetes and Kustomize end a name with a short hash.
_HASHED_NAME = re.compile(r"(?:[a-z]{2,}\d?-){2,}[a-z0-9]{5,10}")
# The numbers in a type's name are those of a standard, a size or a version.
_TYPE_NAME = re.compile(
    r"""(?x)
    [&*]? (?: [a-z][a-z\d_]*+ (?:\.|::) )*+ (?=[A-Z])
    (?: [A-Z][a-z]*+
        (?: 25519 | 256[kr]1 | 1305 | 2048 | 3072 | 4096 | 128 | 256 | 384 | 448 | 509 | 512 | 521
          | 11 | 12 | 16 | 20 | 32 | 64 | 8s | \d )?
    ){1,12}?
    (?: Key | Token | Secret | Credential | Cert | Certificate | Pair | Keypair | Spec | Signer
      | Provider | Source | Store | Config | Parameters | Info | Response | String | Array | Bytes
      | Bearer | Client | Type )
    s? (?:V?\d)? [?!]?
    """
)


def lowered(text: str) -> str:
    """Return the text in lower case, with every character at the offset that it had."""
    # This is the only letter whose lower case is longer.
    return text.replace("İ", "I").lower()


def words(name: str) -> list[str]:
    """Split a name in any casing convention into its words, in lower case."""
    return [word.lower() for word in _WORD.findall(name)]


def is_made_up(value: str) -> bool:
    """Return whether a value in a real key's form says that it is only an example."""
    return bool(_MADE_UP.search(value))


def is_placeholder(value: str) -> bool:
    """Return whether the value is a variable, or a blank for the reader to fill in."""
    if _STAND_IN.fullmatch(value) or is_made_up(value):
        return True
    return bool(_VARIABLE.search(value) or _ELIDED.search(value))


def is_location(value: str) -> bool:
    """Return whether the value is a path or an address, such as the place of a secret."""
    return bool(_LOCATION.match(value))


def is_code(value: str) -> bool:
    """Return whether an unquoted value is a call, an attribute or a type."""
    if not _CODE.fullmatch(value):
        return False
    head = re.split(r"[(\[<{]", value)[0]
    return value.endswith("()") or not is_random(head, SHORTEST_PASSWORD)


def is_technical_term(value: str) -> bool:
    """Return whether the value is an algorithm, a measure, a version, a date or an account."""
    return bool(_TECHNICAL_TERM.fullmatch(value)) and not is_random(value, SHORTEST_UNNAMED_KEY)


def is_public(value: str) -> bool:
    """Return whether a generated value is a digest, an SSH public key or a wallet's address."""
    return bool(_PUBLIC.match(value))


def is_type_name(value: str) -> bool:
    """Return whether the value is a type such as `Ed25519PrivateKey`, odd digits and all."""
    return bool(_TYPE_NAME.fullmatch(value))


def is_about_a_secret(value: str) -> bool:
    """Return whether a word is a placeholder, or says where a secret is or what it is like."""
    if is_placeholder(value) or is_location(value) or is_public(value):
        return True
    is_foreign_prose = not value.isascii() and not re.search(r"[A-Za-z]\d", value)
    return is_foreign_prose or is_code(value) or is_technical_term(value) or names_a_secret(value)


def is_composite(value: str) -> bool:
    """Return whether the value is a name with a hash or an id in it, as a cache's key often is."""
    return bool(re.search(r"[-_/@][0-9a-f]{8}|:", value))


def is_uuid(value: str) -> bool:
    return bool(_UUID.fullmatch(value))


def is_hexadecimal(value: str) -> bool:
    return bool(_HEX.fullmatch(value))


def is_random(value: str, shortest: int = SHORTEST_KEY) -> bool:
    """Return whether the value, or a long part of it, was generated rather than written."""
    value = value[:_SAMPLE_CHARACTERS]
    if len(value) < shortest or _HASHED_NAME.fullmatch(value):
        return False
    runs = _RUN.findall(value)
    if is_uuid(value[-36:]) or any(len(run) >= shortest and _is_random_run(run) for run in runs):
        return True
    if max(map(len, runs), default=0) < SHORTEST_KEY and any(map(_is_word, runs)):
        return False
    return _has_odd_pairs(runs, _ODD_SHARE)


def is_noise(word: str) -> bool:
    """Return whether a long part of the word is generated, in both cases and with digits."""
    for run in _RUN.findall(word[:JUDGED_CHARACTERS]):
        is_mixed = not (run.islower() or run.isupper() or run.isalpha() or run.isdigit())
        if is_mixed and len(run) >= _SHORTEST_NOISE and _has_odd_pairs([run], _ODD_SHARE):
            return True
    return False


def is_name(value: str) -> bool:
    """Return whether the value is words and numbers, as in `tls-cert-2026` or `WebhookSecret`."""
    if _HASHED_NAME.fullmatch(value):
        return True
    if not _JOINED_WORDS.fullmatch(value):
        return False
    value = _ABBREVIATION.sub("x", value)
    return len(_DIGIT_AS_LETTER.findall(value)) < 2 and not is_random(value, SHORTEST_PASSWORD)


def is_like_a_password(value: str) -> bool:
    """Return whether the value could hardly be anything else, as `hunter22` or `s3cr3t!pw`."""
    if len(value) < SHORTEST_PASSWORD or " " in value or not re.search(r"[A-Za-z]", value):
        return False
    if is_random(value, SHORTEST_PASSWORD):
        return True
    if not re.search(r"\d", value):
        return bool(re.search(r"[A-Za-z][!@#$%^&*]+[A-Za-z]", value)) and not value.islower()
    if is_name(value):
        return bool(re.fullmatch(r"[A-Za-z@]{4,}\d+[a-z]?|[A-Z][a-z][\w.@#-]*\d\d", value))
    return True


def names_a_secret(value: str) -> bool:
    """Return whether the value is a name such as `db-password` or `SmtpPassword`."""
    parts = words(value)
    if len(parts) < 2 or not any(map(_SECRET_WORD.fullmatch, parts)) or not is_name(value):
        return False
    is_dated = re.fullmatch(r"(?:[a-z]+[-/]){2,}20\d\d", value)
    return bool(is_dated) or not re.search(r"\d\d|[a-z]{3}\d$", value)


def _is_random_run(run: str) -> bool:
    share = _ODD_SHARE if len(run) < SHORTEST_UNNAMED_KEY else _ODD_SHARE_OF_A_LONG_RUN
    return is_hexadecimal(run) or _has_odd_pairs([run], share)


def _is_word(run: str) -> bool:
    return bool(re.fullmatch(r"[A-Z]?[a-z]{4,}", run)) and not _odd_pairs(run)


def _has_odd_pairs(runs: list[str], share: float) -> bool:
    odd = sum(map(_odd_pairs, runs))
    pairs = sum(len(run) - 1 for run in runs)
    return odd > _FEW_ODD_PAIRS and odd >= share * pairs


@functools.lru_cache(maxsize=1024)
def _odd_pairs(run: str) -> int:
    """Count the neighbouring characters that seldom follow each other in a name."""
    parts = _WORD.findall(run)
    odd = 0
    for part in parts:
        odd += sum(pair not in _USUAL_CONSONANTS for pair in _CONSONANTS.findall(part.lower()))
    for first, second in itertools.pairwise(parts):
        joins_words = (first + second).isalpha() and min(len(first), len(second)) > 2
        if not joins_words:
            odd += 1
    return odd
