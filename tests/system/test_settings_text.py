import pytest

from teamlore.model.errors import TeamloreError
from teamlore.system.settings_text import with_key

SHELF = {"layout": "markdown", "path": "docs/nötes"}


def test_new_keys_are_written_in_the_plain_form_and_in_order():
    text = ""
    for key, value in [("mute.a", True), ("gate", "all"), ("shelves.n", SHELF), ("mute.b", True)]:
        text = with_key(text, key, value, "settings.toml")
    assert text.splitlines() == [
        "mute.a = true",
        'gate = "all"',
        'shelves.n = { layout = "markdown", path = "docs/nötes" }',
        "mute.b = true",
    ]


@pytest.mark.parametrize(
    "text",
    [
        '# Ours.\ngate = "all"  # wide\n',
        'gate = "all"\n[mounts]\nx = false\n',
        'shelves.x = false\n[shelves.y]\npath = "docs"\n',
        "mute.a = true\nshelves.x = false\nmute.c = true\n",
        "[mute]\na = true  # why\n\n[shelves]\nx = false\n",
    ],
)
@pytest.mark.parametrize(("key", "value"), [("mute.b", True), ("shelves.n", SHELF)])
def test_removing_a_new_key_gives_the_text_back(text, key, value):
    changed = with_key(text, key, value, "settings.toml")
    assert changed != text
    assert with_key(changed, key, None, "settings.toml") == text


def test_a_changed_value_keeps_its_comment():
    assert with_key('gate = "all"  # why\n', "gate", "off", "") == 'gate = "off"  # why\n'


@pytest.mark.parametrize(
    "text", ["mute = 3\n", 'mute = "a"\n', "[[mute]]\n", "[mute.a]\n", "[mute\n"]
)
def test_a_file_with_no_room_for_the_key_is_refused(text):
    with pytest.raises(TeamloreError, match="only you can change"):
        with_key(text, "mute.a", True, "settings.toml")
