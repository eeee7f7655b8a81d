"""The one place that reads users' files, and writes files for them."""

from modelseal.files.disk import Path, name, read_bytes, read_text, write_atomic
from modelseal.files.kubeyaml import dump_yaml
from modelseal.files.objects import manifests
from modelseal.files.parsing import documents, parse_documents

__all__ = [
    "Path",
    "documents",
    "dump_yaml",
    "manifests",
    "name",
    "parse_documents",
    "read_bytes",
    "read_text",
    "write_atomic",
]
