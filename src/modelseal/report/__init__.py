"""Pages and graphs for people."""
