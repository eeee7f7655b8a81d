"""The one verifier. The CLI, the webhook and the operator all ask it, and pass in the time."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from modelseal import errors
from modelseal.api import base, contract
from modelseal.core import codec, codes, findings, inputs, kserve, standing, waivers, world
from modelseal.core.binding import freedom, match, podspec, serving

Code = codes.Code
Finding = findings.Finding
Findings = tuple[Finding, ...]
Hearing = standing.Hearing
Standing = standing.Standing


class Admission(msgspec.Struct, frozen=True):
    """The verdict on one pod or template. The contract's mode says what comes of it."""

    mode: str
    findings: Findings = ()
    notices: Findings = ()
    bundle: str = ""
    title: str = ""
    """The bundle and its release's name, for people."""
    bound: bool = True
    """Whether the pod is what it claims to be, whatever the release's gates say."""

    @property
    def admitted(self) -> bool:
        return not self.findings


class Memo(NamedTuple):
    """A standing, and the interval in which the gates would say the same again."""

    standing: Standing
    since: datetime
    until: datetime
    admission: Admission
    """That of a pod that binds."""
    bindings: list[match.Binding]


class Verifier:
    """A verdict is reused only while nothing that it looked at has changed: no object, and no deadline."""

    def __init__(self, known: world.World) -> None:
        self.world = known
        self._epoch = -1
        self._memos: dict[str, tuple[int | None, dict[str, Memo]]] = {}
        self._catalogues: dict[str, tuple[tuple[int, int | None], inputs.Catalogue]] = {}

    def hearing(self, namespace: str, at: datetime) -> Hearing:
        return Hearing(self.world, namespace, at)

    def _shelf(self, namespace: str) -> dict[str, Memo]:
        """Taken before judging, so that a verdict which raced with a change lands on a discarded shelf."""
        if self._epoch != (overall := self.world.epoch):
            self._memos, self._epoch = {}, overall
        epoch, entry = self.world.epochs.get(namespace), self._memos.get(namespace)
        if entry is None or entry[0] != epoch:
            entry = self._memos[namespace] = (epoch, {})
        return entry[1]

    def recall(self, namespace: str, bundle: str, at: datetime) -> Memo | None:
        """The memo, if having it takes no work."""
        memo = self._shelf(namespace).get(bundle)
        return memo if memo and memo.since <= at < memo.until else None

    def memo(self, namespace: str, bundle: str, at: datetime) -> Memo | None:
        """None if nothing is known of the bundle."""
        if memo := self.recall(namespace, bundle, at):
            return memo
        shelf, hearing = self._shelf(namespace), self.hearing(namespace, at)
        found = hearing.standing(bundle)
        if found is None:
            return None
        refusals = _with_way_back(found, hearing) if found.ended else found.findings
        ruling = found.ruling
        admission = Admission(self.mode(namespace), refusals, ruling.verdict.notices, bundle, ruling.release.title)
        bindings = _bindings(found, hearing.terms, self.checker_images(namespace))
        shelf[bundle] = Memo(found, hearing.time.since, hearing.time.until, admission, bindings)
        return shelf[bundle]

    def standing(self, namespace: str, bundle: str, at: datetime) -> Standing | None:
        memo = self.memo(namespace, bundle, at)
        return memo.standing if memo else None

    def mode(self, namespace: str) -> str:
        terms = self.world.contracts.get(self.world.labels.get(namespace, ""))
        return terms.mode if terms else "Enforce"

    def checker_images(self, namespace: str) -> list[str]:
        """The images that may run the pin check. The preferred one is last."""
        terms = self.world.contracts.get(self.world.labels.get(namespace, ""))
        trusted = self.world.trust.get(terms.trust_policy) if terms else None
        return [*(trusted.spec.checker_images if trusted else ()), *self.world.checker_images]

    def admit_manifest(
        self, namespace: str, manifest: Mapping[str, Any], at: datetime, template: bool = False
    ) -> Admission:
        """Judge a pod, or with `template` a workload's pod template, given as plain data."""
        try:
            return self.admit(namespace, podspec.convert(manifest), at, template)
        except errors.InputError as error:
            return self.unreadable(namespace, error)

    def unreadable(self, namespace: str, error: errors.InputError) -> Admission:
        finding = Finding(Code.FIELD_REFUSED, "spec", f"a field cannot be checked: {error}")
        return Admission(self.mode(namespace), (finding,), bound=False)

    def admit(self, namespace: str, pod: podspec.Template, at: datetime, template: bool = False) -> Admission:
        bundle = pod.metadata.annotations.get(base.BUNDLE_ANNOTATION)
        if bundle is None:
            return self._unbundled(namespace, pod, at, template)
        memo = self.memo(namespace, bundle, at)
        if memo is None:
            return self._unknown(namespace, bundle, pod, at)
        return self.bind(namespace, memo, pod, at, template)

    def bind(self, namespace: str, memo: Memo, pod: podspec.Template, at: datetime, template: bool) -> Admission:
        """The rest of `admit`, given the memo of the pod's bundle. It judges no release, so it is always quick."""
        if template and (uri := pod.metadata.annotations.get(kserve.SOURCE_ANNOTATION)):
            pod = podspec.convert(kserve.with_modelcar(msgspec.json.decode(msgspec.json.encode(pod)), uri))
        found: list[Finding] = []
        for binding in memo.bindings:
            if not (found := binding.check(pod, template)):
                break
        if self.world.withdrawals and not memo.standing.ended:
            found += self._withdrawn_images(namespace, pod, at)
        if not found:
            return memo.admission
        waived = waivers.apply(found, memo.standing.ruling.verdict.exceptions)
        return msgspec.structs.replace(
            memo.admission,
            findings=findings.ordered([*memo.admission.findings, *waived.remaining]),
            notices=(*memo.admission.notices, *waived.notices),
            bound=not waived.remaining,
        )

    def _unknown(self, namespace: str, bundle: str, pod: podspec.Template, at: datetime) -> Admission:
        title = codec.short(bundle)
        found = [Finding(Code.RELEASE_MISSING, bundle, f"no ModelRelease in {namespace} holds this bundle")]
        found += self._withdrawn(namespace, {bundle: "the bundle"}, at)
        found += self._withdrawn_images(namespace, pod, at)
        return Admission(self.mode(namespace), findings.ordered(found), (), bundle, title)

    def _unbundled(self, namespace: str, pod: podspec.Template, at: datetime, template: bool) -> Admission:
        hearing = self.hearing(namespace, at)
        found = list(self._withdrawn_images(namespace, pod, at))
        if not hearing.terms:
            found += hearing.no_policy().findings
        elif not (exemptions := _exemptions(hearing.terms, pod.spec, template)):
            message = f"it has no annotation {base.BUNDLE_ANNOTATION}, and the contract does not exempt it"
            found.append(Finding(Code.BUNDLE_NOT_NAMED, base.BUNDLE_ANNOTATION, message))
        elif any(exemption.require_inputs for exemption in exemptions):
            named = pod.metadata.annotations.get(base.INPUTS_ANNOTATION, "")
            found += inputs.check(hearing, self._catalogue(hearing), named)
        if not found:
            return Admission(self.mode(namespace))
        images = {serving.digest_of(image) or image for image in serving.pod_images(pod.spec)}
        offered = waivers.in_force(hearing.cluster_docket(), min(images, default=""), namespace)
        waived = waivers.apply(found, [signed for signed in offered if images <= signed.claim.subjects])
        remaining, notices = findings.ordered(waived.remaining), tuple(waived.notices)
        return Admission(self.mode(namespace), remaining, notices, bound=not remaining)

    def _catalogue(self, hearing: Hearing) -> inputs.Catalogue:
        epochs = (self.world.epoch, self.world.epochs.get(hearing.namespace))
        cached = self._catalogues.get(hearing.namespace)
        if cached is None or cached[0] != epochs:
            cached = self._catalogues[hearing.namespace] = (epochs, inputs.Catalogue(hearing))
        return cached[1]

    def _withdrawn_images(self, namespace: str, pod: podspec.Template, at: datetime) -> Iterator[Finding]:
        """Sidecars, checkers and exempt programs are in no bundle, and can be withdrawn all the same."""
        images = {serving.digest_of(image) or image: image for image in serving.pod_images(pod.spec)}
        return self._withdrawn(namespace, images, at)

    def _withdrawn(self, namespace: str, named: Mapping[str, str], at: datetime) -> Iterator[Finding]:
        for digest, what in named.items():
            if digest in self.world.withdrawals:
                for name, spec in self.hearing(namespace, at).cluster_docket().withdrawals(digest):
                    yield Finding(Code.WITHDRAWN, digest, f"{what} is withdrawn by {name}: {spec.reason}", ends=True)


