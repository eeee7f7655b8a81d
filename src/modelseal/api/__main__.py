"""`python -m modelseal.api DIR` writes the CRDs."""

import pathlib
import sys

from modelseal import files
from modelseal.api import crds

for kind in crds.kinds():
    files.write_atomic(pathlib.Path(sys.argv[1], f"{kind.plural}.yaml"), files.dump_yaml([crds.definition(kind)]))
