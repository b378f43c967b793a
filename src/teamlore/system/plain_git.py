"""Keeps a person's settings and variables from changing what git prints.

Settings that say what the repository holds still count, such as ignored files, line endings and
filters. So do those that say how to reach a server. The hook loads this module at every prompt.
"""

import os

# Most are git's defaults. The others switch off what only a person at a terminal wants.
SETTINGS = (
    "color.ui=false",
    "color.diff=false",
    "color.grep=false",
    "color.status=false",
    "core.abbrev=auto",
    "core.bigFileThreshold=512m",
    "core.fsmonitor=false",
    "core.quotePath=false",
    "core.safecrlf=false",
    "diff.algorithm=myers",
    "diff.indentHeuristic=true",
    "diff.interHunkContext=0",
    # git knows this name for the empty file on Windows too.
    "diff.orderFile=/dev/null",
    "diff.relative=false",
    "diff.renameLimit=1000",
    "diff.renames=true",
    "diff.submodule=short",
    "diff.suppressBlankEmpty=false",
    "grep.column=false",
    "grep.lineNumber=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.diffMerges=separate",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "status.showStash=false",
    "status.showUntrackedFiles=normal",
    "submodule.recurse=false",
)

_LEFT_OUT = (
    # Inside a git hook these point at whichever repository started it.
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
    # `git config` would read and write this file, and not the repository's.
    "GIT_CONFIG",
    # These win over a command's own arguments.
    "GIT_DIFF_OPTS",
    "GIT_EXTERNAL_DIFF",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
)

# In the project git takes no lock on its index, and never fetches.
PROJECT_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # git before 2.45 ignores the line above, but cannot fetch with no protocol allowed.
    "GIT_ALLOW_PROTOCOL": "",
}


def command(*more_settings: str) -> list[str]:
    """Return the start of a command line."""
    words = ["git"]
    for setting in (*SETTINGS, *more_settings):
        words += ["-c", setting]
    return words


def environment() -> dict[str, str]:
    """Return the variables for a git that speaks English and asks nothing."""
    kept = {}
    for name, value in os.environ.items():
        # A trace that goes to no file would be mixed with git's reason for a failure.
        is_noisy = name.startswith("GIT_TRACE") and not os.path.isabs(value)
        if name not in _LEFT_OUT and not is_noisy:
            kept[name] = value
    return kept | {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
