"""What an agent is held to: a record's `forbid`, `require`, `forbid_command` and `changes_with`.

A constraint is data. Nothing in it is executed, and nothing is a regular expression.
"""
