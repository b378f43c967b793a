"""A huge or deeply nested command, tool call or configuration does not stop teamlore."""

import pytest
from extremes import nested, refusal

from teamlore.hosts import configs, shell
from teamlore.hosts.contract import Call


def test_a_run_of_open_here_documents():
    assert shell.effects("cat <<a\n" * 12_000 + "rm b").writes == ["b"]


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 5000], ids=["huge number", "deep list"])
def test_a_host_s_toml_that_python_cannot_hold_is_refused(value):
    assert refusal(configs.with_blocks, f"a = {value}\n", []).code == "bad-toml"


def test_a_deeply_nested_tool_call_is_read():
    payload = {"tool_response": nested(450, "It failed."), "tool_input": "[" * 5000}
    call = Call(payload, "after-tool")
    assert call.output == "It failed."
    assert call.command == "[" * 5000
