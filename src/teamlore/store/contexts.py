"""Where the hooks note what each conversation has been told, and for how long."""

import os
import time

from teamlore.system.project import Project

FOLDER = "contexts"
# A context's marks are forgotten when none has been set or taken for this long.
KEPT_DAYS = 30


def prune(project: Project) -> None:
    """Remove the marks of the contexts that have long been idle."""
    import shutil  # Every hook loads this module, and none comes here.

    cutoff = time.time() - KEPT_DAYS * 24 * 3600
    for name in project.state_files(FOLDER, ""):
        location = os.path.join(project.state, FOLDER, name)
        try:
            if os.lstat(location).st_mtime < cutoff:
                shutil.rmtree(location)
        except OSError:
            continue
