"""Tools for maintainers. They are not shipped."""
