"""The one normaliser: a pod template as typed fields, each of which is bound, free or refused.

Decoding applies Kubernetes' defaults, so a manifest and its defaulted form read alike. A field that
is not listed here is refused, so one that a newer Kubernetes adds cannot slip through.
Fields keep their Kubernetes spelling.
"""

import operator
from typing import Any

import msgspec

from modelseal import errors

Free = msgspec.Raw
"""May differ from the bundle. It is skipped, not parsed."""
_UNSET = Free()

Refused = Any
"""Never allowed in a bundle's pod."""

_Data = dict[str, Any]
_FILE_MODE = 0o644


class _Partial(msgspec.Struct, omit_defaults=True, gc=False):
    """The listed fields are bound, and the others free."""


class _Whole(_Partial, forbid_unknown_fields=True):
    pass


class _Frozen(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """As `_Partial`, for what most pods leave out. They then share one default, which is quick to compare."""


class FieldRef(_Whole):
    fieldPath: str
    apiVersion: str = "v1"


class ResourceRef(_Whole):
    resource: str
    containerName: str = ""
    divisor: str = "0"


class KeyRef(_Whole):
    name: str = ""
    key: str = ""
    optional: bool = False


class FileKeyRef(_Whole):
    volumeName: str
    path: str
    key: str
    optional: bool = False


class ValueFrom(_Whole):
    fieldRef: FieldRef | None = None
    resourceFieldRef: ResourceRef | None = None
    configMapKeyRef: KeyRef | None = None
    secretKeyRef: KeyRef | None = None
    fileKeyRef: FileKeyRef | None = None


class EnvVar(_Whole):
    name: str
    value: str = ""
    valueFrom: ValueFrom | None = None


class EnvFrom(_Whole):
    prefix: str = ""
    configMapRef: KeyRef | None = None
    secretRef: KeyRef | None = None


class Mount(_Whole):
    name: str
    mountPath: str
    readOnly: bool = False
    recursiveReadOnly: str = "Disabled"
    subPath: str = ""
    subPathExpr: str = ""
    mountPropagation: str = "None"


class Exec(_Whole):
    command: tuple[str, ...] = ()


class HttpGet(_Whole):
    port: int | str
    path: str = "/"
    host: str = ""
    scheme: str = "HTTP"
    httpHeaders: tuple[_Data, ...] = ()


class Hook(_Whole):
    exec: Exec | None = None
    httpGet: HttpGet | None = None
    tcpSocket: _Data | None = None
    sleep: _Data | None = None


class Lifecycle(_Frozen, frozen=True, forbid_unknown_fields=True):
    postStart: Hook | None = None
    preStop: Hook | None = None
    stopSignal: str = ""


class Probe(_Frozen, frozen=True):
    exec: Exec | None = None


class Capabilities(_Frozen, frozen=True):
    add: tuple[str, ...] = ()


class Privileges(_Frozen, frozen=True):
    """What would let a container write through a read-only mount."""

    privileged: bool = False
    procMount: str = "Default"
    capabilities: Capabilities = Capabilities()


class Container(_Whole):
    name: str
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    workingDir: str = ""
    env: list[EnvVar] = []
    envFrom: tuple[EnvFrom, ...] = ()
    volumeMounts: list[Mount] = []
    volumeDevices: tuple[_Data, ...] = ()
    lifecycle: Lifecycle = Lifecycle()
    livenessProbe: Probe = Probe()
    readinessProbe: Probe = Probe()
    startupProbe: Probe = Probe()
    securityContext: Privileges = Privileges()
    restartPolicy: str = ""
    restartPolicyRules: tuple[_Data, ...] = ()
    stdin: bool = False
    stdinOnce: bool = False
    tty: bool = False
    # The kubelet mounts a writable file there, over whatever the image has.
    terminationMessagePath: str = "/dev/termination-log"
    targetContainerName: str = ""
    imagePullPolicy: Free = _UNSET
    ports: Free = _UNSET
    resizePolicy: Free = _UNSET
    resources: Free = _UNSET
    terminationMessagePolicy: Free = _UNSET

    def hooks(self) -> list[tuple[str, ...]]:
        """Every command that the kubelet would run in it, besides its own."""
        life = self.lifecycle
        handlers = (life.postStart, life.preStop, self.livenessProbe, self.readinessProbe, self.startupProbe)
        return [handler.exec.command for handler in handlers if handler and handler.exec]


class Item(_Whole):
    path: str
    key: str = ""
    mode: int | None = None
    fieldRef: FieldRef | None = None
    resourceFieldRef: ResourceRef | None = None


class Entries(_Whole):
    """The source of a configMap, secret or downwardAPI volume."""

    name: str = ""
    secretName: str = ""
    items: list[Item] = []
    optional: bool = False
    defaultMode: int = _FILE_MODE


class Token(_Whole):
    path: str
    audience: str = ""
    expirationSeconds: int = 3600


class Projection(_Whole):
    configMap: Entries | None = None
    secret: Entries | None = None
    downwardAPI: Entries | None = None
    serviceAccountToken: Token | None = None
    clusterTrustBundle: _Data | None = None
    podCertificate: _Data | None = None


class Projected(_Whole):
    sources: list[Projection] = []
    defaultMode: int = _FILE_MODE


class EmptyDir(_Partial):
    medium: str = ""


class ImageSource(_Partial):
    reference: str = ""


class Storage(_Whole):
    """The source of a persistentVolumeClaim, hostPath or nfs volume."""

    claimName: str = ""
    server: str = ""
    path: str = ""
    type: str = ""
    readOnly: bool = False


class Csi(_Whole):
    driver: str
    readOnly: bool = False
    fsType: str = ""
    volumeAttributes: dict[str, str] = {}
    nodePublishSecretRef: KeyRef | None = None


class Volume(_Whole):
    name: str
    configMap: Entries | None = None
    csi: Csi | None = None
    downwardAPI: Entries | None = None
    emptyDir: EmptyDir | None = None
    hostPath: Storage | None = None
    image: ImageSource | None = None
    nfs: Storage | None = None
    persistentVolumeClaim: Storage | None = None
    projected: Projected | None = None
    secret: Entries | None = None
    awsElasticBlockStore: Refused = None
    azureDisk: Refused = None
    azureFile: Refused = None
    cephfs: Refused = None
    cinder: Refused = None
    ephemeral: Refused = None
    fc: Refused = None
    flexVolume: Refused = None
    flocker: Refused = None
    gcePersistentDisk: Refused = None
    gitRepo: Refused = None
    glusterfs: Refused = None
    iscsi: Refused = None
    photonPersistentDisk: Refused = None
    portworxVolume: Refused = None
    quobyte: Refused = None
    rbd: Refused = None
    scaleIO: Refused = None
    storageos: Refused = None
    vsphereVolume: Refused = None


class PodSecurity(_Frozen, frozen=True):
    sysctls: tuple[_Data, ...] = ()


class PodSpec(_Whole):
    containers: list[Container] = []
    initContainers: list[Container] = []
    ephemeralContainers: list[Container] = []
    volumes: list[Volume] = []
    dnsConfig: _Data | None = None
    dnsPolicy: str = "ClusterFirst"
    enableServiceLinks: bool = True
    hostAliases: tuple[_Data, ...] = ()
    hostIPC: bool = False
    hostNetwork: bool = False
    hostPID: bool = False
    securityContext: PodSecurity = PodSecurity()
    shareProcessNamespace: bool = False
    activeDeadlineSeconds: Free = _UNSET
    affinity: Free = _UNSET
    automountServiceAccountToken: Free = _UNSET
    hostUsers: Free = _UNSET
    hostname: Free = _UNSET
    hostnameOverride: Free = _UNSET
    imagePullSecrets: Free = _UNSET
    nodeName: Free = _UNSET
    nodeSelector: Free = _UNSET
    os: Free = _UNSET
    overhead: Free = _UNSET
    preemptionPolicy: Free = _UNSET
    priority: Free = _UNSET
    priorityClassName: Free = _UNSET
    readinessGates: Free = _UNSET
    resourceClaims: Free = _UNSET
    resources: Free = _UNSET
    restartPolicy: Free = _UNSET
    runtimeClassName: Free = _UNSET
    schedulerName: Free = _UNSET
    schedulingGates: Free = _UNSET
    serviceAccount: Free = _UNSET
    serviceAccountName: Free = _UNSET
    setHostnameAsFQDN: Free = _UNSET
    subdomain: Free = _UNSET
    terminationGracePeriodSeconds: Free = _UNSET
    tolerations: Free = _UNSET
    topologySpreadConstraints: Free = _UNSET

    def every_container(self) -> list[Container]:
        return [*self.initContainers, *self.containers, *self.ephemeralContainers]


class Metadata(_Partial):
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}


