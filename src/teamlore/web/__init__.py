"""The local page.

Each module has the routes of one section, which parse, call an operation, and render.
"""
