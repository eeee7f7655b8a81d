import json

import msgspec.inspect

from modelseal.core.binding import podspec


def unclassed(schemas, schema, typed, path):
    """The fields that a closed struct does not list. An open struct frees the fields that it leaves out."""
    schema = schema.get("items", schema)
    reference = schema.get("allOf", [schema])[0].get("$ref", "")
    properties = schemas.get(reference.rpartition("/")[2], schema).get("properties", {})
    for option in getattr(typed, "types", [getattr(typed, "item_type", typed)]):
        if isinstance(option, msgspec.inspect.StructType):
            fields = {field.encode_name: field.type for field in option.fields}
            for name, inner in properties.items():
                if name in fields:
                    yield from unclassed(schemas, inner, fields[name], f"{path}.{name}")
                elif option.forbid_unknown_fields:
                    yield f"{path}.{name}"


def test_every_field_of_a_pod_is_bound_free_or_refused(server):
    schemas = json.loads(server.kubectl("get", "--raw", "/openapi/v3/api/v1").stdout)["components"]["schemas"]
    root, typed = schemas["io.k8s.api.core.v1.PodSpec"], msgspec.inspect.type_info(podspec.PodSpec)
    assert list(unclassed(schemas, root, typed, "spec")) == []
    schemas["io.k8s.api.core.v1.VolumeMount"]["properties"]["novel"] = {}
    assert "spec.containers.volumeMounts.novel" in unclassed(schemas, root, typed, "spec")
