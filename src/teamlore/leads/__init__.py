"""`learn`: the reasons that a team has already written down, brought out as leads.

Each source is a module with `find(search)`, which yields a `Candidate` for each thing worth a look.
"""
