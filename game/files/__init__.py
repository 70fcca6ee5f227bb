"""Reading text, writing files atomically, and the limits on all input."""
