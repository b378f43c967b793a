"""What people say in passing, to an agent or in a review. It reads English only.

`passages` finds the writer's own sentences, `wording` judges and quotes them, and `likeness` tells
which remarks make the same point.
"""
