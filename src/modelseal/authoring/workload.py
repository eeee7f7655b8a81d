"""The user's manifests: one workload, whose template is edited in place, and what came with it."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from modelseal import errors, files, limits
from modelseal.api import base, release, validation
from modelseal.authoring import inference, registry
from modelseal.core import kserve, workloads
from modelseal.core.binding import config, pincheck, podspec

Data = dict[str, Any]

_CREDENTIAL = re.compile(r"(^|_)(TOKEN|PASSWORD|API_KEY|SECRET|SECRET_KEY|SECRET_ACCESS_KEY)\Z")
_NOT_A_CREDENTIAL = re.compile(r"(^|_)(BOS|EOS|PAD|UNK|SEP|CLS|MASK|STOP)_TOKEN\Z")
_CREDENTIAL_ARGUMENT = re.compile(r"""(--(?:api[-_]key|(?:access|auth|hf|hf[-_]api)[-_]token|password))[=\s]+["']?\w""")
_SERVER_SIDE = ("creationTimestamp", "generation", "managedFields", "ownerReferences", "resourceVersion", "uid")
_SERVER_ANNOTATIONS = ("deployment.kubernetes.io/revision", "kubectl.kubernetes.io/last-applied-configuration")


@dataclasses.dataclass
class Workload:
    origin: str
    manifest: Data
    template: Data
    others: list[Data]
    notes: list[str] = dataclasses.field(default_factory=list)
    """What the user should know about how it was read."""

    @property
    def spec(self) -> Data:
        spec: Data = self.template["spec"]
        return spec

    @property
    def volumes(self) -> dict[str, Data]:
        return {volume["name"]: volume for volume in self.spec.get("volumes", [])}

    def containers(self) -> list[Data]:
        return [*self.spec["containers"], *self.spec.get("initContainers", [])]

    def running(self) -> list[Data]:
        """Those that still run after the pin check."""
        return [c for c in self.containers() if c in self.spec["containers"] or c.get("restartPolicy") == "Always"]

    def preparing(self) -> list[Data]:
        return [container for container in self.containers() if container not in self.running()]

    def written(self) -> Data:
        """The manifest, with every edit to the template."""
        workloads.put(self.manifest, 0, dict(self.template))
        return self.manifest

    def error(self, field: str, message: str) -> errors.InputError:
        return errors.InputError(f"{self.origin}: {field}: {message}")


def mounts(containers: Iterable[Data], volume: str) -> list[Data]:
    return [mount for each in containers for mount in each.get("volumeMounts", []) if mount["name"] == volume]


def arguments(container: Data) -> list[str]:
    return [*container.get("command", []), *container.get("args", [])]


def load(paths: Iterable[files.Path]) -> Workload:
    paths = list(paths)
    found, others, notes = [], [], []
    for origin, manifest in _distinct(files.manifests(paths)):
        group, kind = workloads.group_kind(manifest)
        if (group, kind) in workloads.TEMPLATE_PATHS:
            found.append((origin, manifest))
        elif (group, kind) in (("", "Secret"), ("", "Namespace")) or group == base.GROUP:
            notes.append(f"{kind} {manifest['metadata']['name']} is left out of the release. Apply it by itself.")
        else:
            others.append(manifest)
    if len(found) != 1:
        kinds = ", ".join(f"{m['kind']} {m['metadata']['name']}" for m in [m for _, m in found] or others)
        raise errors.InputError(
            f"{', '.join(map(files.name, paths))}: holds {kinds or 'nothing'}, and a release needs exactly one "
            "workload, such as a Deployment. Put each in a file of its own."
        )
    origin, manifest = found[0]
    if workloads.group_kind(manifest) == kserve.KIND:
        inference.fold(manifest, [each for each in others if workloads.group_kind(each) in inference.RUNTIMES], origin)
        others = [each for each in others if workloads.group_kind(each) not in inference.RUNTIMES]
    template = next(workloads.templates(manifest), {})
    try:
        typed = podspec.convert(template)
    except errors.InputError as error:
        raise errors.InputError(f"{origin}: the pod template: {error}. Correct or remove that field.") from error
    if not typed.spec.containers:
        raise errors.InputError(f"{origin}: the pod template has no containers. Check its indentation.")
    tidied = podspec.tidy(template)
    template.clear()
    template.update(tidied)
    loaded = Workload(origin, manifest, template, others, notes)
    if any(container.name == pincheck.CONTAINER for container in typed.spec.initContainers):
        raise loaded.error("initContainers", "this is what `render` wrote. Start from the workload as it was before.")
    _refuse_credentials(loaded)
    return loaded


def _distinct(manifests: Iterable[tuple[str, Data]]) -> Iterable[tuple[str, Data]]:
    """An object may be repeated, as long as it is the same each time."""
    seen: dict[tuple[str, ...], tuple[str, Data]] = {}
    for origin, manifest in manifests:
        _as_written(manifest, origin)
        name, namespace = manifest["metadata"]["name"], manifest["metadata"].get("namespace") or ""
        where, earlier = seen.setdefault((*workloads.group_kind(manifest), namespace, name), (origin, manifest))
        if earlier != manifest:
            raise errors.InputError(f"{origin}: {manifest['kind']} {name} differs from the one in {where}. Keep one.")
    return seen.values()


