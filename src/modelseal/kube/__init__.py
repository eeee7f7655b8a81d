"""The one cluster client, shared by the CLI, the webhook and the operator. Objects are plain dicts."""

import importlib
import importlib.util
import sys
import types


def _on_first_use(name: str) -> types.ModuleType:
    if name.startswith("_") or not importlib.util.find_spec(f"kubernetes.{name}"):
        raise AttributeError(f"module 'kubernetes' has no attribute {name!r}")
    return importlib.import_module(f"kubernetes.{name}")


# We use only `kubernetes.aio`. Its parent does nothing but import the synchronous client, with requests, OAuth and
# websockets: 200 modules and 9 MiB. So the parent is registered without being run, and loads its parts on demand.
if _spec := importlib.util.find_spec("kubernetes"):
    _package = importlib.util.module_from_spec(_spec)
    vars(_package)["__getattr__"] = _on_first_use
    sys.modules.setdefault("kubernetes", _package)
