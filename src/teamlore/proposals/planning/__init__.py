"""Works out which files a change would write. Nothing here writes or queues anything."""