def _as_written(manifest: Data, origin: str) -> None:
    """Drop what `kubectl get -o yaml` adds."""
    metadata = manifest.get("metadata")
    if not isinstance(metadata, dict) or not isinstance(metadata.get("name"), str):
        raise errors.InputError(f"{origin}: metadata.name: is required, as text; add it")
    if not isinstance(metadata.get("namespace") or "", str):
        raise errors.InputError(f"{origin}: metadata.namespace: should be text; put it in quotes")
    manifest.pop("status", None)
    for field in _SERVER_SIDE:
        metadata.pop(field, None)
    for name in _SERVER_ANNOTATIONS if isinstance(metadata.get("annotations"), dict) else ():
        metadata["annotations"].pop(name, None)


def _refuse_credentials(workload: Workload) -> None:
    leak = "a credential written here would be copied into the bundle's record. Put it in a Secret, and use"
    for container in workload.containers():
        field = f"containers[{container['name']}]"
        if match := _CREDENTIAL_ARGUMENT.search(" ".join(arguments(container))):
            raise workload.error(f"{field}: {match[1]}", f"{leak} $(NAME) of a variable with valueFrom.secretKeyRef.")
        for variable in container.get("env", []):
            name, value = variable["name"], variable.get("value", "")
            literal = value and not value.startswith("$(") and value.lower() not in ("0", "1", "true", "false")
            if literal and _CREDENTIAL.search(name) and not _NOT_A_CREDENTIAL.search(name):
                raise workload.error(f"{field}.env[{name}]", f"{leak} valueFrom.secretKeyRef.")


def images(workload: Workload) -> Iterator[tuple[str, Data, str]]:
    """Each container's and image volume's name, with the mapping and the key that hold its image."""
    yield from ((container["name"], container, "image") for container in workload.containers())
    yield from ((name, v["image"], "reference") for name, v in workload.volumes.items() if "image" in v)


def resolve_images(workload: Workload, mirrors: registry.Mirrors) -> dict[str, str]:
    """Name every image by digest, and return the tags that this replaced."""
    resolved: dict[str, str] = {}
    if workloads.group_kind(workload.manifest) == kserve.KIND:
        inference.pin_model(workload.manifest, workload.template, mirrors)
    for name, holder, key in images(workload):
        image = holder.get(key, "")
        try:
            holder[key] = resolved[image] = resolved.get(image) or registry.resolve(image, mirrors)
        except errors.ModelsealError as error:
            raise type(error)(f"{workload.origin}: the image of {name}: {error}") from error
    return {tag: image for tag, image in resolved.items() if tag != image}


def config_references(workload: Workload) -> Iterator[Data]:
    for container in workload.containers():
        sources = [variable.get("valueFrom", {}).get("configMapKeyRef") for variable in container.get("env", [])]
        sources += [source.get("configMapRef") for source in container.get("envFrom", [])]
        yield from filter(None, sources)
    for name, volume in workload.volumes.items():
        if mounts(workload.containers(), name):
            sources = [volume, *volume.get("projected", {}).get("sources", [])]
            yield from filter(None, (source.get("configMap") for source in sources))


def config_maps(workload: Workload) -> dict[str, Data]:
    """Those that the pod reads, by name."""
    at_hand = {m["metadata"]["name"]: m for m in workload.others if workloads.group_kind(m) == ("", "ConfigMap")}
    names = sorted({reference.get("name", "") for reference in config_references(workload)})
    for name in names:
        if name not in at_hand:
            raise workload.error(
                f"ConfigMap {name}",
                "the pod reads it, so it is part of the release. Add it to this file "
                f"(kubectl get configmap {name} -o yaml), or list its file under `workload`.",
            )
    return {name: at_hand[name] for name in names}


def freeze_config(workload: Workload) -> dict[str, release.Config]:
    """Rename each ConfigMap that the pod reads by its content. They are returned by their old names."""
    frozen = {}
    for name, manifest in config_maps(workload).items():
        entries = {key: manifest[key] for key in ("data", "binaryData") if manifest.get(key)}
        item = validation.validate(release.Config, {"name": name} | entries, f"{workload.origin}: ConfigMap {name}")
        if config.pins(item) is None:
            raise workload.error(f"ConfigMap {name}", "an entry under binaryData is not base64")
        if len(msgspec.json.encode(entries)) > limits.CONFIG_MAP_BYTES:
            raise workload.error(f"ConfigMap {name}", "is over 1 MiB. Serve large files from a pinned volume.")
        frozen[name] = config.freeze(name, item.data, item.binary_data)
        workload.others.remove(manifest)
    for reference in config_references(workload):
        reference["name"] = frozen[reference["name"]].name
        reference.pop("optional", None)
    return frozen
