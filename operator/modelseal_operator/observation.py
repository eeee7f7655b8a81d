"""Whether a workload is seen to serve one bundle, and only that."""

from collections.abc import Collection, Iterable, Sequence

from modelseal.kube import client
from modelseal_operator import pods


def ready_endpoints(slices: Iterable[client.Object]) -> dict[str, str]:
    """The name of each endpoint that takes traffic, by its pod's uid. One with no pod goes by its address."""
    found = {}
    for each in slices:
        for endpoint in each.get("endpoints") or ():
            if endpoint.get("conditions", {}).get("ready", True):
                target, address = endpoint.get("targetRef", {}), endpoint["addresses"][0]
                found[target.get("uid", address)] = target.get("name", address)
    return found


def of_service(slices: Iterable[client.Object], name: str) -> list[client.Object]:
    return [each for each in slices if each["metadata"].get("labels", {}).get("kubernetes.io/service-name") == name]


def listing_any(slices: Iterable[client.Object], uids: Collection[str]) -> list[client.Object]:
    """The slices that hold any of these pods, ready or not."""
    return [
        each
        for each in slices
        if any(endpoint.get("targetRef", {}).get("uid") in uids for endpoint in each.get("endpoints") or ())
    ]


def shortfall(new: Sequence[pods.Pod], wanted: int) -> str | None:
    """What keeps these pods from being all that is wanted, each of them observed."""
    present = [pod for pod in new if not pod.terminating]
    suspect = [pod for pod in present if pod.pin_failure or (pod.ready and not pod.good)]
    good = sum(pod.good for pod in present)
    if good >= wanted and not suspect:
        return None
    causes = suspect or [pod for pod in present if not pod.good]
    return f"{good} of {wanted} pods are ready and observed" + (f"; {causes[0].trouble}" if causes else "")


def lingering(old: Sequence[pods.Pod], release: str) -> str | None:
    if not old:
        return None
    return f"1 pod of {release} still runs" if len(old) == 1 else f"{len(old)} pods of {release} still run"


def stray(slices: Iterable[client.Object], allowed: Collection[str]) -> str | None:
    names = sorted(name for uid, name in ready_endpoints(slices).items() if uid not in allowed)
    return f"{names[0]} is still a ready endpoint" if names else None
