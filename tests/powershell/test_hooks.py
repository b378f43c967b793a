"""Each host's command line, run in the way that the host runs it on Windows."""

import json

import pytest
from setup.hook_lines import before_a_tool, handlers, refused_call

KEYS = {
    "claude": "command",
    "gemini": "command",
    "cursor": "command",
    "codex": "commandWindows",
    "copilot": "powershell",
}
PLAIN = "COMMAND"
GEMINI = "COMMAND; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }"
CURSOR = (
    "$OutputEncoding = [System.Text.Encoding]::UTF8;"
    " Get-Content -LiteralPath ../payload.json -Raw | & { $input | COMMAND }"
)
# It prints each error, and each token that came after 5.1: `&&`, `||`, `??`, `?.`, `? :` and `&`.
NEWER_SYNTAX = """
$newer = 'AndAnd OrOr QuestionQuestion QuestionQuestionEquals QuestionDot QuestionLBracket'
$newer = "$newer QuestionMark Ampersand Clean".Split()
foreach ($line in Get-Content lines.txt) {
    $tokens = $errors = $null
    $parser = [System.Management.Automation.Language.Parser]
    $null = $parser::ParseInput($line, [ref]$tokens, [ref]$errors)
    if ($errors -or ($tokens | Where-Object { $newer -contains $_.Kind })) { $line }
}
"""


@pytest.mark.parametrize(
    ("host", "wrapper"),
    [
        ("claude", PLAIN),
        ("claude", CURSOR),
        ("cursor", CURSOR),
        ("gemini", GEMINI),
        ("codex", PLAIN),
        ("copilot", PLAIN),
    ],
    ids=["claude", "claude-in-cursor", "cursor", "gemini", "codex", "copilot"],
)
def test_the_line_answers_and_is_silent_without_teamlore(repo, powershell, host, wrapper):
    script = wrapper.replace("COMMAND", before_a_tool(host, KEYS[host]))
    payload = refused_call(repo)
    if wrapper == CURSOR:
        repo.write("../payload.json", payload)
        payload = b""
    before = repo.files()
    done = powershell(script, repo.root, payload)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "café-지식.md" in json.dumps(json.loads(done.stdout), ensure_ascii=False)

    done = powershell(script, repo.root, payload, has_teamlore=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert repo.files() == before


def test_no_line_has_syntax_that_5_1_lacks(powershell, tmp_path):
    released = "teamlore-hook cursor start 2>/dev/null || true"
    lines = [handler[key] for host, key in KEYS.items() for handler in handlers(host)]
    (tmp_path / "lines.txt").write_text("\n".join([*lines, released]))
    (tmp_path / "check.ps1").write_text(NEWER_SYNTAX)
    done = powershell("Invoke-Expression (Get-Content check.ps1 -Raw)", tmp_path)
    assert (done.stdout.decode().splitlines(), done.stderr) == ([released], b"")
