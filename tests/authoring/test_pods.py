"""The mounts that `build` rewires, in pods that really run."""

import uuid

import pytest

from modelseal import files
from tests.authoring import support


@pytest.mark.parametrize(
    ("local", "mount", "read"),
    [
        ("model", {"mountPath": "/m", "subPath": "model"}, "/m/tokenizer.json"),
        ("model/tokenizer.json", {"mountPath": "/m/t", "subPath": "model/tokenizer.json"}, "/m/t"),
    ],
)
def test_the_server_reads_the_checked_copy_where_it_read_the_original(
    cluster, modelseal_image, sandbox, folder, local, mount, read
):
    name = f"mounts-{uuid.uuid4().hex[:8]}"
    files.write_atomic("store/model/model.safetensors", "model/model.safetensors")
    files.write_atomic("store/model/tokenizer.json", "model/tokenizer.json")
    sandbox.pod["volumes"] = [{"name": "models", "hostPath": {"path": cluster.put_on_node(folder / "store", name)}}]
    sandbox.pod["restartPolicy"] = "Never"
    sandbox.container |= {"image": cluster.busybox, "volumeMounts": [{"name": "models", **mount}]}
    sandbox.container["command"] = ["/bin/sh", "-c", f"cat {read}"]
    sandbox.plan["volumes"]["models"] = local
    sandbox.build()
    support.run(f"render --out out.yaml --checker-image {modelseal_image}")

    _, pins, deployment = files.documents("out.yaml")
    pod = {"apiVersion": "v1", "kind": "Pod", **deployment["spec"]["template"]}
    pod["metadata"]["name"], pins["metadata"]["namespace"] = name, "default"
    cluster.apply([pins, pod])
    try:
        cluster.kubectl("wait", f"pod/{name}", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=90s")
        assert cluster.kubectl("logs", name, "-c", "server").stdout == "model/tokenizer.json"
    finally:
        cluster.kubectl("delete", f"pod/{name}", f"configmap/{pins['metadata']['name']}", "--wait=false")
