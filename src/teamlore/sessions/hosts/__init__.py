"""One module for each host's transcript format. Each has a class `Reader`, as `sessions/contract.py` says."""
