"""The cmdlets that matter here, their aliases, and how PowerShell binds their arguments."""

from teamlore.hosts.shell.syntax import COMMA

# Each cmdlet's aliases, its positional parameters in order, and its switches.
_CMDLETS = {
    "set-content": ("sc", "path value", "nonewline asbytestream"),
    "add-content": ("ac", "path value", "nonewline asbytestream"),
    "clear-content": ("clc", "path", ""),
    "out-file": ("", "filepath encoding", "append noclobber nonewline"),
    "tee-object": ("tee", "filepath", "append"),
    "export-csv": ("epcsv", "path", "append notypeinformation"),
    "new-item": ("ni", "path", ""),
    "remove-item": ("ri rm del erase rd rmdir", "path", "recurse"),
    "move-item": ("mi mv move", "path destination", ""),
    "copy-item": ("cpi cp copy", "path destination", "recurse container"),
    "rename-item": ("rni ren", "path newname", ""),
    "expand-archive": ("", "path destinationpath", ""),
    "invoke-webrequest": ("iwr", "uri", "usebasicparsing"),
    "invoke-restmethod": ("irm", "uri", "usebasicparsing"),
    "get-content": ("gc cat type", "path", "raw wait"),
    "select-string": ("sls", "pattern path", "simplematch casesensitive list notmatch quiet"),
    "get-childitem": ("gci ls dir", "path filter", "recurse file directory name hidden"),
    "get-item": ("gi", "path", ""),
    "resolve-path": ("rvpa", "path", "relative"),
    "get-command": ("gcm", "name", ""),
    "join-path": ("", "path childpath", "resolve"),
    "get-location": ("gl pwd", "", ""),
    "set-location": ("sl cd chdir", "path", ""),
    "push-location": ("pushd", "path", ""),
    "pop-location": ("popd", "", ""),
    "write-output": ("echo write", "", ""),
    "out-null": ("", "", ""),
    "foreach-object": ("% foreach", "", ""),
    "where-object": ("? where", "", ""),
    "select-object": ("select", "", ""),
    "sort-object": ("sort", "", ""),
    "invoke-expression": ("iex", "command", ""),
    "start-process": ("saps start", "filepath argumentlist", "wait nonewwindow"),
}
_ALIASES = {alias: name for name, row in _CMDLETS.items() for alias in row[0].split()}
_COMMON_SWITCHES = "force whatif confirm passthru verbose"
_COMMON_VALUED = (
    "path literalpath value filter include exclude encoding name itemtype depth outfile"
    " totalcount tail inputobject erroraction warningaction workingdirectory variable width"
)
_OTHER_NAMES = {
    **dict.fromkeys(("literalpath", "lp", "pspath", "filepath"), "path"),
    **dict.fromkeys(("first", "head"), "totalcount"),
    "last": "tail",
    "ea": "erroraction",
    "wa": "warningaction",
    "wi": "whatif",
    "type": "itemtype",
    "target": "value",
    "args": "argumentlist",
}


def cmdlet_named(program: str) -> str:
    """Return the full name of a cmdlet or of a method such as `File::Delete`, or an empty one."""
    if program in _CMDLETS or program.startswith(("file::", "directory::")):
        return program
    return _ALIASES.get(program, "")


def bound(cmdlet: str, arguments: list[str]) -> dict[str, list[str]]:
    """Return each parameter's values under its full name. A switch that is on has none."""
    _, positional, own_switches = _CMDLETS.get(cmdlet, ("", "", ""))
    switches = f"{own_switches} {_COMMON_SWITCHES}".split()
    names = [*positional.split(), *switches, *_COMMON_VALUED.split()]
    given: dict[str, list[str]] = {}
    unnamed = []
    arrays = iter(_arrays(arguments))
    for array in arrays:
        if not array[0].startswith("-") or not array[0][1:2].isalpha():
            unnamed.append(array)
            continue
        typed, colon, attached = array[0][1:].partition(":")
        name = _full_name(typed.lower(), names)
        is_a_switch = name in switches or name not in (*names, "path")
        values = []
        if attached:
            values = [attached, *array[1:]]
        elif colon or not is_a_switch:
            values = next(arrays, [])
        if not is_a_switch:
            given[name] = values
        elif [value.lower() for value in values] != ["$false"]:
            given[name] = []
    free = [_OTHER_NAMES.get(name, name) for name in positional.split()]
    free = [name for name in free if name not in given]
    given.update(zip(free, unnamed, strict=False))
    # Such words come from a POSIX habit, as in `rm a b`, or from `Join-Path a b c`.
    if free and cmdlet in ("remove-item", "join-path"):
        for array in unnamed[len(free) :]:
            given[free[-1]] += array
    return given


def _full_name(typed: str, names: list[str]) -> str:
    """Return the parameter that a name, or the start of one, stands for."""
    if typed not in names and typed not in _OTHER_NAMES:
        typed = next((name for name in names if name.startswith(typed)), typed)
    return _OTHER_NAMES.get(typed, typed)


def _arrays(words: list[str]) -> list[list[str]]:
    arrays: list[list[str]] = []
    follows_a_comma = False
    for word in words:
        if word == COMMA:
            follows_a_comma = bool(arrays)
        elif follows_a_comma:
            arrays[-1].append(word)
            follows_a_comma = False
        else:
            arrays.append([word])
    return arrays
