"""What the tests that disturb the install share."""

import asyncio
import contextlib
import threading

from modelseal import errors
from modelseal.core import codes
from modelseal.kube import client, resources


def stray_pod(site):
    """A pod that names no bundle."""
    spec = {"containers": [{"name": "stray", "image": site.cluster.busybox}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "stray", "namespace": site.namespace}, "spec": spec}


def try_stray_pod(site):
    return site.cluster.apply(stray_pod(site), "--dry-run=server", check=False)


def enforces(site):
    """Whether the webhook itself refuses a stray pod, rather than the API server for want of an answer."""
    return codes.Code.BUNDLE_NOT_NAMED.value in try_stray_pod(site).stderr


@contextlib.contextmanager
def steady_reviews(cluster, deployment):
    """Dry-run a good Deployment about twenty times a second. The list gets None for each success, or the error."""
    outcomes, done = [], threading.Event()

    async def review():
        async with client.connect(cluster.kubeconfig) as api:
            while not done.is_set():
                try:
                    await api.create(resources.DEPLOYMENTS, deployment, dry_run=True)
                    outcomes.append(None)
                except errors.UnavailableError as error:
                    outcomes.append(str(error))
                await asyncio.sleep(0.04)

    thread = threading.Thread(target=asyncio.run, args=[review()])
    thread.start()
    try:
        yield outcomes
    finally:
        done.set()
        thread.join()


def server_pods(system, component):
    pods = system.cluster.items("pods", system.home, f"app.kubernetes.io/component={component}")
    return {pod["metadata"]["name"]: pod for pod in pods}


def await_servers(system):
    for name in ("modelseal-operator", "modelseal-webhook"):
        system.cluster.kubectl("rollout", "status", f"deployment/{name}", f"--namespace={system.home}", "--timeout=3m")
