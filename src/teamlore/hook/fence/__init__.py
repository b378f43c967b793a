"""Tells an agent why a fix put in the lines that its edit removes.

`asking` starts a process, `looking`, which leaves notes. `telling` passes them on, in the same
hook if git was quick, and else in a later one.
"""
