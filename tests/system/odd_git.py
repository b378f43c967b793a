"""Settings and variables with which people change what git prints, or what it starts."""

# Wherever a setting names a program, it is one that fails.
SETTINGS = """\
[blame]
blankBoundary = true
coloring = repeatedLines
date = relative
ignoreRevsFile = .no-such-file
markIgnoredLines = true
markUnblamableLines = true
showEmail = true
showRoot = true
[checkout]
defaultRemote = upstream
[clean]
requireForce = true
[clone]
defaultRemoteName = upstream
[color]
branch = always
diff = always
grep = always
status = always
ui = always
[column]
ui = always
[commit]
gpgSign = true
[core]
abbrev = 4
attributesFile = ~/attributes
autocrlf = true
bigFileThreshold = 10
editor = false
fsmonitor = ~/hooks/fsmonitor
hooksPath = ~/hooks
pager = false
quotePath = false
safecrlf = true
untrackedCache = true
[diff]
algorithm = patience
colorMoved = zebra
context = 9
dstPrefix = new/
external = false
ignoreSubmodules = all
indentHeuristic = false
interHunkContext = 20
mnemonicPrefix = true
noprefix = true
orderFile = .no-such-file
relative = true
renameLimit = 1
renames = false
srcPrefix = old/
submodule = log
suppressBlankEmpty = true
[diff "converted"]
textconv = false
[fetch]
prune = true
pruneTags = true
recurseSubmodules = true
[format]
pretty = oneline
[gpg]
program = false
[grep]
column = true
fullName = true
lineNumber = true
patternType = perl
[i18n]
commitEncoding = ISO-8859-1
logOutputEncoding = UTF-16
[index]
version = 4
[init]
defaultBranch = trunk
defaultObjectFormat = sha256
defaultRefFormat = reftable
templateDir = ~/no-such-folder
[log]
abbrevCommit = true
date = relative
decorate = full
diffMerges = combined
follow = true
mailmap = true
showRoot = false
showSignature = true
[pager]
grep = false
log = false
[safe]
bareRepository = explicit
[stash]
showPatch = true
[status]
aheadBehind = true
branch = true
relativePaths = false
renames = copies
short = true
showStash = true
showUntrackedFiles = no
submoduleSummary = true
[submodule]
recurse = true
"""
VARIABLES = {
    "GIT_DEFAULT_HASH": "sha256",
    "GIT_DIFF_OPTS": "--unified=9",
    "GIT_DIR": "/no/such/repository",
    "GIT_EXTERNAL_DIFF": "false",
    "GIT_INDEX_FILE": "/no/such/index",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_NAMESPACE": "elsewhere",
    "GIT_OBJECT_DIRECTORY": "/no/such/objects",
    "GIT_PAGER": "false",
    "GIT_TRACE": "1",
    "GIT_WORK_TREE": "/no/such/tree",
    "LANGUAGE": "de",
}
HOOKS = ("fsmonitor", "post-checkout", "post-index-change", "reference-transaction")


def odd_environment(home, usual_settings):
    """Make a home with all these settings, and return the variables that lead git to it."""
    (home / "hooks").mkdir(parents=True)
    (home / ".gitconfig").write_text(usual_settings + SETTINGS)
    (home / "attributes").write_text("* diff=converted\n")
    for name in HOOKS:
        (home / "hooks" / name).write_text("#!/bin/sh\necho noise\nexit 1\n")
        (home / "hooks" / name).chmod(0o755)
    return VARIABLES | {"HOME": str(home)}
