"""Changes to records, from a draft to a person's yes or no.

Start with `propose.py`, which takes a draft to the inbox, and `accept.py`, which takes it from
there to the files. `add`, `capture`, `edit`, `merge`, `retire` and `confirm` propose in the same
way: each takes the write lock, makes a `Plan` and hands it to `submit.py`.
"""
