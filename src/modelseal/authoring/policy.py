"""The contract and trust that a workspace is written for, and what the one verifier says of it there."""

import os
from collections.abc import Iterable
from datetime import datetime

from modelseal import errors, snapshot
from modelseal.api import base, release, trust
from modelseal.authoring import workspace
from modelseal.core import case, claims, clock, closure, verdict

CLUSTER = "cluster"


class Policy:
    def __init__(self, target: workspace.Workspace, source: str | None = None, namespace: str | None = None) -> None:
        """`source` is a file, a folder or `cluster`. Both it and `namespace` default to the release file's."""
        index = target.index()
        source = source or (index.policy if index.policy == CLUSTER else os.path.relpath(target.folder / index.policy))
        if source != CLUSTER and not os.path.exists(source):
            raise errors.InputError(f"{source}: there is no such policy. Pass --policy FILE, or --policy {CLUSTER}.")
        self.source = source
        self._snapshot = snapshot.from_cluster(pods=False) if source == CLUSTER else snapshot.from_files([source])
        self.verifier = self._snapshot.verifier
        known = self._snapshot.world
        labelled = ", ".join(sorted(known.labels)) or "none"
        self.namespace = namespace or index.namespace or labelled
        if self.namespace not in known.labels:
            raise errors.InputError(
                f"{source}: the namespaces with the label {base.CONTRACT_LABEL} are: {labelled}. "
                "Name one with -n, or as `namespace` in the release file."
            )
        self.contract_name = known.labels[self.namespace]
        terms = known.contracts.get(self.contract_name)
        if terms is None or terms.trust_policy not in known.trust:
            missing = f"TrustPolicy {terms.trust_policy}" if terms else f"ClosureContract {self.contract_name}"
            raise errors.InputError(f"{source}: the namespace {self.namespace} needs the {missing}. Add it.")
        self.terms, self.trust = terms, known.trust[terms.trust_policy]

    def put(self, subject: closure.Closure, texts: Iterable[str] | None = None) -> None:
        """Take a release as applied, perhaps with other claims than its own."""
        spec = subject.spec if texts is None else subject.spec.model_copy(update={"claims": list(texts)})
        self._snapshot.world.put(manifest(subject.name, spec, self.namespace))

    def case(self, name: str, at: datetime) -> case.Case:
        hearing, live = self.verifier.hearing(self.namespace, at), self._snapshot.world.live(self.namespace, name)
        found = hearing.candidate_case(live) if live else None
        assert found is not None
        return found

    def verdict(self, target: workspace.Workspace, at: datetime) -> verdict.Verdict:
        """On a workspace as it stands, with its rollbacks beside it."""
        for each in with_rollbacks(target):
            self.put(each)
        return verdict.judge(self.case(target.name, at))[0]

    def signer(self, claim: claims.Claim, at: datetime) -> str:
        """Who signed it. Raises InputError if the claim would spoil a release, or count for nothing."""
        signer, role = self.trust.signer(claim), claim.body.role if claim.body else None
        if signer is None and (hinted := self.trust.hinted(claim)):
            raise errors.InputError(f"{hinted.identity.name}'s signature is wrong: the claim changed after signing")
        if signer is None:
            raise errors.InputError(
                f"{self.source} trusts nobody with this key. Use another, or have it listed: "
                f"modelseal keygen NAME --public FILE.pub --role {role or 'ROLE'}"
            )
        name, any_role = signer.identity.name, isinstance(claim.body, claims.Supersession)
        if role and not any_role and not signer.holds(role, None, clock.Clock(at)):
            raise errors.InputError(f"{name} does not hold the role {role} in {self.source}. Ask someone who does.")
        return name

    def trust_key(self, name: str, pem: str, role: trust.Role) -> None:
        """In memory only, to try out a claim that its real signer has yet to sign."""
        identity = trust.Identity(name=name, keys=[pem], grants=[trust.Grant(role=role)])
        spec = self.trust.spec.model_copy(update={"identities": [*self.trust.spec.identities, identity]})
        metadata = {"name": self.terms.trust_policy}
        self._snapshot.world.put({"kind": "TrustPolicy", "metadata": metadata, "spec": spec.manifest()})


def manifest(name: str, spec: release.ReleaseSpec, namespace: str) -> snapshot.Manifest:
    fields = {key: value for key, value in spec.manifest().items() if value}
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": base.API_VERSION, "kind": "ModelRelease", "metadata": metadata, "spec": fields}


def with_rollbacks(target: workspace.Workspace) -> list[closure.Closure]:
    """The releases beside it that its approvals or its release file name as the rollback, then the release."""
    own = target.closure()
    bodies = (claim.body for claim in own.claims.parsed[0] if own.digest in claim.subjects)
    approved = {body.rollback for body in bodies if isinstance(body, claims.Approval) and body.rollback}
    if approved:
        return [*(other.closure() for other in target.siblings() if other.index().bundle in approved), own]
    planned = target.index().rollback
    return [*(other.closure() for other in target.siblings() if other.name == planned), own]
