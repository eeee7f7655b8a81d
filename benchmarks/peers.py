"""The stage for the admission benchmarks: one fleet, judged by our webhook and by a tuned OPA."""

import contextlib
import json
import os
import pathlib
import random
import socket
from collections.abc import Iterator
from typing import NamedTuple

from benchmarks import fleets
from harness import apiserver, processes, tools, webhooks
from tests import builder

RELEASES = 1_000


class Stage(NamedTuple):
    server: apiserver.ApiServer
    webhook: webhooks.Webhook
    opa_port: int
    pods: list[fleets.Object]


@contextlib.contextmanager
def stage(seed: int) -> Iterator[Stage]:
    tools.activate()
    tools.require("opa", "helm")
    drafts = fleets.fleet(seed, RELEASES)
    with webhooks.cluster() as server:
        fleets.install(server, drafts)
        with webhooks.Webhook(server) as webhook, _opa(server, drafts) as port:
            webhook.wait_warm()
            yield Stage(server, webhook, port, fleets.pods(random.Random(seed), drafts))


@contextlib.contextmanager
def _opa(server: apiserver.ApiServer, drafts: list[builder.Draft]) -> Iterator[int]:
    bundles: fleets.Object = {}
    for draft in drafts:
        spec = draft.template()["spec"]
        containers = [*spec["initContainers"], *spec["containers"]]
        bundles.setdefault(draft.policy.namespace, {})[draft.digest] = {
            "expires": int((builder.NOW + builder.DAY).timestamp()) * 10**9,
            "configMaps": {volume["configMap"]["name"]: True for volume in spec["volumes"] if "configMap" in volume},
            "containers": {each["name"]: [each["image"], each["args"], each.get("env", [])] for each in containers},
        }
    (server.directory / "data.json").write_text(json.dumps({"bundles": bundles}))
    [port] = apiserver.free_ports(1)
    command = [
        *("opa", "run", "--server", "--skip-version-check", "--log-level=error", "--optimize-store-for-read-speed"),
        f"--addr=127.0.0.1:{port}",
        f"--tls-cert-file={server.pki}/server.crt",
        f"--tls-private-key-file={server.pki}/server.key",
        pathlib.Path(__file__).with_name("admission.rego"),
        "data.json",
    ]
    # The API server speaks HTTP/1.1 to a Service, and would offer HTTP/2 only because this is loopback.
    settings = {"GOGC": "400", "GODEBUG": "http2server=0"}
    with (server.directory / "log/opa.log").open("wb") as log:
        process = processes.Tethered(command, cwd=server.directory, env=os.environ | settings, stderr=log)
    try:
        processes.eventually(lambda: socket.create_connection(("127.0.0.1", port)).close() is None)
        yield port
    finally:
        process.kill()
        process.wait()
