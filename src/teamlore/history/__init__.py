"""What the commits say about the code: their messages, and the reasons that those give."""
