"""`teamlore-hook HOST EVENT` runs on every prompt and tool call, so it imports very little."""
