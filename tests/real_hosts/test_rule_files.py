"""Each rule reaches each real client's model once: from the client itself, or from teamlore."""

import pytest
from real_hosts.clients import HOSTS

FOLDERS = ("src", "lib", "pkg")
EVERY_KIND = {
    "AGENTS.md": "",
    "CLAUDE.md": "@.kiro/steering/imported.md\n",
    "GEMINI.md": "",
    ".cursorrules": "",
    ".github/copilot-instructions.md": "",
    ".kiro/steering/imported.md": "",
    "src/GEMINI.md": "",
    "lib/AGENTS.md": "",
    "pkg/CLAUDE.md": "",
    ".claude/rules/always.md": "",
    ".claude/rules/scoped.md": "---\npaths:\n  - 'src/**'\n---\n",
    ".github/instructions/always.instructions.md": "",
    ".github/instructions/scoped.instructions.md": "---\napplyTo: 'src/**'\n---\n",
    ".cursor/rules/scoped.mdc": "---\nglobs: lib/*.py\n---\n",
}
FALLBACKS = {"AGENTS.md": "", "lib/AGENTS.md": "", "pkg/AGENTS.md": "", "pkg/CLAUDE.md": ""}
SETTINGS = {"AGENTS.md": "", "GEMINI.md": "", ".claude/CLAUDE.md": ""}


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("files", [EVERY_KIND, FALLBACKS, SETTINGS], ids=["all", "few", "settings"])
def test_each_rule_arrives_once(repo, connect, host, files):
    words = {path: f"Remember zeppelin{number}x." for number, path in enumerate(files)}
    for path, start in files.items():
        repo.write(path, f"{start}\n{words[path]}\n")
    if files is SETTINGS:
        repo.write(".gemini/settings.json", '{"context": {"fileName": ["AGENTS.md"]}}')
    for folder in FOLDERS:
        repo.write(f"{folder}/a.py", "x = 1\n")
    client = connect(host)
    client.ask("Look around.")
    for folder in FOLDERS:
        client.read(f"{folder}/a.py")
    counts = {path: client.request.text.count(text) for path, text in words.items()}
    assert {path: count for path, count in counts.items() if count != 1} == {}
    client.finish("Done.")
