"""Chooses the records that an agent should see now, and words them within a budget. Standard library only."""
