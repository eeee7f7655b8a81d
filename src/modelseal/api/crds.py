"""The CRDs, generated from the types."""

import importlib
import pkgutil
from typing import Any

from modelseal import api
from modelseal.api import base

# The JSON Schema keywords that a structural schema takes as pydantic writes them.
_KEYWORDS = frozenset(
    "default description enum format maxItems maxLength maximum minItems minLength minimum pattern "  # noqa: SIM905
    "required type x-kubernetes-int-or-string x-kubernetes-preserve-unknown-fields".split()
)


def kinds() -> list[type[base.Kind]]:
    for module in pkgutil.iter_modules(api.__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{api.__name__}.{module.name}")
    return sorted(base.Kind.__subclasses__(), key=lambda kind: kind.plural)


def definition(kind: type[base.Kind]) -> dict[str, Any]:
    schema = kind.model_json_schema(by_alias=True)
    root = _structural(schema, schema.get("$defs", {}))
    root["properties"] |= {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"type": "object"},
    }
    subresources: dict[str, Any] = {"scale": kind.scale} if kind.scale else {}
    if "status" in root["properties"]:
        subresources["status"] = {}
        # kstatus takes an object with no status for healthy.
        root["properties"]["status"]["default"] = {"observedGeneration": -1}
    columns = [*kind.columns, base.Column("Age", ".metadata.creationTimestamp", "date")]
    names = {
        "kind": kind.__name__,
        "plural": kind.plural,
        "singular": kind.__name__.lower(),
        "categories": ["modelseal"],
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.plural}.{base.GROUP}"},
        "spec": {
            "group": base.GROUP,
            "names": names | ({"shortNames": list(kind.short_names)} if kind.short_names else {}),
            "scope": "Namespaced" if kind.namespaced else "Cluster",
            "versions": [
                {
                    "name": base.VERSION,
                    "served": True,
                    "storage": True,
                    "subresources": subresources,
                    "additionalPrinterColumns": [
                        {"name": c.name, "jsonPath": c.path, "type": c.type, "priority": int(c.wide)} for c in columns
                    ],
                    "schema": {"openAPIV3Schema": root},
                }
            ],
        },
    }


def _structural(node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Inline references and drop nullability, neither of which a CRD accepts."""
    if "anyOf" in node:
        (option,) = (option for option in node["anyOf"] if option.get("type") != "null")
        node = option | node
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]] | node
    schema = {key: value for key, value in node.items() if key in _KEYWORDS}
    if schema.get("default") in (None, [], {}):
        schema.pop("default", None)
    if "const" in node:
        schema["enum"] = [node["const"]]
    if "properties" in node:
        schema["properties"] = {name: _structural(p, definitions) for name, p in node["properties"].items()}
    if "items" in node:
        schema["items"] = _structural(node["items"], definitions)
    if node.get("additionalProperties") is True:
        schema["x-kubernetes-preserve-unknown-fields"] = True
    elif node.get("additionalProperties"):
        schema["additionalProperties"] = _structural(node["additionalProperties"], definitions)
    return schema
