"""What a shell command plainly does: which files it reads and writes, and how it calls teamlore.

This catches an agent's honest shortcuts. It is not a sandbox: a script can always hide what it
does. The command is never run, and the time taken to read it grows only with its length.
"""

from teamlore.hosts.shell.changes import Effects, patched
from teamlore.hosts.shell.script import effects

__all__ = ["Effects", "effects", "patched"]