def _exemptions(terms: contract.ContractSpec, spec: podspec.PodSpec, template: bool) -> list[contract.Exemption]:
    """The entries that exempt a pod. Empty unless each of its containers is one of them, or a sidecar."""
    used = []
    for container in spec.every_container():
        if entry := freedom.program(terms.exemptions, container):
            used.append(entry)
        elif not freedom.program(terms.sidecars, container, template):
            return []
    return [] if any(volume.image for volume in spec.volumes) else used


def _bindings(found: Standing, today: contract.ContractSpec | None, checkers: list[str]) -> list[match.Binding]:
    """A pod may bind under the retained contract or today's, so that an edit stops no restart.

    There are none only where the release is refused for a reason that cannot be waived.
    """
    bundle = found.ruling.release.bundle
    unreadable = any(f.code is Code.SERVING_UNBINDABLE or f.gate is codes.Gate.POLICY for f in found.findings)
    if not bundle or unreadable:
        return []
    contracts = [today] if today else []
    if found.kept:
        checkers = [*checkers, *found.kept.spec.trust.checker_images]
        contracts += [found.kept.spec.contract] if found.kept.spec.contract != today else []
    return [match.Binding(bundle, terms, checkers) for terms in contracts]


def _with_way_back(found: Standing, hearing: Hearing) -> Findings:
    """Tell whoever applies an ended release which one to commit in its place."""
    prior = hearing.standing(found.rollback) if found.rollback else None
    if not prior or not prior.admitted:
        return found.findings
    advice = f"Commit its approved rollback, {prior.ruling.release.name}, in its place."
    return tuple(
        msgspec.structs.replace(finding, advice=advice if finding.code is Code.WITHDRAWN else f"{finding.fix} {advice}")
        if finding.ends
        else finding
        for finding in found.findings
    )
