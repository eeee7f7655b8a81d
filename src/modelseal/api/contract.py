"""ClosureContract: what a release needs, declared in advance."""

import enum
from typing import Annotated, Literal, Self

import pydantic
from pydantic import Field

from modelseal.api import base
from modelseal.core import codes, records


class Action(enum.StrEnum):
    """What a withdrawal calls for. Only Withdraw ends a serving release; the rest are for people."""

    WITHDRAW = "Withdraw"
    RETRAIN = "Retrain"
    REVIEW = "Review"
    REEVALUATE = "ReEvaluate"
    RESCORE = "ReScore"
    RERUN = "Rerun"
    REVERIFY = "ReVerify"


class Requirement(base.Model):
    kind: records.Kind
    """The kind of record that the bundle's lineage must hold."""
    via: records.EdgeType | None = None
    """The type of the edge that must point at it; `component` means that it is served."""
    under: records.Kind | None = None
    """Require it beneath every served component of this kind."""


class Threshold(base.Model):
    metric: base.Name
    """The metric's name in the evaluation."""
    cohort: str | None = None
    """Judge this cohort's value and not the overall one; `*` judges every evaluated cohort."""
    min: float | None = None
    """The lowest value that passes."""
    max: float | None = None
    """The highest value that passes."""

    @pydantic.model_validator(mode="after")
    def _bounded(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give min, max or both")
        return self


class Rubric(base.Model):
    kind: base.Name = "accuracy"
    """The kind of evaluation, such as accuracy, calibration or security."""
    thresholds: list[Threshold] = Field(min_length=1)
    """All must hold."""
    min_cases: int = Field(1, ge=1)
    """The fewest cases that the evaluation may rest on."""
    held_out: list[base.Digest] = []
    """If set, the content digests of the only held-out sets that count."""
    max_age_days: int | None = Field(None, ge=1, le=36_500)
    """How long an evaluation stays good for a promotion."""


class Program(base.Model):
    """A container that is known by what it runs."""

    name: base.Name
    """For messages. Containers are matched by image, command and args, never by name."""
    image: base.Image
    """Its image. Only the digest is compared, so mirrors work."""
    command: list[str] = []
    """Its exact command."""
    args: list[str] = []
    """Its exact arguments."""
    any_args: bool = False
    """Accept any arguments. Unsafe for a shell or an interpreter."""
    hooks: list[list[str]] = []
    """The commands that its exec hooks and exec probes may run."""


class Sidecar(Program):
    placeholder: str | None = None
    """An image name, such as `auto`, that stands for this sidecar in templates. Never valid in a pod."""


class Exemption(Program):
    require_inputs: bool = False
    """The pod must list its data's digests in the annotation modelseal.dev/inputs."""


class Free(base.Model):
    secret_env: list[str] = []
    """Variables that may come from any secretKeyRef."""
    env: list[str] = []
    """Variables that may be injected with any value."""
    mounts: list[str] = []
    """Paths at which any volume may be mounted."""


class Actions(base.Model):
    """What a withdrawal calls for, by how the release used its subject."""

    training: list[Action] = [Action.RETRAIN, Action.WITHDRAW, Action.REVIEW]
    """It went into something that is served."""
    evaluation: list[Action] = [Action.REEVALUATE]
    """It was used only to evaluate."""
    pool: list[Action] = []
    """It was available and not used."""


class OnWithdrawal(base.Model):
    actions: Actions = Actions()
    """The impact table. A withdrawn bundle or served component always ends the release."""
    deadline_seconds: int = Field(600, ge=0, le=31_536_000)
    """When withdrawn pods are deleted whatever their disruption budget."""
    also_end_on: list[codes.Code] = []
    """Reason codes that also end a promoted release, judged by today's contract and trust."""


_FACTS = (
    "no-revoked-ancestor|all-ancestors-valid|no-erased-ancestor|no-unknown-provenance|sources-licensed|"
    "sources-located|transformations-have-code|predictions-kept|publication-ready|"
    f"has:({'|'.join(sorted(records.KINDS))})|licences:.+"
)


class Clause(base.Model):
    name: base.Name
    """A refusal names it."""
    any_of: list[Annotated[str, Field(pattern=f"^({_FACTS})$")]] = Field(min_length=1, max_length=16)
    """Facts about the closure, of which one must hold."""


class Publication(base.Model):
    required: bool = False
    """Refuse a release that is not PublicationReady. Otherwise status only reports it."""
    min_replications: int = Field(0, ge=0)
    """How many distinct allowed training manifests must have a result."""


class Obligation(base.Model):
    name: base.Name
    """A signed deliverable names it."""
    due: base.Time
    """From then on, a missing deliverable fails `modelseal status --check`."""
    deliverable: str = Field(min_length=1)
    """What must be handed in."""
    source: str = Field(min_length=1)
    """The law, licence or agreement that it comes from."""
    source_checked: bool = False
    """Whether someone has read that source and confirmed the date."""


class ContractSpec(base.Model):
    revision: int = Field(ge=1)
    """Approvals name this number. Raise it when a change should void them."""
    use: base.Name
    """What models are used for here. Permissions, evaluations and approvals must name it."""
    trust_policy: base.Name
    """The TrustPolicy whose identities count."""
    mode: Literal["Enforce", "Warn", "Audit"] = "Enforce"
    """Warn and Audit admit everything and change nothing; Warn also tells the client."""
    requires: list[Requirement] = []
    """Kinds and relations that a bundle's lineage must hold."""
    evaluations: list[Rubric] = []
    """The evaluations that a bundle needs, each with its rubric."""
    rules: list[Clause] = Field([], max_length=64)
    """Further conditions for a promotion. All must hold."""
    publication: Publication | None = None
    """Judge every release's selection history."""
    obligations: list[Obligation] = []
    """Dated duties. They never bear on admission."""
    quorum: int = Field(1, ge=0)
    """How many distinct release-approvers must agree."""
    separate_duties: bool = True
    """Builder, evaluator and approver must be different identities."""
    require_builds: bool = True
    """Every transformation's outputs need provenance from a trusted builder."""
    require_permissions: bool = True
    """Every data source needs a decision for this use. A denial or a lapsed permission always counts."""
    unknown_provenance_uses: list[base.Name] = []
    """The uses for which a source of unknown provenance is tolerable."""
    recovery: Literal["Required", "None"] = "Required"
    """Whether an approval must name a verified rollback or, for a model's first release, a stop plan."""
    rollback_readiness: Literal["Verified", "Staged"] = "Staged"
    """Staged also pulls the rollback's images and runs its pin check, again and again."""
    on_withdrawal: OnWithdrawal = OnWithdrawal()
    """What happens when a restriction reaches a release."""
    free: Free = Free()
    """Parts of a pod that may differ from its bundle."""
    sidecars: list[Sidecar] = []
    """Containers that may join any pod. They may not write a bundle's volumes."""
    exemptions: list[Exemption] = []
    """Programs that may run with no bundle."""
    allow_direct_mount: bool = False
    """Let a server read pinned files from a shared volume, which may change after the check."""
    allow_exec: bool = False
    """Allow kubectl exec and attach into bound pods."""

    @pydantic.model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.quorum == 0 and self.recovery == "Required":
            raise ValueError("only an approval can name a rollback: raise quorum, or set recovery to None")
        if len({rubric.kind for rubric in self.evaluations}) < len(self.evaluations):
            raise ValueError("two evaluations share a kind; merge their thresholds")
        return self


class ClosureContract(base.Kind):
    """What a release needs in the namespaces whose label modelseal.dev/contract names this."""

    plural = "closurecontracts"
    namespaced = False
    short_names = ("contract", "contracts")
    columns = (
        base.Column("Use", ".spec.use"),
        base.Column("Revision", ".spec.revision", "integer"),
        base.Column("Mode", ".spec.mode"),
        base.Column("Trust", ".spec.trustPolicy"),
    )

    spec: ContractSpec
    """The terms."""
