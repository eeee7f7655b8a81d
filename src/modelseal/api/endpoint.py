"""ModelEndpoint: "serve this release", with the Deployments, Service and config left to the operator."""

from typing import Any, Literal

from pydantic import Field

from modelseal.api import base


class Port(base.Model):
    name: str | None = Field(None, max_length=15)
    """The Service port's name. Required if there are several."""
    port: int = Field(ge=1, le=65_535)
    """The Service's port."""
    target_port: int | None = Field(None, ge=1, le=65_535)
    """The pods' port, if it differs."""


class EndpointSpec(base.Model):
    release: base.Name
    """The ModelRelease to serve, in this namespace."""
    replicas: int = Field(1, ge=0)
    """How many pods serve. A hot standby has as many again."""
    template: dict[str, Any] = {}
    """The free fields of the pod template, such as resources and scheduling. The bundle overrules the rest."""
    ports: list[Port] = Field(min_length=1)
    """The ports of the Service, which has the endpoint's name."""
    rollback_readiness: Literal["Verified", "Staged", "Hot"] | None = None
    """How ready to keep the approved rollback. Never less than the contract's level, which is the default."""


class EndpointStatus(base.Status):
    desired: str | None = None
    """The release that the spec names."""
    serving: str | None = None
    """The release that the Service selects. If it is not the desired one, the Ready condition says why."""
    serving_bundle: base.Digest | None = None
    """That release's bundle."""
    rollback: str | None = None
    """The serving release's approved rollback."""
    rollback_readiness: str | None = None
    """Verified, Staged, Hot, StopPlan, NotReady or NotRequired."""
    replicas: int = 0
    """How many pods of the serving release there are."""
    ready_replicas: int = 0
    """How many of them are ready, bound to the bundle, and past their pin check and probes."""
    selector: str | None = None
    """Their labels, for an autoscaler."""


class ModelEndpoint(base.Kind):
    """Serves one release. The operator owns its Deployments, Service and config, so a rollback is no drift."""

    plural = "modelendpoints"
    namespaced = True
    short_names = ("mep",)
    scale = {
        "specReplicasPath": ".spec.replicas",
        "statusReplicasPath": ".status.replicas",
        "labelSelectorPath": ".status.selector",
    }
    columns = (
        base.Column("Desired", ".spec.release"),
        base.Column("Serving", ".status.serving"),
        base.Column("Ready", ".status.readyReplicas", "integer"),
        base.Column("Rollback", ".status.rollback"),
        base.Column("Readiness", ".status.rollbackReadiness"),
        base.condition_column("Reason", "Ready", "reason"),
    )

    spec: EndpointSpec
    """What to serve."""
    status: EndpointStatus = EndpointStatus()
    """What is served."""
