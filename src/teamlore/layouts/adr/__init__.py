"""Architecture decision records, as adr-tools, MADR, log4brains and people write them. Read only.

Start at `layout`. `asciidoc` and `restructured` turn those formats into Markdown. `header` finds
what a record states about itself, `status` what that means, and `replacements` whom it names.
"""
