"""Install the chart as a user would, or render it."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

import yaml

from harness import client, cluster, errors, images, processes, tools

CHART = images.REPOSITORY / "charts/modelseal"
PLAIN = images.REPOSITORY / "deploy/modelseal.yaml"
RELEASE = "modelseal"
HOME = "modelseal-system"
PLACEHOLDER = "modelseal.invalid/image:unset"

Values = Mapping[str, Any]


@dataclasses.dataclass(frozen=True)
class System:
    """A cluster with the chart installed."""

    cluster: cluster.Cluster
    image: str
    home: str = HOME


def install(target: cluster.Cluster, image: str, values: Values | None = None, *flags: str) -> System:
    """Install or upgrade, and return when the servers are ready. Values that are not given go back to defaults."""
    command = ["upgrade", "--install", RELEASE, CHART, f"--namespace={HOME}", "--create-namespace", "--reset-values"]
    try:
        target.helm(*command, "--wait", "--timeout=90s", "--values=-", *flags, stdin=_values(image, values))
    except errors.HarnessError as error:
        raise errors.HarnessError(f"{error}\n{describe(target)}") from None
    # An upgrade that only puts the webhook configuration back has no pod to wait for.
    processes.eventually(lambda: all(ca_bundles(target)))
    return System(target, image)


def uninstall(target: client.Kubernetes) -> None:
    target.helm("uninstall", RELEASE, f"--namespace={HOME}", "--wait", "--timeout=3m")


def ca_bundles(target: client.Kubernetes) -> list[str]:
    configuration = target.get("validatingwebhookconfiguration", "modelseal") or {}
    return [webhook["clientConfig"].get("caBundle", "") for webhook in configuration["webhooks"]]


def describe(target: client.Kubernetes) -> str:
    """The servers' state and last words, for a failure's message."""
    ours = [f"--namespace={HOME}", "--selector=app.kubernetes.io/name=modelseal"]
    commands = [["get", "pods", *ours], ["logs", *ours, "--prefix", "--tail=20", "--ignore-errors"]]
    return "\n".join(target.kubectl(*command, check=False).stdout for command in commands)


def template(values: Values | None = None, *flags: str, image: str = PLACEHOLDER) -> str:
    tools.require("helm")
    command = ["helm", "template", RELEASE, CHART, f"--namespace={HOME}", "--values=-", *flags]
    return processes.run(command, stdin=_values(image, values)).stdout


def objects(values: Values | None = None, *flags: str) -> list[client.Object]:
    """What the chart would install."""
    return [document for document in yaml.safe_load_all(template(values, *flags)) if document]


def plain_yaml() -> str:
    """The text of deploy/modelseal.yaml. It has no CRD or Namespace, so deleting by it loses no data."""
    header = "# Generated from charts/modelseal by `make generate`. docs/install.md says how to apply it.\n"
    documents = objects({"installCRDs": False})
    documents.sort(key=lambda document: document["kind"] == "ValidatingWebhookConfiguration")
    return header + yaml.safe_dump_all(documents, sort_keys=False, width=120, allow_unicode=True)


def _values(image: str, values: Values | None) -> str:
    separator, field = ("@", "digest") if "@" in image else (":", "tag")
    repository, _, version = image.rpartition(separator)
    return json.dumps({"image": {"repository": repository, field: version}, **(values or {})})
