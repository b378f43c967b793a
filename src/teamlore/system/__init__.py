"""git, files, locks and settings."""

import os
import sys

if sys.platform == "win32":
    # Otherwise a `git.exe` that somebody has committed would run in place of the real one.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
