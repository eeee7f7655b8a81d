"""kopf's part: it runs the operator's life cycle, and watches what we need to hear of but not to hold.

Only `on.event` is used, which writes nothing to an object. kopf can miss a deletion, so nothing here is
evidence: each handler only brings forward a look that a timer would take anyway.
"""

import dataclasses
import os
from typing import Any

import kopf

from modelseal_operator import controller, state

_WATCH_SECONDS = 300


def registry(running: controller.Controller) -> kopf.OperatorRegistry:
    handlers, known = kopf.OperatorRegistry(), running.known

    @kopf.on.login(registry=handlers)
    async def login(**options: Any) -> kopf.ConnectionInfo | None:
        return kopf.login_with_kubeconfig(**options) or _login_in_pod(**options)

    @kopf.on.event("discovery.k8s.io", "v1", "endpointslices", registry=handlers)
    async def traffic_changed(namespace: str | None, **_: Any) -> None:
        if namespace and (known.within("ModelEndpoint", namespace) or known.within("ModelRollback", namespace)):
            running.wake(namespace)

    @kopf.on.event("v1", "persistentvolumeclaims", registry=handlers)
    async def volume_changed(namespace: str | None, type: str | None, **_: Any) -> None:
        if type == "DELETED" and namespace and namespace in known.world.labels:
            running.tools.volumes_lost[namespace] = state.now()
            running.wake(namespace)

    return handlers


def _login_in_pod(**options: Any) -> kopf.ConnectionInfo | None:
    """kopf would find the API server by name, and a rollback must not depend on the cluster's DNS."""
    account = kopf.login_with_service_account(**options)
    if account is None:
        return None
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], os.environ["KUBERNETES_SERVICE_PORT"]
    return dataclasses.replace(account, server=f"https://[{host}]:{port}" if ":" in host else f"https://{host}:{port}")


def settings() -> kopf.OperatorSettings:
    chosen = kopf.OperatorSettings()
    chosen.scanning.disabled = True
    chosen.posting.enabled = False
    chosen.watching.server_timeout = _WATCH_SECONDS
    chosen.watching.client_timeout = _WATCH_SECONDS + 30
    chosen.watching.connect_timeout = 10
    chosen.watching.chunk_size = 250
    return chosen
