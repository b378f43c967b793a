"""Some clients and models send every argument as JSON text."""

import json

import pytest

from teamlore.mcp import arguments, schemas, serena
from teamlore.model.errors import UsageError

SAMPLES = {
    "array": [["a, b", "[c]"], []],
    "boolean": [True, False],
    "integer": [3, 0, -1],
    "string": [],
}
EVERY_ARGUMENT = [
    pytest.param(tools, tool, key, id=f"{tool.name}-{key}")
    for tools in (schemas.TOOLS, serena.TOOLS)
    for tool in tools
    for key in tool.input_schema["properties"]
]


@pytest.mark.parametrize(("tools", "tool", "key"), EVERY_ARGUMENT)
def test_json_text_means_the_same_as_its_value(tools, tool, key):
    required = dict.fromkeys(tool.input_schema.get("required", ()), "x")
    kind = tool.input_schema["properties"][key]["type"]

    def checked(value):
        return arguments.checked(tools, tool.name, required | {key: value})

    for value in SAMPLES[kind]:
        assert checked(json.dumps(value))[key] == value
    if key not in required:
        assert key not in checked("null")
    elif kind == "string":
        assert checked("null")[key] == "null"
    else:
        with pytest.raises(UsageError, match=f"needs `{key}`"):
            checked("null")
    if kind == "string":
        for text in ('["a"]', "true", "3", '"quoted"', "{}"):
            assert checked(text)[key] == text


@pytest.mark.parametrize(
    "text",
    [
        "[Errno 2] No such file",
        "[abc]*.py",
        "[slug]",
        '["id"] is not defined',
        "2026",
        "true",
        '{"error": "busy"}',
        "[" * 100_000,
    ],
    ids=lambda text: text[:20],
)
def test_any_other_text_is_a_list_s_one_item(text):
    assert arguments.checked(schemas.TOOLS, "propose", {"errors": text}) == {"errors": [text]}


def test_the_items_of_a_real_list_are_taken_as_they_are():
    given = {"errors": ['["a"]', "null", "[404]"]}
    assert arguments.checked(schemas.TOOLS, "propose", given) == given


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("propose", {"tags": '["a", 1]'}),
        ("propose", {"tags": '[["a"]]'}),
        ("propose", {"tags": "['a', 'b']"}),
        ("propose", {"tags": '["a", "b",]'}),
        ("propose", {"tags": '["\\ud800"]'}),
        ("search", {"limit": "many"}),
        ("search", {"limit": "2.5"}),
        ("search", {"limit": "NaN"}),
        ("search", {"limit": "true"}),
        ("search", {"all": "1"}),
        ("search", {"all": "no"}),
    ],
)
def test_a_value_of_another_kind_is_refused(tool, given):
    (key,) = given
    with pytest.raises(UsageError, match=f"`{key}` must be"):
        arguments.checked(schemas.TOOLS, tool, given)
