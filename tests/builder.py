"""One builder for a good release. A test makes a Draft, spoils one thing, and asserts the reason code.

    draft = builder.Draft("r7", rollback=builder.Draft("r6"))
    draft.evaluation["metrics"] = {"f1": 0.1}
    assert builder.codes(draft) == {Code.METRIC_FAILS_RUBRIC}

The lineage is: bundle > head > train > prepared > prepare > sources, with a tokenizer, weights, a
calibration in a ConfigMap and an image beside the head.
"""

import copy
import functools
from datetime import UTC, datetime, timedelta

import msgspec

from modelseal.api import base, contract, release, trust
from modelseal.core import builds, claims, closure, codec, records, rubrics, verifier, world
from modelseal.core.binding import compose, config, serving
from modelseal.core.signing import keys

NOW = datetime.now(UTC).replace(microsecond=0)
DAY = timedelta(days=1)
NAMESPACE = "prod"
USE = "triage"
CHECKER = "registry.example/modelseal@" + codec.digest(b"checker")
ROLES = {
    "trainer": "builder",
    "evaluator": "evaluator",
    "data-office": "data-office",
    "ana": "release-approver",
    "ben": "release-approver",
    "on-call": "exception-approver",
    "governance": "governance",
}


@functools.cache
def key(name):
    return keys.generate()


def sha(text):
    return codec.digest(text.encode())


def sign(signer, subjects, body):
    """A claim about one digest, or several."""
    subjects = [subjects] if isinstance(subjects, str) else subjects
    return claims.sign([("subject", digest) for digest in subjects], body, key(signer))


changed = msgspec.structs.replace


def resource(kind, name, spec, namespace=None):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": base.API_VERSION, "kind": kind, "metadata": metadata, "spec": spec}


def withdrawal(subject, name=None, **spec):
    spec = {"subject": subject, "reason": "consent was revoked"} | spec
    return resource("Withdrawal", name or f"withdraw-{subject[7:19]}", spec)


def judgement(signer, subjects, body):
    claim = sign(signer, subjects, body)
    return resource("Judgement", f"{body.label}-{sha(claim)[7:19]}", {"claim": claim})


class Policy:
    """A contract, its trust and a labelled namespace. Edit `contract` and `trust`, which are plain specs."""

    def __init__(self, name="standard", namespace=NAMESPACE, checker=CHECKER, **terms):
        self.name, self.namespace, self.checker = name, namespace, checker
        self.contract = {
            "revision": 1,
            "use": USE,
            "trustPolicy": name,
            "requires": [
                {"kind": "tokenizer", "via": "component"},
                {"kind": "dataset", "via": "trained-on", "under": "adapter"},
                {"kind": "code", "under": "adapter"},
                {"kind": "recipe", "under": "adapter"},
            ],
            "evaluations": [{"kind": "accuracy", "thresholds": [{"metric": "f1", "min": 0.8}]}],
        } | terms
        identities = [
            {"name": who, "keys": [key(who).public.pem], "grants": [{"role": role}]} for who, role in ROLES.items()
        ]
        self.trust = {"identities": identities, "checkerImages": [checker]}

    def identity(self, name):
        return next(identity for identity in self.trust["identities"] if identity["name"] == name)

    @property
    def terms(self):
        return contract.ContractSpec.model_validate(self.contract)

    def manifests(self):
        metadata = {"name": self.namespace, "labels": {base.CONTRACT_LABEL: self.name}}
        return [
            {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata},
            resource("ClosureContract", self.name, copy.deepcopy(self.contract)),
            resource("TrustPolicy", self.name, copy.deepcopy(self.trust)),
        ]


class Node:
    """A record to be. Edges are (type, node's key) or (type, node's key, role)."""

    def __init__(self, kind, name, *edges, **fields):
        self.kind, self.name, self.edges = kind, name, list(edges)
        self.fields = ({} if kind == "transformation" else {"content": sha(name)}) | fields


