"""A small document-triage service, with the data, training and evaluation behind three of its releases."""
