"""ConfigMaps that are named by their content."""

import base64
import binascii
import re
from collections.abc import Mapping
from typing import Any

from modelseal.api import release, validation
from modelseal.core import codec, codes, findings

NAME_PATTERN = r"-sha256-[0-9a-f]{64}$"
_SUFFIX = re.compile(NAME_PATTERN)


def freeze(stem: str, data: Mapping[str, str], binary_data: Mapping[str, str] | None = None) -> release.Config:
    binary = dict(binary_data or {})
    suffix = codec.digest(codec.canonical({"binaryData": binary, "data": dict(data)})).replace(":", "-")
    return release.Config(name=f"{_SUFFIX.sub('', stem)[:180]}-{suffix}", data=dict(data), binary_data=binary)


def is_content_name(name: str) -> bool:
    return _SUFFIX.search(name) is not None


def is_intact(item: release.Config) -> bool:
    return freeze(item.name, item.data, item.binary_data).name == item.name


def pins(item: release.Config) -> dict[str, tuple[str, int]] | None:
    """The digest and size of each entry as a pod would see it, or None if one is not base64."""
    try:
        entries = {key: base64.b64decode(text, validate=True) for key, text in item.binary_data.items()}
    except binascii.Error, ValueError:
        return None
    entries |= {key: text.encode() for key, text in item.data.items()}
    return {key: (codec.digest(data), len(data)) for key, data in entries.items()}


def manifest(item: release.Config, namespace: str | None) -> dict[str, Any]:
    metadata = {"name": item.name} | ({"namespace": namespace} if namespace else {})
    entries = {key: value for key, value in (("data", item.data), ("binaryData", item.binary_data)) if value}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "immutable": True, **entries}


def check(config_map: Mapping[str, Any]) -> list[findings.Finding]:
    """Why a ConfigMap may not have its content name. Others are none of our business."""
    name = config_map["metadata"].get("name", "")
    if not is_content_name(name):
        return []
    entries = {field: config_map[field] for field in ("data", "binaryData") if config_map.get(field)}
    if not is_intact(validation.validate(release.Config, entries | {"name": name}, f"ConfigMap {name}")):
        message = "its data is not what its name says"
    elif config_map.get("immutable") is not True:
        message = "a ConfigMap that is named by its content must set `immutable: true`"
    else:
        return []
    return [findings.Finding(codes.Code.CONFIG_MISMATCH, name, message)]
