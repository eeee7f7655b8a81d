"""A claim of every type, with every field set, about one release."""

from modelseal.core import claims, publication
from tests import builder
from tests.builder import DAY, NOW, sha

_SIGNERS = {role: name for name, role in reversed(builder.ROLES.items())}


def signer(body):
    return _SIGNERS[body.role]


def every_claim(draft):
    """By label, the digest that each is about and its body."""
    issued, later, source = NOW - DAY, NOW + 30 * DAY, draft.content("source")
    own = {name: claims.Claim(text).body for name, text in draft.claims.items()}
    evaluation = builder.changed(
        own["evaluation"],
        metrics={"f1": 0.93, "loss": "NaN", "auc": None},
        split="test",
        cohorts={"en": claims.Cohort(120, {"f1": 0.95}), "de": claims.Cohort(80, {"f1": 0.9})},
        evaluator="evaluate.py",
        predictions=sha("predictions"),
        probes=(claims.Probe(8080, "/classify", {"label": "billing", "score": 0.5}, "POST", '{"text":"é"}', 0.01),),
    )
    approval = builder.changed(own["approval:ana"], conditions=("watch the queue",), not_before=issued)
    positions = (claims.Position("MIT", "the card"), claims.Position("CC-BY-4.0", "the archive"))
    conflict = claims.Conflict(issued, "licence", positions)
    waiver = claims.Waiver(issued, "PermissionExpired", (builder.NAMESPACE,), "renewing", ("review",), later, source)
    about = [
        (draft.digest, approval),
        (draft.content("adapter"), own[f"build:head-{draft.name}"]),
        (source, conflict),
        (source, claims.DataUse(issued, "denied", (builder.USE,), "CC-BY-4.0", "consent", issued, later)),
        (source, claims.Declaration(issued, "CC-BY-NC-4.0")),
        (sha("summary"), claims.Deliverable(issued, draft.policy.name, "summary")),
        (draft.digest, evaluation),
        (source, claims.Hold(issued, "litigation")),
        (source, claims.Reinstatement(issued, "consent", "consent was given again")),
        (draft.digest, claims.Rejection(issued, "too slow")),
        (claims.Claim(builder.sign("governance", source, conflict)).digest, claims.Resolution(issued, "MIT", "asked")),
        (draft.digest, claims.Retirement(issued, "replaced")),
        (draft.digest, _selection(draft)),
        (source, claims.Supersession(issued, "corrected", sha("corrected"))),
        (source, claims.Tombstone(issued, "40 rows", "an erasure request", ("training",))),
        (draft.digest, waiver),
    ]
    return {body.label: (subject, body) for subject, body in about}


def _selection(draft):
    candidates = (
        claims.Candidate("a", 0.2, "", sha("a"), publication.component_set(draft.closure), False),
        claims.Candidate("b", None, "diverged", sha("b"), None, False),
    )
    return claims.Selection(
        issued_at=NOW - DAY,
        attempted=2,
        candidates=candidates,
        objective="loss",
        direction="minimize",
        population=claims.Population("development", sha("validation")),
        winner="a",
        program=sha("search"),
        tie_break="first-listed",
        tolerance=0.001,
        packages=(claims.Package("first", sha("manifest")),),
        results=("first",),
        allowed_manifests=(sha("manifest"),),
    )


def thorough_policy():
    """One under which the optional checks run too."""
    rubric = {"thresholds": [{"metric": "f1", "min": 0.8}], "maxAgeDays": 60}
    duty = {"name": "summary", "due": (NOW - DAY).isoformat(), "deliverable": "a summary", "source": "the licence"}
    return builder.Policy(
        evaluations=[rubric],
        publication={"minReplications": 1},
        obligations=[duty],
        rules=[{"name": "sound", "anyOf": ["all-ancestors-valid", "predictions-kept", "sources-licensed", "has:code"]}],
        free={"secretEnv": ["TOKEN"], "env": ["ZONE"], "mounts": ["/var/run/mesh"]},
        sidecars=[{"name": "mesh", "image": "registry.example/mesh@" + sha("mesh"), "placeholder": "auto"}],
        exemptions=[{"name": "train", "image": "registry.example/train@" + sha("train"), "requireInputs": True}],
    )
