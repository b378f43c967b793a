import pytest

from teamlore.model import secrets


@pytest.mark.parametrize(
    "text",
    [
        "Restart postgresql@16-main.service and backup@daily.timer.",
        "Export logo@3x.webp, and pin parser@1.2.x or lexer@2.0.0-rc.next.",
        "Sign in as example@gmail.com, your.name@acme.io, test+1@acme.io or ana@example.com.",
        "ssh ana@build.acme.io, or ssh -A -i ~/.ssh/key -p 2222 ana@build.acme.io",
        "scp dump.sql ana@db.acme.io:/tmp, and clone forge@code.acme.io:shop/api.git",
        "ssh://ana@code.acme.io/shop",
        "Mail comes from no-reply@acme.io, do_not_reply@acme.io and 7+bo@users.noreply.github.com.",
        "Tell security@acme.io or Support@acme.io.",
        "It runs as uploader@shop.iam.gserviceaccount.com.",
        "See pages/home/Banner.tsx and GET /api/Users/42.",
        r"It is in /home/ubuntu/app, /Users/yourname/code, /home/me or C:\Users\Public.",
    ],
)
def test_what_is_about_nobody(text):
    assert secrets.personal_data(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "Ask ana.ruiz@gmail.com.",
        "For ssh access, ask ana@acme.io",
        "ssh-keygen -C ana@acme.io",
        "ana@acme.io: owner",
        "[Ana](mailto:ana@acme.io)",
        "Ana <ana@163.com>",
        "Tell support@acme.io, and then testa@acme.io.",
        "me@anaruiz.dev",
    ],
)
def test_the_address_of_a_person(text):
    assert secrets.personal_data(text) == ["an e-mail address"]


@pytest.mark.parametrize(
    "text",
    ["/home/ana/x", "`/Users/ana`", r"C:\Users\Ana", "/mnt/c/Users/ana", "file:///home/ana"],
)
def test_the_home_of_a_person(text):
    assert secrets.personal_data(text) == ["a home folder"]
