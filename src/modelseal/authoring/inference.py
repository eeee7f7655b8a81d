"""An InferenceService made self-contained: its ServingRuntime folded in, and its model image named by digest."""

import re
from typing import Any

from modelseal import errors
from modelseal.authoring import registry
from modelseal.core import kserve, workloads
from modelseal.core.binding import podspec

Data = dict[str, Any]

RUNTIMES = {(kserve.KIND[0], "ServingRuntime"), (kserve.KIND[0], "ClusterServingRuntime")}
_MODE = "serving.kserve.io/deploymentMode"
_UNSEEN = ("logger", "batcher", "workerSpec", "storageUris")
_POD_FIELDS = ("volumes", "nodeSelector", "affinity", "tolerations", "imagePullSecrets", "hostIPC")
_PLACEHOLDER = re.compile(r"\{\{\s*\.(Name|Namespace|(?:Labels|Annotations)\.\w+)\s*\}\}")


def fold(service: Data, runtimes: list[Data], origin: str) -> None:
    """Afterwards the predictor has containers of its own, and no runtime can change what it runs."""

    def refuse(field: str, message: str) -> errors.InputError:
        return errors.InputError(f"{origin}: {field}: {message}")

    spec = service["spec"] = podspec.tidy(service.get("spec") or {})
    predictor = spec.get("predictor") if isinstance(spec, dict) else None
    if not isinstance(predictor, dict) or not (isinstance(predictor.get("model"), dict) or predictor.get("containers")):
        raise refuse("spec.predictor", "give it `model` with a modelFormat, or `containers`")
    if extra := [*(spec.keys() & {"transformer", "explainer"}), *(key for key in _UNSEEN if key in predictor)]:
        raise refuse(min(extra), "it adds containers that a release cannot bind. Remove it.")
    annotations = service["metadata"]["annotations"] = service["metadata"].get("annotations") or {}
    if annotations.setdefault(_MODE, "Standard") not in ("Standard", "RawDeployment"):
        raise refuse(f"metadata.annotations[{_MODE}]", "only Standard mode makes pods that a release can bind")
    if model := predictor.pop("model", None):
        uri = str(model.get("storageUri", ""))
        if not uri.startswith(kserve.SCHEME):
            message = "only an oci:// model can be pinned. Push the files as an image, under /models."
            raise refuse("spec.predictor.model.storageUri", message)
        runtime = _runtime(model, runtimes)
        if runtime is None:
            message = (
                "add its ServingRuntime to this file (kubectl get clusterservingruntime NAME -o yaml), and name it here"
            )
            raise refuse("spec.predictor.model.runtime", message)
        predictor |= {field: runtime[field] for field in _POD_FIELDS if field in runtime and field not in predictor}
        predictor["containers"] = [_server(service, model, runtime["containers"][0]), *runtime["containers"][1:]]
        for field in ("command", "args"):
            if any("{{" in text for text in predictor["containers"][0].get(field, ())):
                raise refuse(f"the runtime's {field}", "a placeholder has no value. Add the label that it names.")


def _runtime(model: Data, runtimes: list[Data]) -> Data | None:
    named = [each for each in runtimes if model.get("runtime") in (None, each["metadata"]["name"])]
    spec = podspec.tidy(named[0].get("spec")) if len(named) == 1 else None
    return (
        spec
        if isinstance(spec, dict) and podspec.convert({"spec": {"containers": spec.get("containers")}}).spec.containers
        else None
    )


def _server(service: Data, model: Data, base: Data) -> Data:
    """The model's settings go over the runtime's, its arguments after them."""
    own = {field: value for field, value in model.items() if field in podspec.Container.__struct_fields__}
    podspec.convert({"spec": {"containers": [own | {"name": kserve.SERVER}]}})
    variables = [*base.get("env", []), *own.get("env", []), {"name": kserve.URI_VARIABLE, "value": model["storageUri"]}]
    metadata = service["metadata"]
    values = {"Name": metadata["name"], "Namespace": metadata.get("namespace")}
    for section in ("labels", "annotations"):
        values |= {f"{section.title()}.{key}": value for key, value in (metadata.get(section) or {}).items()}
    args = [*base.get("args", []), *own.get("args", [])]
    filled = [_PLACEHOLDER.sub(lambda match: str(values.get(match[1]) or match[0]), arg) for arg in args]
    env = list({variable["name"]: variable for variable in variables}.values())
    return base | own | {"name": kserve.SERVER, "env": env} | ({"args": filled} if filled else {})


def pin_model(service: Data, template: Data, mirrors: registry.Mirrors) -> None:
    """The model's name is in a variable and in a script as well as in an image, so the template is derived anew."""
    for container in template["spec"]["containers"]:
        for variable in container.get("env", []):
            if variable["name"] == kserve.URI_VARIABLE and variable.get("value", "").startswith(kserve.SCHEME):
                image = registry.resolve(variable["value"].removeprefix(kserve.SCHEME), mirrors)
                variable["value"] = kserve.SCHEME + image
            elif variable["name"] == kserve.URI_VARIABLE:
                raise errors.InputError(f"{kserve.URI_VARIABLE}: only an oci:// model can be pinned")
    workloads.put(service, 0, template)
    template.update(kserve.template(service))
