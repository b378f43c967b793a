"""Chooses the records that an agent should see now, and words them within a budget.

Start at `compose`. The hook imports this package, so it uses only light standard modules.
"""
