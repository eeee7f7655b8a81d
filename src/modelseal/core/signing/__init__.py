"""Keys, signed envelopes and in-toto statements. Nothing here reads a file, a clock or the network."""
