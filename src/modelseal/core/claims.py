"""Claims: signed statements about digests. This reads and writes them; docket.py decides which count."""

import functools
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal

import msgspec

from modelseal import errors
from modelseal.api import trust
from modelseal.core import codec, records
from modelseal.core.signing import envelopes, keys, statements

Time = Annotated[datetime, msgspec.Meta(tz=True)]
Text = Annotated[str, msgspec.Meta(min_length=1)]
Metrics = dict[str, float | str | None]
"""JSON cannot hold NaN, so it arrives as a string or as null."""

BUILD_TYPE = "https://modelseal.dev/build/v1"


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, rename="camel"):
    pass


class Body(_Strict, frozen=True):
    """A predicate."""

    label: ClassVar[str]
    role: ClassVar[trust.Role] = trust.Role.GOVERNANCE

    def __post_init__(self) -> None:
        # Arithmetic on a date at the edge of the calendar would overflow.
        for name in ("issued_at", "not_before", "not_after"):
            if (date := getattr(self, name, None)) and not 1970 <= date.year <= 9000:
                raise ValueError(f"{date.isoformat()} is not a plausible date")
        self.check()

    def check(self) -> None:
        """Raise ValueError if the fields contradict each other."""

    @classmethod
    def predicate_type(cls) -> str:
        return f"https://modelseal.dev/claims/{cls.label}/v1"


