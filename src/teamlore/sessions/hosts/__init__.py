"""One module for each host's transcript format, with a `Reader` as in `sessions/contract.py`."""
