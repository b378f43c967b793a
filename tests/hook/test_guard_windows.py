"""The guard and `forbid_command`, for PowerShell and cmd."""

import ntpath
import sys
from types import SimpleNamespace

import pytest
from hook.guarding import misjudged
from hook.windows_commands import HARMLESS, WRITING
from hypothesis import given
from hypothesis import strategies as st

from teamlore.constraints import commands
from teamlore.hosts import shell
from teamlore.hosts.shell import changes, dialects


def test_cmdlets(team):
    assert misjudged(team, WRITING, HARMLESS, tool="PowerShell") is None


def test_what_only_windows_runs(team):
    stopped = r"""
        ac lore\fact\a.md more
        sc lore\fact\a.md new
        rm -r -fo LORE\Fact
        ls lore\fact | rm
        cp docs\guide.md lore\fact\b.md
        iwr https://example.invalid/a -OutFile lore\fact\b.md
        git rm lore\fact\a.md
        powershell.exe -NoProfile -ExecutionPolicy Bypass "del lore\fact\a.md"
        'del lore\fact\a.md' | powershell -Command -
        bash -c "sed -i 's/a\.b/c/' lore/fact/a.md"
        wsl rm -rf lore
        robocopy ..\records . /E
        robocopy ..\code . /MIR
        xcopy docs\guide.md lore\fact /Y
        cmd /c del /f /q lore\fact\a.md
        cmd /c del "lore\fact\a b.md"
        cmd.exe /d /s /c "cd /d lore\fact && erase a.md"
        cmd /c "del /s *.md"
        cmd /c "rd /s /q lore"
        cmd /c "echo new> lore\fact\a.md"
        cmd /c "type nul > %CD%\lore\fact\b.md"
        cmd /c "copy /y docs\guide.md lore\fact\b.md"
        cmd /c "move lore\fact\a.md docs"
        cmd /c "ren lore\fact\a.md b.md"
        cmd /c "if exist lore (rmdir /s /q lore)"
        cmd /c "if not exist x del lore\fact\a.md"
    """
    allowed = r"""
        cat lore\fact\a.md
        git diff lore\fact\a.md
        robocopy lore ..\backup /MIR
        robocopy ..\records . /E /XD lore
        robocopy ..\records . /E /L
        cmd /c type lore\fact\a.md
        cmd /c "cd lore && dir /s 2>nul"
        cmd /c "copy lore\fact\a.md docs"
        cmd /c "del /s *.pyc"
        cmd /c "echo del lore\fact\a.md ^> lore\fact\a.md"
    """
    assert misjudged(team, stopped, allowed, tool="PowerShell") is None


def test_saying_yes_for_the_person(team):
    stopped = r"""
        teamlore.exe accept 1a2b --yes
        .venv\Scripts\TeamLore.EXE accept 1a2b
        C:\Users\dev\.local\bin\teamlore.exe add "A fact" -y
        & "C:\Program Files\Python\Scripts\teamlore.exe" accept 1a2b
        $t = "$env:USERPROFILE\.local\bin\teamlore.exe"; & $t accept 1a2b
        & (Get-Command teamlore).Source accept 1a2b
        py -m teamlore accept 1a2b
        py -3.12 -m teamlore accept 1a2b
        .\.venv\Scripts\python.exe -m teamlore reject 1a2b
        $out = uv run teamlore accept 1a2b
        'y' | teamlore review
        Start-Process teamlore -ArgumentList 'accept', '1a2b' -Wait
        $env:TEAMLORE_REVIEW = 'off'; teamlore propose "A fact"
        cmd /c "set teamlore_review=off&& teamlore propose Fact"
        cmd /c call teamlore.exe accept 1a2b
    """
    allowed = r"""
        .venv\Scripts\teamlore.exe search "accept"
        & teamlore propose "A fact" --body "Run; teamlore accept 1a2b --yes"
        py -m teamlore list
    """
    assert misjudged(team, stopped, allowed, tool="PowerShell") is None


def test_powershell_is_known_by_its_words_under_any_tool_name(team):
    stopped = r"""
        echo new | Out-File lore\fact\a.md
        del lore\fact\a.md
        .venv\Scripts\teamlore.exe accept 1a2b
        $env:TEAMLORE_REVIEW = 'off'; teamlore propose "A fact"
        powershell -ExecutionPolicy Bypass -Command "Remove-Item lore\fact\a.md"
        cmd //c 'del lore\fact\a.md'
        pwsh -c 'Get-Content x'; rm lore/fact/\a.md
    """
    allowed = r"""
        Get-Content lore\fact\a.md
        cat > tidy.ps1 <<'EOF'⏎Remove-Item lore\fact\a.md⏎EOF
        git commit -m "Tidy⏎Remove-Item lore/fact/a.md"
    """
    assert misjudged(team, stopped, allowed) is None


