"""Pin lists: the path, size and digest of every file in a model's folder.

The pin check runs at every pod start, so all that it imports from here uses only the standard library.
"""