class Draft:
    """A release whose every part can be edited until it is used. Then it is built once."""

    def __init__(self, name="r7", rollback=None, policy=None, *, model="triage", image=None, source=None):
        self.name, self.rollback, self.model = name, rollback, model
        self.policy = policy or (rollback.policy if rollback else Policy())
        self.files = {
            "model.onnx": ("weights", "encoder"),
            "head.json": ("adapter", f"head-{name}"),
            "tokenizer.json": ("tokenizer", f"tokenizer-{name}"),
        }
        """Role and text, by path."""
        self.config = {"calibration.json": ("calibration", f"calibration-{name}")}
        self.image = image or "registry.example/triage@" + sha(f"image-{name}")
        self.nodes = {
            "shared": Node("dataset", "shared-source", licence="CC-BY-4.0"),
            "source": Node("dataset", f"source-{name}", licence="CC-BY-4.0"),
            "code": Node("code", "train.py"),
            "recipe": Node("recipe", f"recipe-{name}"),
            "prepare": Node(
                "transformation", f"prepare-{name}", ("derived-from", "shared"), ("derived-from", "source")
            ),
            "prepared": Node("dataset", f"prepared-{name}", ("produced-by", "prepare")),
            "train": Node(
                "transformation",
                f"train-{name}",
                ("trained-on", "prepared"),
                ("derived-from", "weights"),
                ("used-code", "code"),
                ("used-recipe", "recipe"),
            ),
            "weights": Node("weights", "encoder"),
            "adapter": Node("adapter", f"head-{name}", ("produced-by", "train")),
            "tokenizer": Node("tokenizer", f"tokenizer-{name}"),
            "calibration": Node("calibration", f"calibration-{name}"),
            "image": Node("image", f"image-{name}", content=serving.digest_of(self.image) or sha("tag")),
            "held-out": Node("dataset", "held-out", licence="CC-BY-4.0"),
        }
        self.components = {role: role for role in ("weights", "adapter", "tokenizer", "calibration", "image")}
        """The node in each role."""
        self.container = {
            "name": "server",
            "args": ["--models", "/models"],
            "env": [{"name": "THREADS", "value": "1"}],
            "ports": [{"containerPort": 8080}],
            "volumeMounts": [
                {"name": "models", "mountPath": "/models", "readOnly": True},
                {"name": "config", "mountPath": "/config"},
            ],
        }
        store = source or {"persistentVolumeClaim": {"claimName": "models"}}
        self.pod = {
            "metadata": {"labels": {"app": model}},
            "spec": {
                "containers": [self.container],
                "volumes": [{"name": "models", "emptyDir": {}}, {"name": "store", **store}],
            },
        }
        """The template before its image, its ConfigMap and the pin check are put in."""
        self.root = {"source": "store"}
        self.builder, self.evaluator, self.approvers = "trainer", "evaluator", ["ana"]
        self.evaluation, self.approval = {}, {}
        """Fields of these claims, over the good ones."""
        self.permissions = {node: {} for node in ("shared", "source", "held-out")}
        """Fields of the data-use claim, by node."""
        self.extra_claims = []
        self.written = {}

    def text(self, node):
        if node not in self.written:
            draft = self.nodes[node]
            edges = tuple(records.Edge(self.record(to), kind, *role) for kind, to, *role in draft.edges)
            self.written[node] = records.write(records.new(draft.kind, draft.name, edges=edges, **draft.fields))
        return self.written[node]

    def record(self, node):
        """The digest of a node's record."""
        return records.digest(self.text(node))

    def content(self, node):
        return self.nodes[node].fields["content"]

    @functools.cached_property
    def config_map(self):
        return config.freeze("triage", {name: text for name, (_, text) in self.config.items()})

    @functools.cached_property
    def bundle_text(self):
        def listed(entries):
            return {p: records.File(sha(text), role, len(text.encode())) for p, (role, text) in entries.items()}

        pod = copy.deepcopy(self.pod)
        pod["spec"]["containers"][0].setdefault("image", self.image)
        pod["spec"]["volumes"].append({"name": "config", "configMap": {"name": self.config_map.name}})
        bound = serving.of(pod, keep=[self.root.get("source", "")])
        roots = {"models": records.Root(listed(self.files), **self.root)} if self.files else {}
        bundle = records.Bundle(self.model, bound, roots, {self.config_map.name: listed(self.config)})
        edges = tuple(records.Edge(self.record(node), "component", role) for role, node in self.components.items())
        return records.write(records.new("bundle", self.name, edges=edges, bundle=bundle))

    @property
    def digest(self):
        return records.digest(self.bundle_text)

    @functools.cached_property
    def records(self):
        return [self.bundle_text, *map(self.text, self.nodes)]

    @functools.cached_property
    def closure(self):
        """Without claims."""
        spec = release.ReleaseSpec(bundle=self.digest, records=self.records, config=[self.config_map])
        return closure.Closure(self.name, spec)

    @functools.cached_property
    def claims(self):
        """The texts, by a name such as "build:head-r7", "use:source", "evaluation" or "approval:ana"."""
        signed, issued = {}, NOW - DAY
        for output in builds.outputs(self.closure.lineage):
            body = builds.provenance(output, self.builder)
            signed[f"build:{output.record.name}"] = sign(self.builder, output.record.content, body)
        for node, fields in self.permissions.items():
            good = {
                "decision": "permitted",
                "uses": (USE,),
                "licence": self.nodes[node].fields.get("licence", ""),
            }
            body = claims.DataUse(issued, **(good | fields))
            signed[f"use:{node}"] = sign("data-office", self.content(node), body)
        evidence = []
        for index, rubric in enumerate(self.policy.terms.evaluations):
            good = {"issued_at": issued, "kind": rubric.kind, "use": USE, "rubric": rubrics.digest(rubric)}
            good |= {"held_out": self.record("held-out"), "cases": 200, "metrics": {"f1": 0.91}}
            text = sign(self.evaluator, self.digest, claims.Evaluation(**(good | self.evaluation)))
            signed[f"evaluation:{rubric.kind}" if index else "evaluation"] = text
            evidence.append(claims.Claim(text).digest)
        good = {"issued_at": issued, "use": USE, "contract": self.policy.name, "revision": 1}
        good |= {"evidence": tuple(evidence), "not_after": NOW + 90 * DAY}
        good |= {"rollback": self.rollback.digest} if self.rollback else {"stop_plan": True}
        for name in self.approvers:
            signed[f"approval:{name}"] = sign(name, self.digest, claims.Approval(**(good | self.approval)))
        return signed

    def claim_digest(self, name):
        return claims.Claim(self.claims[name]).digest

    def release(self):
        texts = [*self.claims.values(), *self.extra_claims]
        spec = {"bundle": self.digest, "records": list(self.records), "claims": texts}
        return resource(
            "ModelRelease", self.name, spec | {"config": [self.config_map.manifest()]}, self.policy.namespace
        )

    def template(self):
        return compose.template(self.closure, self.pod, self.policy.terms, self.policy.checker)

    def config_maps(self):
        return [config.manifest(item, self.policy.namespace) for item in compose.config_maps(self.closure)]

    def deployment(self, name=None, replicas=1):
        spec = {
            "replicas": replicas,
            "selector": {"matchLabels": {"app": self.model}},
            "template": self.template(),
        }
        metadata = {"name": name or self.model, "namespace": self.policy.namespace}
        return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}

    def releases(self):
        """Its own ModelRelease, after those of its rollbacks."""
        return [*(self.rollback.releases() if self.rollback else ()), self.release()]

    def retention(self, promoted=True, **fields):
        """What the operator keeps of it."""
        kept = {
            "namespace": self.policy.namespace,
            "name": self.name,
            "model": self.model,
            "release": self.release()["spec"],
            "contractName": self.policy.name,
            "contract": self.policy.terms.manifest(),
            "trust": trust.TrustSpec.model_validate(self.policy.trust).manifest(),
            "verifiedAt": NOW.isoformat(),
            "promotedAt": NOW.isoformat() if promoted else None,
            "rollback": self.rollback.digest if self.rollback else None,
        }
        return resource("Retention", f"release-{self.digest[7:27]}", {"release": kept | fields}, "modelseal")


def good(policy=None):
    """r7, with r6 as its rollback."""
    return Draft("r7", rollback=Draft("r6", policy=policy))


def judge(*manifests):
    known = world.World()
    for manifest in manifests:
        known.put(manifest)
    return verifier.Verifier(known)


def standing(draft, *extra, at=NOW):
    """Later manifests replace earlier ones of the same name."""
    judged = judge(*draft.policy.manifests(), *draft.releases(), *extra)
    return judged.standing(draft.policy.namespace, draft.digest, at)


def codes(draft, *extra, at=NOW):
    return {finding.code for finding in standing(draft, *extra, at=at).findings}


def everything(draft):
    """The policy, the releases, the config and the Deployment."""
    return [*draft.policy.manifests(), *draft.releases(), *draft.config_maps(), draft.deployment()]