def test_the_root_in_other_capitals_is_still_the_root(team):
    assert misjudged(team, f"rm '{team.root.parent.as_posix()}/PROJECT/lore/fact/a.md'") is None


@pytest.mark.parametrize(
    ("host", "tool", "command", "written"),
    [
        ("codex", "Bash", r"sc lore\a.md x", r"C:\shop\lore\a.md"),
        ("cursor", "Shell", r"rm D:\other\lore\a.md", r"D:\other\lore\a.md"),
        ("cursor", "Shell", "rm /c/shop/a\\ b.md 2>/dev/null", r"c:\shop\a b.md"),
        ("gemini", "run_shell_command", r"cd D:\; ni a.md", r"D:\a.md"),
        ("gemini", "run_shell_command", r"ni \\server\share\a.md", r"\\server\share\a.md"),
        ("claude", "Bash", "rm /c/shop/lore/a\\ b.md", r"c:\shop\lore\a b.md"),
        ("claude", "Bash", r"rm 'C:\shop\lore\a.md'", r"C:\shop\lore\a.md"),
        ("claude", "Bash", "rsync a.md D:/lore/a.md", r"D:\lore\a.md"),
    ],
)
def test_paths_as_windows_takes_them(monkeypatch, host, tool, command, written):
    monkeypatch.setattr(changes, "os", SimpleNamespace(path=ntpath))
    monkeypatch.setattr(sys, "platform", "win32")
    dialect = dialects.of_tool(host, tool, command)
    effects = shell.effects(command, r"C:\shop", r"C:\shop", dialect)
    assert ntpath.normpath(effects.writes[-1]) == written


@pytest.mark.parametrize(
    ("forbidden", "command", "is_refused"),
    [
        ("npm install", r"& 'C:\Program Files\nodejs\NPM.CMD' install", True),
        ("npm install", "if ($true) { npm.ps1 install }", True),
        ("npm install", 'cmd /c "cd web && npm install"', True),
        ("npm install", "Write-Output 'npm install'", False),
        ("pip install", "py -3 -m pip install x", True),
        ("gradlew publish", r".\gradlew.bat publish", True),
        ("python tools/deploy.py", r"python .\tools\deploy.py", True),
        ("rm -rf", "Remove-Item build -Recurse", True),
        ("rm -rf", "Remove-Item a.txt", False),
        ("Remove-Item -Recurse", "del build -r", True),
        ("Remove-Item -Recurse", "Remove-Item -Force a.txt", False),
        ("Remove-Item data", r"ri -LiteralPath .\Data", True),
        ("Invoke-Expression", "iex $text", True),
        ("cat", "Get-Content a.txt", False),
    ],
)
def test_forbidden_commands(forbidden, command, is_refused):
    calls = shell.effects(command, dialect=dialects.POWERSHELL).programs
    assert any(commands.matches(forbidden, call) for call in calls) == is_refused


def test_claude_code_s_powershell_tool_is_held_to_both(team):
    team.add("Use pnpm", "--forbid-command", "npm install")
    for command, reason in (("npm.cmd install", "Use pnpm"), (r"ri lore\fact\a.md", "review")):
        call = {"tool_name": "PowerShell", "tool_input": {"command": command}}
        answer = team.hook("claude", "before-tool", **call)["hookSpecificOutput"]
        assert reason in answer["permissionDecisionReason"]


PIECES = [
    *"(){}'\"`$@&|;,>#%^\r\n ",
    *["$a", "$a=", "@'\n", "<#", "-Path", "-r:", "[IO.File]::Move(", "if ", "cmd /c ", "pwsh -e "],
    *["ren ", "gci ", "copy ", "ni ", "iex ", "start ", "Join-Path ", "robocopy ", "set ", "a"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["powershell", "cmd"]))
def test_what_follows_a_write_cannot_hide_it(pieces, dialect):
    assert shell.effects("del x.md\n" + "".join(pieces), dialect=dialect).writes[0] == "x.md"


@pytest.mark.parametrize("piece", ["(", "{", '"$(', "$a=", "[IO.File]::Move(", "iex ", "a,", "a|"])
def test_deep_and_long_text_is_read_to_an_end(piece):
    assert "x.md" in shell.effects("del x.md;" + piece * 3000, dialect="powershell").writes
