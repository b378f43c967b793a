"""What a change means for the constraints.

`rules` says which bind before and after it, and `changed_code` where it breaks them. `weakened`
lists those that it takes back, by `strength` for records and by `settings` for whole shelves.
"""
