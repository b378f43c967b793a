"""What a team has written for its agents: `AGENTS.md` and the like, and each tool's rule files.

These shelves lie among the code, belong to other tools, and get no upkeep. So they are not among
`layouts.shelves.shelves`, and to all that writes or guards records their files are ordinary files.

    places      which files these are. The hook imports it.
    survey      the ones that a project has, as they were last found
    finding     finds them
    scope       when one applies
    loading     which host loads which by itself
    layout      reads one as records
"""
