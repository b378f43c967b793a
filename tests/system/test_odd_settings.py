"""A settings file, in JSON or TOML, that would take a parser very long is refused."""

import pytest
from extremes import MANY, refusal

from teamlore.system import jsonc, quick_toml


def test_a_run_of_open_comments_in_json():
    assert refusal(jsonc.parse, "{" + "/* " * MANY).code == "bad-json"


def test_a_run_of_escapes_in_an_open_json_string():
    assert refusal(jsonc.parse, '{"' + '\\"' * MANY).code == "bad-json"


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("start_budget = 0x" + "f" * 5000, id="hexadecimal number"),
        pytest.param("language = " + "9" * 5000, id="decimal number"),
        pytest.param("a." * 30_000 + "a = 1", id="dotted key"),
    ],
)
def test_a_huge_number_or_key_in_the_settings(repo, text):
    repo.write(".teamlore.toml", text)
    assert repo.error("mute", "orphan", "--shared")["code"] == "bad-settings"


def test_a_huge_key_is_refused_before_tomllib_sees_it():
    error = refusal(quick_toml.parse, "a." * 30_000 + "a = 1", ".teamlore.toml")
    assert "a line is far too long" in error.message
