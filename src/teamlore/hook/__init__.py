"""`teamlore-hook HOST EVENT`. It runs on every prompt and tool call, so its imports are few and light."""
