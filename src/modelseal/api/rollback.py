"""ModelRollback: one workload leaving one bundle. It keeps the operator's notes off objects that git owns."""

from datetime import datetime
from typing import Literal

from modelseal.api import base

Phase = Literal["Progressing", "RolledBack", "Stopped", "Superseded", "Refused"]


class RollbackSpec(base.Model):
    kind: base.Name
    """The workload's kind, such as Deployment or ModelEndpoint."""
    name: base.Name
    """The workload's name, in this namespace."""
    bundle: base.Digest
    """The bundle that it leaves. Where it goes is for that bundle's approval to say."""
    requested: bool = True
    """False for the operator's own record of a release that ended, which asks for nothing."""


class RollbackStatus(base.Status):
    phase: Phase | None = None
    """RolledBack and Stopped are reported only once they are observed."""
    source: str | None = None
    """The release that the workload leaves."""
    target: str | None = None
    """The release that it returns to."""
    target_bundle: base.Digest | None = None
    """That release's bundle."""
    started_at: datetime | None = None
    """When the operator began. The contract's deadline counts from here."""
    finished_at: datetime | None = None
    """When the outcome was observed."""
    lifted: bool = False
    """The ModelEndpoint has since named another release, so this request no longer holds it back."""


class ModelRollback(base.Kind):
    """A rollback of one workload: asked for with `modelseal rollback`, or begun because its release ended."""

    plural = "modelrollbacks"
    namespaced = True
    columns = (
        base.Column("Kind", ".spec.kind"),
        base.Column("Workload", ".spec.name"),
        base.Column("From", ".status.source"),
        base.Column("To", ".status.target"),
        base.Column("Phase", ".status.phase"),
        base.condition_column("Message", "Ready", "message", wide=True),
    )

    spec: RollbackSpec
    """What is rolled back."""
    status: RollbackStatus = RollbackStatus()
    """How far it has come."""
