"""Sets a project up: `init`, the model, shelves, mounts and copies between shelves."""
