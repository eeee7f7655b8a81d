"""Models that a server would download by name, and the pinned download that replaces that."""

import json
import re
from collections.abc import Callable
from typing import Any

from modelseal.authoring import workload as workloads
from modelseal.pins import hub

Data = dict[str, Any]

_WORD = r"[A-Za-z0-9][\w.-]*"
# The hub's oldest models answer to a name with no owner, such as gpt2 or bert-base-uncased.
_OWNERLESS = (
    r"(?:distil)?gpt2(?:-(?:medium|large|xl))?|openai-gpt|transfo-xl-wt103"
    r"|(?:(?:al|camem|distil)?bert|(?:distil|xlm-)?roberta|t5|xlnet)-(?:small|base|x*large|3b|11b)[\w-]*"
)
_NAME = rf"{_WORD}/{_WORD}|{_OWNERLESS}"
_END = r"""(?=["']?(?:[\s,;}]|\Z))"""
_FLAGS = r"--(?:model|model[-_](?:id|path|name[-_]or[-_]path)|tokenizer|speculative[-_]model)"
_IN_ARGUMENTS = re.compile(rf"""(?:{_FLAGS}[=\s]+|\bvllm\s+serve\s+|\Aserve\s+)["']?(?P<name>{_NAME}){_END}""")
_FIRST_ARGUMENT = re.compile(rf"\A(?P<name>{_NAME}){_END}")
_ADAPTER_LISTS = re.compile(r"--lora[-_](?:modules|adapters|paths)[=\s]+((?:(?!--)\S+\s*)+)")
_IN_ADAPTER_LIST = re.compile(rf"""(?:\A|[\s=,"])(?P<name>{_NAME}){_END}""")
_IN_CONFIG = re.compile(
    rf"""(?<![\w-])(?:source|model|model[-_](?:id|source|path)|repo_id)["']?\s*[:=]\s*["']?(?P<name>{_NAME}){_END}"""
)
# vLLM, and transformers under it, take whatever is no local folder for a name. So do servers with other hubs.
_ANY_ARGUMENT = re.compile(
    rf"""(?:{_FLAGS}|--hf-repo|\s-hf|\bvllm\s+serve)[=\s]+["']?"""
    rf"""(https?://[^\s"']+|{_WORD}(?:/{_WORD})?(?:[:@]{_WORD})?){_END}"""
)
_WITH_REVISION = re.compile(rf"(?<![^\s=,])({_WORD}/{_WORD}[:@]{_WORD})")
_REFERENCE = re.compile(r"\$[({]?(\w+)[)}]?")
_VARIABLES = re.compile(r"(\w+_)?(MODEL|MODEL_ID|MODEL_NAME|MODEL_PATH|MODEL_REPO|TOKENIZER|LORA_ADAPTERS)")
_FILE = re.compile(r"\.(bin|gguf|h5|joblib|json|model|npz|onnx|pb|pkl|pt|pth|py|safetensors|txt|ya?ml)\Z")
_REMOTE = re.compile(r"\b(?:s3|gs|hf|oci|az|abfss?|ollama)://[^\s\"']+")
_TOKENS = ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN")
_NETWORK = ("HF_ENDPOINT", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
_SCRIPT = "import huggingface_hub, json, sys; huggingface_hub.snapshot_download(**json.loads(sys.argv[1]))"
_SEPARATOR = "\x1f"  # Counts as white space in a pattern, and no argument holds it.

Replace = Callable[[str], str]


def named(workload: workloads.Workload) -> dict[str, str]:
    """What the running containers seem to fetch by themselves, each with the field that names it."""
    found = hub_models(workload)
    for container in workload.running():
        values = _values(workload, container)
        arguments = _expanded(container, values)
        models = " ".join(value for name, value in values.items() if _is_model(name))
        names = [name for name in _ANY_ARGUMENT.findall(arguments) if "://" in name or not _FILE.search(name)]
        for name in (*names, *_WITH_REVISION.findall(models), *_REMOTE.findall(f"{arguments} {models}")):
            found.setdefault(name, f"containers[{container['name']}]")
    return found


def hub_models(workload: workloads.Workload) -> dict[str, str]:
    """Those of `named` that `localise` can replace."""
    found: dict[str, str] = {}

    def noting(field: str) -> Replace:
        def note(name: str) -> str:
            found.setdefault(name, field)
            return name

        return note

    for container in workload.running():
        _in_container(container, noting(f"containers[{container['name']}]"))
    for name, manifest in workloads.config_maps(workload).items():
        _in_config(manifest, noting(f"ConfigMap {name}"))
    return found


def localise(workload: workloads.Workload, name: str, volume: str) -> str | None:
    """Point every mention of a hub model at a new, empty volume. Returns the revision that was asked for."""
    path = f"/pinned/{volume}"

    def replace(found: str) -> str:
        return path if found == name else found

    readers, revision = [], None
    for container in workload.running():
        if _in_container(container, replace):
            readers.append(container)
            if not any(mount["mountPath"].startswith("/pinned/") for mount in container.get("volumeMounts", [])):
                revision = revision or _revision(workload, container)
                _keep_served_name(workload, container, name)
    for manifest in workloads.config_maps(workload).values():
        if _in_config(manifest, replace) and not readers:
            readers = workload.spec["containers"][:1]
    for container in readers:
        container.setdefault("volumeMounts", []).append({"name": volume, "mountPath": path, "readOnly": True})
        env = [variable for variable in container.get("env", []) if variable["name"] != "HF_HUB_OFFLINE"]
        container["env"] = [*env, {"name": "HF_HUB_OFFLINE", "value": "1"}]
    workload.spec.setdefault("volumes", []).append({"name": volume, "emptyDir": {}})
    return revision


def add_download(workload: workloads.Workload, volume: str, reference: hub.Reference, image: str | None) -> None:
    """Fill a volume from one commit. A server that could download by name has the hub's client in its image."""
    server = next(container for container in workload.running() if workloads.mounts([container], volume))
    request: Data = {"repo_id": reference.repository, "revision": reference.revision, "local_dir": "/download"}
    if reference.patterns:
        request["allow_patterns"] = list(reference.patterns)
    inherited = [variable for variable in server.get("env", []) if variable["name"].upper() in _TOKENS + _NETWORK]
    container = {
        "name": f"download-{volume}"[:63].rstrip("-"),
        "image": image or server["image"],
        "command": ["python3", "-c", _SCRIPT, json.dumps(request)],
        # The client's own files go where the pin check ignores them, so no other writable folder is needed.
        "env": [*inherited, {"name": "HF_HOME", "value": "/download/.cache/huggingface"}],
        "volumeMounts": [{"name": volume, "mountPath": "/download"}],
    }
    container |= {key: server[key] for key in ("envFrom", "securityContext") if key in server}
    workload.spec.setdefault("initContainers", []).insert(0, container)


def _values(workload: workloads.Workload, container: Data) -> dict[str, str]:
    """The variables that are written out, here or in a ConfigMap."""
    maps = workloads.config_maps(workload).items()
    data = {name: manifest["data"] for name, manifest in maps if isinstance(manifest.get("data"), dict)}
    values: dict[str, str] = {}
    for source in container.get("envFrom", []):
        entries = data.get(source.get("configMapRef", {}).get("name", ""), {})
        values |= {source.get("prefix", "") + key: str(value) for key, value in entries.items()}
    for variable in container.get("env", []):
        entry = variable.get("valueFrom", {}).get("configMapKeyRef", {})
        values[variable["name"]] = variable.get("value") or str(
            data.get(entry.get("name"), {}).get(entry.get("key"), "")
        )
    return values


def _expanded(container: Data, values: dict[str, str]) -> str:
    return _REFERENCE.sub(
        lambda match: values.get(match[1]) or match[0], " " + " ".join(workloads.arguments(container))
    )


def _is_model(variable: str) -> bool:
    return bool(_VARIABLES.fullmatch(variable)) and not variable.startswith("SERVED_")


def _substitute(pattern: re.Pattern[str], text: str, replace: Replace) -> str:
    def one(match: re.Match[str]) -> str:
        name = match["name"]
        return match[0] if _FILE.search(name) else match[0].removesuffix(name) + replace(name)

    return pattern.sub(one, text)


def _in_container(container: Data, replace: Replace) -> bool:
    """Pass each hub name through `replace`, and say whether that changed anything."""
    before = json.dumps(container)
    if arguments := workloads.arguments(container):
        text = _substitute(_IN_ARGUMENTS, _SEPARATOR.join(arguments), replace)
        if "command" not in container and "vllm" in container.get("image", ""):
            text = _substitute(_FIRST_ARGUMENT, text, replace)  # The image's entry point is `vllm serve`.
        text = _substitute(_IN_CONFIG, text, replace)  # As in vLLM's --speculative-config.
        text = _ADAPTER_LISTS.sub(lambda match: _substitute(_IN_ADAPTER_LIST, match[0], replace), text)
        words, split = text.split(_SEPARATOR), len(container.get("command", []))
        container |= {key: part for key, part in (("command", words[:split]), ("args", words[split:])) if part}
    for variable in container.get("env", []):
        flag = rf"(?:{_FLAGS}|\bserve)[=\s]+[\"']?\$[({{]?{re.escape(variable['name'])}\b"
        if "value" in variable and (_is_model(variable["name"]) or re.search(flag, " ".join(arguments))):
            variable["value"] = _substitute(_IN_ADAPTER_LIST, variable["value"], replace)
    return json.dumps(container) != before


def _in_config(manifest: Data, replace: Replace) -> bool:
    data = manifest.get("data")
    if not isinstance(data, dict):
        return False
    before = dict(data)
    for key, text in before.items():
        if isinstance(text, str):
            data[key] = _substitute(
                _IN_ADAPTER_LIST if _is_model(key.upper().replace("-", "_")) else _IN_CONFIG, text, replace
            )
    return data != before


def _revision(workload: workloads.Workload, container: Data) -> str | None:
    values = _values(workload, container)
    match = re.search(r"--revision[=\s]+([\w./-]+)", _expanded(container, values))
    return match[1] if match else values.get("REVISION")


def _keep_served_name(workload: workloads.Workload, container: Data, name: str) -> None:
    """vLLM answers to the value of --model, so its clients would have to change."""
    arguments = " ".join(workloads.arguments(container))
    if "vllm" not in f"{container.get('image')} {arguments}" or re.search("--served[-_]model[-_]name", arguments):
        return
    flag = f"--served-model-name={name}"
    if not arguments or any(re.fullmatch(r"-[a-z]*c", word) for word in workloads.arguments(container)[:3]):
        workload.notes.append(f"Pass {flag} to vLLM in {container['name']}, so that its clients keep working.")
    else:
        container["args" if container.get("args") else "command"].append(flag)
