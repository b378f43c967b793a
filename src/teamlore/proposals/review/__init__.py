"""What a reviewer is shown and may do before deciding, on every surface."""
