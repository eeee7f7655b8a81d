"""Other tools' formats, to and from records and claims. Nothing here reads a file, a clock or the network."""
