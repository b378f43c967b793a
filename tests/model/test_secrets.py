import pytest

from teamlore.model import secrets
from teamlore.model.errors import TeamloreError

# Invented values, kept apart from their prefixes so that no scanner takes this file for a leak.
NOISE = "q7Lm2Zr9Tb4Wc8Yd1Hf6Jg3Kn5Pv0Sx7Ae2Bu9Ci4Do8Ek1Fl6Gm3"
SECRETS = [
    ("ghp_{}", NOISE[:36]),
    ("github_pat_{}", NOISE[:22] + "_" + NOISE),
    ("id AKIA{} here", NOISE[:16].upper()),
    ("aws_secret_access_key = {}", NOISE[:20] + "/" + NOISE[20:39]),
    ("sk-ant-api03-{}", NOISE),
    ("sk-proj-{}", NOISE),
    ("OPENAI=sk-{}", NOISE[:48]),
    ("sk_live_{}", NOISE[:24]),
    ("xoxb-{}", "1234567890-1234567890-" + NOISE[:24]),
    ("https://hooks.slack.com/services/T0AAAAAAA/B0BBBBBBB/{}", NOISE[:24]),
    ("-----BEGIN OPENSSH PRIVATE" + " KEY-----\n{}\n", NOISE),
    ('"-----BEGIN PRIVATE' + ' KEY-----\\n{}"', NOISE),
    ("-----BEGIN RSA PRIVATE" + " KEY-----\nProc-Type: 4,ENCRYPTED\n\n{}", NOISE),
    ("eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{}", NOISE[:43]),
    ("Authorization: Bearer {}", NOISE[:30]),
    ("postgres://u:{}@db.invalid/x", "FAKEPASS"),
    ("redis://:{}@cache.invalid", "hunter2"),
    ('password = "{}"', "hunter2x"),
    ("password: {}", "Tr0ub4dor&3"),
    ("DB_PASSWORD={}", "swordfish"),
    ("'password': '{}'", "correcthorse"),
    ("**Password:** {}", "s3cr3t!pw"),
    ("Server=db;Pwd={};", "Zk3!mq9x"),
    ('"api_key": "{}"', NOISE[:20]),
    ('DB_PASSWORD          = "{}"', "S3cr3tPw99"),
    ('os.environ["DB_PASSWORD"] = "{}"', "S3cr3tPw99"),
    ("aws_secret_access_key = {}", "/" + NOISE[:39]),
    ("VAULT_TOKEN={}", "hvs." + NOISE[:30]),
    ("DB_PASSWORD={}", "Summer.Rain2024"),
    ('password = "{}"', "Xk9(mP2vL8qz"),
    ('password="{}"', "$uperS3cret99"),
    ("PASSWORD={}", "my-Sup3r-S3cret!"),
    ("POSTGRES_PASSWORD: {}", "supersecret"),
    ("postgres://u:{}@db.invalid/x", "ab/Cd3fGh9"),
    ("CREATE USER app WITH PASSWORD '{}';", "S3cr3tPw99"),
    ("curl -u admin:{} https://db.invalid", "S3cr3tPw99"),
    ("пароль: {}", "S3cr3tPw99"),
    ("密码：{}", "S3cr3tPw99"),
    ("client_secret: {}", NOISE[:24]),
]


@pytest.mark.parametrize(("template", "value"), SECRETS, ids=[template for template, _ in SECRETS])
def test_refused_without_the_value(template, value):
    text = f"First line.\n{template.format(value)}"
    with pytest.raises(TeamloreError, match=r"Line [235] of the body") as caught:
        secrets.refuse(text, "the body")
    assert caught.value.code == "secret"
    assert value not in str(caught.value) + secrets.redacted(text)


def test_invisible_characters_do_not_hide_one():
    with pytest.raises(TeamloreError):
        secrets.refuse(f"ghp_{NOISE[:10]}\u200b{NOISE[10:36]}", "the title")


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8, see commit: 9fceb02d0ae5",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "ghp_" + "x" * 36,
        "AKIA" + "IOSFODNN7EXAMPLE",
        "sk-ant-... or sk-ant-api03-your-key-goes-right-here",
        "postgres://user:password@host/db postgres://u:${PASS}@h"
        " postgres://u:<pw>@h postgres://u:****@h",
        "ssh://git@host.invalid:22/x https://host.invalid:8080/a@b",
        'password = os.environ["DB_PASSWORD"]',
        "password=$DB_PASSWORD PASSWORD=changeme password: <your password>"
        " token: ${{ secrets.TOKEN }}",
        'password = "your-password-here"; api_key = "YOUR_API_KEY"',
        "The password: required on first login. Secret: rotated monthly.",
        "connect(password=password, token=settings.token), password: str, password = db_password",
        "max_token = 100000, secret: arn:aws:secretsmanager:eu-west-1:1:x,"
        " private_key: ~/.ssh/id_ed25519",
        "The file starts with -----BEGIN PRIVATE" + " KEY----- and is kept in the vault.",
        "https://x-access-token:GITHUB_TOKEN@host.invalid/a/b docker://node:20@sha256:abcd",
        "token: 4309696a353748f0a1b2c3d4e5f60718293a4b5c",
        "token: Promise<string>, password: Option<String>,"
        " password = req.body?.password, token = access_token_v2",
        "password: !secret db_pw, private_key: certs/server2.pem, secret: prod-db-credentials-v2",
        "tests_pass: 120/120, password: argon2id,"
        " Password: 12-character minimum, token: --color-primary-500",
        "密码 password: 必须至少八个字符。",
        "risk-assessment-of-the-quarterly-roadmap-and-its-dependencies",
    ],
)
def test_hashes_and_placeholders_pass(text):
    assert secrets.redacted(text) == text


def test_personal_data():
    assert secrets.personal_data("Ask a.b@corp.example, +1 555 010 0199") == [
        "an e-mail address",
        "a phone number",
    ]
    assert secrets.personal_data("git@host.example:x.git, pkg@1.2.3, 2026-01-01T10:00+02:00") == []
