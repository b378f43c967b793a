"""The commands that the guard is tested on really do change a record, or really do not."""

import json
import shutil

from hook.windows_commands import HARMLESS, WRITING, lines

# One process runs them all, each in its own folder, and prints those that fail.
RUN_EACH = """
$ErrorActionPreference = 'Stop'
foreach ($case in (Get-Content cases.json -Raw | ConvertFrom-Json)) {
    Set-Location $case.folder
    try { $null = & ([scriptblock]::Create($case.command)) }
    catch { [Console]::Error.WriteLine("$($case.command): $_") }
}
"""


def guarded(root):
    files = [*root.glob("lore/**/*"), root / ".teamlore.toml"]
    return {file.relative_to(root): file.read_bytes() for file in files if file.is_file()}


def test_each_command_does_what_its_list_says(team, powershell, tmp_path):
    copies = {}
    for number, command in enumerate([*lines(WRITING), *lines(HARMLESS)]):
        copies[command] = tmp_path / f"copy-{number}"
        shutil.copytree(team.root, copies[command], ignore=shutil.ignore_patterns(".git"))
    cases = [{"command": command, "folder": str(root)} for command, root in copies.items()]
    (tmp_path / "cases.json").write_text(json.dumps(cases))
    (tmp_path / "run.ps1").write_text(RUN_EACH)

    done = powershell("Invoke-Expression (Get-Content run.ps1 -Raw)", tmp_path)

    assert (done.returncode, done.stderr.decode()) == (0, "")
    writing = [command for command, root in copies.items() if guarded(root) != guarded(team.root)]
    assert writing == lines(WRITING)
