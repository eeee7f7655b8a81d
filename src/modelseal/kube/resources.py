"""The kinds of object that we read or write, and where the API server keeps them."""

import dataclasses
import urllib.parse

from modelseal import errors


@dataclasses.dataclass(frozen=True)
class Resource:
    group: str
    version: str
    plural: str
    kind: str
    namespaced: bool

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    def path(self, namespace: str | None = None, name: str | None = None, subresource: str | None = None) -> str:
        """The URL path of a collection (of every namespace, if none is given) or of one object."""
        if self.namespaced and name is not None and not namespace:
            raise errors.InputError(f"{self.kind} {name!r} needs a namespace")
        scope = ["namespaces", namespace] if self.namespaced and namespace else []
        parts = [*scope, self.plural, name, subresource]
        return api_path(self.api_version) + "".join(_segment(part) for part in parts if part is not None)


def api_path(api_version: str) -> str:
    """Where a group's version lists its resources."""
    parts = api_version.split("/", 1)
    return ("/apis" if len(parts) == 2 else "/api") + "".join(map(_segment, parts))


def known(api_version: str, kind: str) -> Resource | None:
    """One of the resources below. `Client.discover` finds any other."""
    return _KNOWN.get((api_version, kind))


def _segment(name: str) -> str:
    # Names come from users' objects, and must not steer a request to another object or to the collection.
    if name in ("", ".", "..") or "/" in name or "%" in name:
        raise errors.InputError(f"{name!r} is not a valid name in Kubernetes")
    return "/" + urllib.parse.quote(name, safe=":")


PODS = Resource("", "v1", "pods", "Pod", True)
REPLICATION_CONTROLLERS = Resource("", "v1", "replicationcontrollers", "ReplicationController", True)
DEPLOYMENTS = Resource("apps", "v1", "deployments", "Deployment", True)
REPLICA_SETS = Resource("apps", "v1", "replicasets", "ReplicaSet", True)
STATEFUL_SETS = Resource("apps", "v1", "statefulsets", "StatefulSet", True)
DAEMON_SETS = Resource("apps", "v1", "daemonsets", "DaemonSet", True)
JOBS = Resource("batch", "v1", "jobs", "Job", True)
CRON_JOBS = Resource("batch", "v1", "cronjobs", "CronJob", True)

CONFIG_MAPS = Resource("", "v1", "configmaps", "ConfigMap", True)
SECRETS = Resource("", "v1", "secrets", "Secret", True)
SERVICES = Resource("", "v1", "services", "Service", True)
NAMESPACES = Resource("", "v1", "namespaces", "Namespace", False)
EVENTS = Resource("", "v1", "events", "Event", True)
ENDPOINT_SLICES = Resource("discovery.k8s.io", "v1", "endpointslices", "EndpointSlice", True)
LEASES = Resource("coordination.k8s.io", "v1", "leases", "Lease", True)
CRDS = Resource("apiextensions.k8s.io", "v1", "customresourcedefinitions", "CustomResourceDefinition", False)
WEBHOOK_CONFIGURATIONS = Resource(
    "admissionregistration.k8s.io",
    "v1",
    "validatingwebhookconfigurations",
    "ValidatingWebhookConfiguration",
    False,
)
POLICY_REPORTS = Resource("wgpolicyk8s.io", "v1alpha2", "policyreports", "PolicyReport", True)

_OURS = ("modelseal.dev", "v1alpha1")
MODEL_RELEASES = Resource(*_OURS, "modelreleases", "ModelRelease", True)
LINEAGE_PACKS = Resource(*_OURS, "lineagepacks", "LineagePack", True)
MODEL_ENDPOINTS = Resource(*_OURS, "modelendpoints", "ModelEndpoint", True)
MODEL_ROLLBACKS = Resource(*_OURS, "modelrollbacks", "ModelRollback", True)
LEDGER_SEGMENTS = Resource(*_OURS, "ledgersegments", "LedgerSegment", True)
RETENTIONS = Resource(*_OURS, "retentions", "Retention", True)
CLOSURE_CONTRACTS = Resource(*_OURS, "closurecontracts", "ClosureContract", False)
TRUST_POLICIES = Resource(*_OURS, "trustpolicies", "TrustPolicy", False)
WITHDRAWALS = Resource(*_OURS, "withdrawals", "Withdrawal", False)
JUDGEMENTS = Resource(*_OURS, "judgements", "Judgement", False)

# Some of those above are reached only through this.
_KNOWN = {(value.api_version, value.kind): value for value in globals().values() if isinstance(value, Resource)}
