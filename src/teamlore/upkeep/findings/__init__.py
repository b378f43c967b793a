"""One module for each finding, with its check and its fix. `upkeep.codes` says how to add one."""
