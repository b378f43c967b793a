"""What a shell command plainly does: which files it reads and writes, and how it calls teamlore.

This catches an agent's honest shortcuts. It is not a sandbox: a script can always hide what it
does. Nothing is run, and the time taken grows only with the length of the command.
"""

from teamlore.hosts.shell.changes import Effects, patched
from teamlore.hosts.shell.script import effects

__all__ = ["Effects", "effects", "patched"]
