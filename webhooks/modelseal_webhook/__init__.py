"""The admission server and its watch cache."""
