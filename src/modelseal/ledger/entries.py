"""What the ledger says. A fact holds from its `begin` entry to its `end` entry; an event is an instant."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec

Time = Annotated[datetime, msgspec.Meta(tz=True)]
Key = tuple[str, ...]


class _Said(msgspec.Struct, frozen=True, omit_defaults=True, rename="camel", tag=str.lower, gc=False):
    pass


class Serving(_Said, frozen=True):
    """A workload has a ready pod of this bundle."""

    namespace: str
    workload: str
    """As `Kind/name`."""
    bundle: str
    """What the pod's annotation names. Empty for a pod that names none and is not exempt."""
    bound: bool = True
    """Whether the pod is what that bundle says."""

    @property
    def key(self) -> Key:
        return "serving", self.namespace, self.workload, self.bundle, str(self.bound)


class Release(_Said, frozen=True):
    """The operator retains a release that passed: a promoted one, or its approved rollback."""

    namespace: str
    bundle: str
    name: str
    model: str
    contract_name: str
    revision: int
    verified_at: Time
    closure: str
    """This and the next four name documents."""
    contract: str
    trust: str
    packs: dict[str, str] = {}
    later: str = ""
    sightings: dict[str, Time] = {}
    """When the cluster first saw its claims, if a grant in its trust has an end."""
    promoted_at: Time | None = None
    rollback: str | None = None
    approvers: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()

    @property
    def key(self) -> Key:
        return "release", self.namespace, self.bundle


class Enrolment(_Said, frozen=True):
    """A namespace is opted in."""

    namespace: str
    contract_name: str

    @property
    def key(self) -> Key:
        return "enrolment", self.namespace


class Policy(_Said, frozen=True):
    """A contract or a trust policy has these terms."""

    kind: Literal["ClosureContract", "TrustPolicy"]
    name: str
    document: str
    manager: str = ""
    """The field manager that last wrote it. A client chooses that name."""

    @property
    def key(self) -> Key:
        return "policy", self.kind, self.name


class Withdrawal(_Said, frozen=True):
    name: str
    subject: str
    reason: str
    effective_at: Time | None = None
    requested_by: str | None = None
    """Checked by the API server."""
    manager: str = ""

    @property
    def key(self) -> Key:
        return "withdrawal", self.name


class Judgement(_Said, frozen=True):
    """The operator retains a verified Judgement, such as an exception."""

    id: str
    label: str
    signers: tuple[str, ...]
    subjects: tuple[str, ...]
    document: str
    reason: str = ""

    @property
    def key(self) -> Key:
        return "judgement", self.id


class Rollback(_Said, frozen=True):
    """A ModelRollback is in this phase."""

    namespace: str
    name: str
    workload: str
    phase: str
    source: str
    target: str = ""
    requested: bool = False

    @property
    def key(self) -> Key:
        return "rollback", self.namespace, self.name


Fact = Serving | Release | Enrolment | Policy | Withdrawal | Judgement | Rollback


class Begin(_Said, frozen=True):
    """It replaces any fact with the same key."""

    at: Time
    fact: Fact


class End(_Said, frozen=True):
    at: Time
    key: Key
    estimated: bool = False
    """It ended during a gap, and no later than this."""


class Step(_Said, frozen=True):
    """Something that the operator changed during a rollback."""

    at: Time
    namespace: str
    workload: str
    reason: str
    message: str


class Gap(_Said, frozen=True):
    """Nothing was recorded from `at` to `until`. What began and ended in between is not in the ledger."""

    at: Time
    until: Time
    reason: str


class Notice(_Said, frozen=True):
    """About the ledger itself."""

    at: Time
    what: Literal["NewKey", "Damaged", "Full"]
    detail: str


class Part(_Said, frozen=True):
    """A piece of a compressed document. Facts name documents by digest, so each is stored once."""

    document: str
    index: int
    count: int
    data: bytes


class Checkpoint(_Said, frozen=True):
    """Names a document of all that holds now, so that earlier segments may leave the cluster."""

    at: Time
    document: str
    start: int
    """The entry with that document's first part."""


Event = Step | Gap | Notice
Body = Begin | End | Event | Part | Checkpoint


class Entry(msgspec.Struct, frozen=True, rename="camel", gc=False):
    number: int
    previous: str
    """The digest of the entry before. Empty in the first."""
    recorded_at: Time
    body: Body