class Template(_Partial):
    """A pod, or the template of one."""

    spec: PodSpec = msgspec.field(default_factory=PodSpec)
    metadata: Metadata = msgspec.field(default_factory=Metadata)


def fields(kind: type[msgspec.Struct], classed: object) -> tuple[str, ...]:
    """The names of a struct's Free or Refused fields."""
    return tuple(field.name for field in msgspec.structs.fields(kind) if field.type is classed)


def _bound(kind: type[msgspec.Struct], apart: set[str]) -> tuple[str, ...]:
    return tuple(name for name in kind.__struct_fields__ if name not in apart | set(fields(kind, Free)))


# Bound fields that are compared as they stand. The rest need the contract, or the bundle's own.
POD_FIELDS = _bound(PodSpec, {"containers", "initContainers", "ephemeralContainers", "volumes"})
CONTAINER_FIELDS = _bound(Container, {"name", "image", "env", "volumeMounts"})
pod_values = operator.attrgetter(*POD_FIELDS)
container_values = operator.attrgetter(*CONTAINER_FIELDS)

_decoder = msgspec.json.Decoder(Template)


def decode(data: bytes | msgspec.Raw) -> Template:
    """From the JSON of a pod or a template. Raises InputError on a field that is unknown or mistyped."""
    try:
        return _decoder.decode(data)
    except msgspec.ValidationError:
        # Custom resources, like manifests, hold templates that no API server has tidied.
        return convert(msgspec.json.decode(data))
    except (msgspec.DecodeError, RecursionError) as error:
        raise errors.InputError(str(error)) from error


def convert(template: Any) -> Template:
    """From a manifest, which may hold nulls and other things that the API server tidies away."""
    try:
        return _decoder.decode(msgspec.json.encode(tidy(template)))
    except (msgspec.MsgspecError, RecursionError, TypeError) as error:
        raise errors.InputError(str(error)) from error


def tidy(value: Any, key: str = "") -> Any:
    """A copy of a manifest as the API server would read it."""
    if isinstance(value, list):
        return [tidy(item, key) for item in value]
    if not isinstance(value, dict):
        return str(value) if key == "divisor" else value
    if key in ("labels", "annotations"):
        return {name: "" if text is None else text for name, text in value.items()}
    kept = {name: tidy(item, name) for name, item in value.items() if item is not None}
    kept = {name: item for name, item in kept.items() if item != "" or name not in _DEFAULTED_IF_EMPTY}
    return kept | {"emptyDir": {}} if key == "volumes" and kept.keys() == {"name"} else kept


_DEFAULTED_IF_EMPTY = frozenset({"apiVersion", "dnsPolicy", "scheme", "terminationMessagePath"})
