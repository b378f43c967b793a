"""These tests need `pwsh`. On Windows they use PowerShell 5.1 too."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from hook.conftest import team  # noqa: F401

# They are looked up now, since a test's own PATH is short.
PWSH = shutil.which("pwsh")
SHELLS = [shell for shell in (PWSH, shutil.which("powershell.exe")) if shell]
OFFLINE = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off", "NO_COLOR": "1"}


@pytest.fixture(params=SHELLS or [None], ids=lambda shell: Path(shell or "none").stem)
def powershell(request):
    """Return a function that runs a script, as a host does."""
    assert PWSH, "These tests need PowerShell 7 on the PATH."

    def run(script, folder, stdin=b"", has_teamlore=True):
        path = os.environ["PATH"].split(os.pathsep)
        if not has_teamlore:
            path = [place for place in path if not shutil.which("teamlore-hook", path=place)]
        # The launcher of a package may be a shell script.
        path += [os.path.dirname(PWSH), *os.defpath.split(os.pathsep)]
        return subprocess.run(
            [request.param, "-NoProfile", "-NonInteractive", "-Command", script],
            cwd=folder,
            env=os.environ | OFFLINE | {"PATH": os.pathsep.join(path)},
            input=stdin,
            capture_output=True,
            timeout=300,
        )

    return run