class Dependency(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    name: str | None = ""
    digest: dict[str, str] | None = {}


class BuildDefinition(msgspec.Struct, frozen=True, rename="camel"):
    build_type: str
    external_parameters: dict[str, Any] | None = None
    resolved_dependencies: tuple[Dependency, ...] | None = ()


class Build(Body, frozen=True, forbid_unknown_fields=False, dict=True):
    """SLSA provenance v1, whoever wrote it, so null means empty. Its subjects are the outputs' content digests."""

    label = "build"
    role = trust.Role.BUILDER

    build_definition: BuildDefinition
    run_details: dict[str, Any] | None = {}

    @classmethod
    def predicate_type(cls) -> str:
        return "https://slsa.dev/provenance/v1"

    @functools.cached_property
    def inputs(self) -> set[str]:
        """Each dependency as `algorithm:value`."""
        digests = (each.digest for each in self.build_definition.resolved_dependencies or () if each.digest)
        return {f"{name}:{value}" for digest in digests for name, value in digest.items()}


class Cohort(_Strict, frozen=True):
    cases: Annotated[int, msgspec.Meta(ge=1)]
    metrics: Metrics


class Probe(_Strict, frozen=True):
    """A request to the workload's own pods, and the answer that the evaluated bundle gave."""

    port: Annotated[int, msgspec.Meta(ge=1, le=65535)]
    path: Annotated[str, msgspec.Meta(pattern=r"\A/[!-~]*\Z")]
    expect: Any
    method: Literal["GET", "POST"] = "GET"
    body: str = ""
    tolerance: Annotated[float, msgspec.Meta(ge=0)] = 0.0


class Evaluation(Body, frozen=True):
    """About a bundle."""

    label = "evaluation"
    role = trust.Role.EVALUATOR

    issued_at: Time
    kind: Text
    use: Text
    rubric: codec.Digest
    held_out: codec.Digest
    """The held-out set's record."""
    cases: Annotated[int, msgspec.Meta(ge=0)]
    metrics: Metrics
    result: Literal["pass", "fail"] = "pass"
    """The evaluator's own word. A fail is believed; a pass is recomputed."""
    split: str = ""
    cohorts: dict[str, Cohort] = {}
    exclusions: tuple[str, ...] = ()
    evaluator: str = ""
    predictions: codec.Digest | None = None
    """Set if the predictions were kept, so that another rubric can score them."""
    probes: tuple[Probe, ...] = ()


class DataUse(Body, frozen=True):
    """About data, by content or by record."""

    label = "data-use"
    role = trust.Role.DATA_OFFICE

    issued_at: Time
    decision: Literal["permitted", "denied"]
    uses: Annotated[tuple[Text, ...], msgspec.Meta(min_length=1)]
    licence: str = ""
    """The declared licence that the decision rests on."""
    basis: str = ""
    not_before: Time | None = None
    not_after: Time | None = None


class Approval(Body, frozen=True):
    """About a bundle."""

    label = "approval"
    role = trust.Role.APPROVER

    issued_at: Time
    use: Text
    contract: Text
    revision: int
    evidence: tuple[codec.Digest, ...] = ()
    rollback: codec.Digest | None = None
    stop_plan: bool = False
    scope: tuple[str, ...] = ()
    """The cohorts that it may serve."""
    conditions: tuple[str, ...] = ()
    exceptions: tuple[codec.Digest, ...] = ()
    not_before: Time | None = None
    not_after: Time | None = None

    def terms(self) -> tuple[Any, ...]:
        """What approvals must agree on to count towards one quorum."""
        lists = (self.evidence, self.scope, self.conditions, self.exceptions)
        return (self.use, self.contract, self.revision, self.rollback, self.stop_plan, *map(frozenset, lists))


class Rejection(Body, frozen=True):
    """About a bundle. It blocks until it is superseded."""

    label = "rejection"
    role = trust.Role.APPROVER

    issued_at: Time
    reason: Text


class Retirement(Body, frozen=True):
    """About a bundle. Nothing lifts it."""

    label = "retirement"
    role = trust.Role.APPROVER

    issued_at: Time
    reason: Text


class Waiver(Body, frozen=True):
    """An exception. About a bundle or, for a pod that has none, about its images."""

    label = "exception"
    role = trust.Role.EXCEPTION_APPROVER

    issued_at: Time
    code: Text
    namespaces: Annotated[tuple[Text, ...], msgspec.Meta(min_length=1)]
    reason: Text
    controls: Annotated[tuple[Text, ...], msgspec.Meta(min_length=1)]
    not_after: Time
    finding_subject: str = ""
    """Narrows it to the finding with this subject."""


class Supersession(Body, frozen=True):
    """About a claim or a source record."""

    label = "supersession"

    issued_at: Time
    reason: Text
    by: codec.Digest | None = None


class Declaration(Body, frozen=True):
    """About data: a correction of its declared licence."""

    label = "declaration"
    role = trust.Role.DATA_OFFICE

    issued_at: Time
    licence: Text


class Position(_Strict, frozen=True):
    value: str
    evidence: Text


class Conflict(Body, frozen=True):
    """About a record or its content."""

    label = "conflict"

    issued_at: Time
    field: Text
    positions: tuple[Position, ...]

    def check(self) -> None:
        if len({position.value for position in self.positions}) < 2:
            raise ValueError("a conflict needs at least two different values")


class Resolution(Body, frozen=True):
    """About a conflict."""

    label = "resolution"

    issued_at: Time
    value: str
    reason: Text


class Reinstatement(Body, frozen=True):
    """About the digest that one Withdrawal names."""

    label = "reinstatement"

    issued_at: Time
    withdrawal: Text
    reason: Text


class Tombstone(Body, frozen=True):
    """About a record or its content: the bytes are gone."""

    label = "tombstone"

    issued_at: Time
    erased: Text
    authority: Text
    unreplayable: Annotated[tuple[Text, ...], msgspec.Meta(min_length=1)]


class Hold(Body, frozen=True):
    """About a record or its content: it may not be erased until this is superseded."""

    label = "hold"

    issued_at: Time
    reason: Text


class Deliverable(Body, frozen=True):
    """About the document that meets one of a contract's obligations."""

    label = "deliverable"

    issued_at: Time
    contract: Text
    obligation: Text


class Candidate(_Strict, frozen=True):
    id: Text
    objective: float | str | None = None
    failure: str = ""
    configuration: codec.Digest | None = None
    component_set: codec.Digest | None = None
    saw_test_set: bool | None = None
    """Unstated is not the same as no."""


class Population(_Strict, frozen=True):
    role: Literal["development", "test", "unknown"]
    digest: codec.Digest | None = None


class Package(_Strict, frozen=True):
    id: Text
    training_manifest: codec.Digest


class Selection(Body, frozen=True):
    """About a bundle: every candidate that was tried, and the rule that picked this one."""

    label = "selection"
    role = trust.Role.BUILDER

    issued_at: Time
    attempted: int
    candidates: tuple[Candidate, ...]
    objective: Text
    direction: Literal["minimize", "maximize"]
    population: Population
    winner: Text
    program: codec.Digest | None = None
    tie_break: Literal["lowest-id", "first-listed"] = "lowest-id"
    tolerance: Annotated[float, msgspec.Meta(ge=0)] = 0.0
    packages: tuple[Package, ...] = ()
    """Those registered before the test set was opened."""
    results: tuple[str, ...] = ()
    """The package that each reported result is of."""
    allowed_manifests: tuple[codec.Digest, ...] = ()


BODIES: tuple[type[Body], ...] = (
    Approval,
    Build,
    Conflict,
    DataUse,
    Declaration,
    Deliverable,
    Evaluation,
    Hold,
    Reinstatement,
    Rejection,
    Resolution,
    Retirement,
    Selection,
    Supersession,
    Tombstone,
    Waiver,
)
_DECODERS = {body.predicate_type(): msgspec.json.Decoder(body) for body in BODIES}


class Claim:
    """A parsed claim. Parsing says nothing about who signed it."""

    __slots__ = ("body", "digest", "id", "predicate_type", "subjects", "text", "verified")

    def __init__(self, text: str) -> None:
        payload = envelopes.parse(text).payload
        statement = statements.parse(payload)
        decoder = _DECODERS.get(statement.predicate_type)
        self.text = text
        self.id = records.digest(text)
        """Names this very signature. First sightings go by it."""
        self.digest = codec.digest(payload)
        """Names the statement, so that wrapping or signing it anew escapes no withdrawal."""
        self.subjects = frozenset(statement.digests)
        self.predicate_type = statement.predicate_type
        self.body: Body | None = decoder and codec.decode(bytes(statement.predicate), decoder)
        self.verified: dict[str, bool] = {}
        """The result of each signature check so far, by key. It cannot change."""


class Folder:
    """The claims of one object, parsed when first needed."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts

    @classmethod
    def of(cls, claim: Claim) -> Folder:
        """One that is already parsed, so that its signature checks are not made again."""
        folder = cls([claim.text])
        folder.parsed = ([claim], {})
        return folder

    @functools.cached_property
    def parsed(self) -> tuple[list[Claim], dict[str, errors.InputError]]:
        """The readable claims, and the error of each other one by the digest of its text."""
        readable, unreadable = [], {}
        for text in sorted(set(self.texts)):
            try:
                readable.append(Claim(text))
            except errors.InputError as error:
                unreadable[records.digest(text)] = error
        return readable, unreadable


def statement(subjects: Sequence[tuple[str, str]], body: Body) -> bytes:
    """The unsigned in-toto statement about these (name, digest) pairs."""
    codec.decode(codec.canonical(body), _DECODERS[body.predicate_type()])
    return statements.write(sorted(set(subjects)), body.predicate_type(), body)


def sign(subjects: Sequence[tuple[str, str]], body: Body, key: keys.PrivateKey) -> str:
    return envelopes.seal(statement(subjects, body), key)
