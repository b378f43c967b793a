"""How each kind of shelf keeps its records. A layout reads and renders; it never writes to disk.

To add a layout, start with `contract`, and go on to `writing` if it can be written to. To ask what
a layout can do, use `capabilities`. `shelves` finds the shelves of a project, apart
from those of instruction and rule files, which `rules` has.

Each layout is a module or folder of its own name. They share these:

    loose       reads the Markdown of a read-only layout, however it is written
    foreign     the base of the writable layouts that other systems define
    pages       ... with one record to a file
    entries     ... with many records to a file
"""
