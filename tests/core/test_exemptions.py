"""Pods with no bundle, withdrawn images and break-glass."""

import pytest

from modelseal.api import base
from modelseal.core import claims, codec, kserve
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, sha
from tests.core.pods import CASES, PROXY, TOOL, admit, bare, draft, edited, refused


@pytest.mark.parametrize(
    ("pod", "exempt"),
    [
        (bare(TOOL), True),
        (bare(TOOL, PROXY), True),
        (bare(PROXY), False),
        (bare(), False),
        (bare(TOOL | {"args": ["--serve"]}), False),
        (bare(TOOL | {"image": "tools.example/backup:latest"}), False),
        (bare(TOOL, initContainers=[TOOL | {"command": ["sh"]}]), False),
        (bare(TOOL, volumes=[{"name": "m", "image": {"reference": "x@" + sha("m")}}]), False),
    ],
)
def test_a_pod_with_no_bundle_must_be_exempt_by_image_command_and_args(pod, exempt):
    assert refused(draft(), pod) == (set() if exempt else {Code.BUNDLE_NOT_NAMED})


def test_a_withdrawn_image_is_refused_as_a_sidecar_a_checker_or_an_exempt_program():
    release = draft()
    with_proxy = edited(release, lambda p: p.add(PROXY))
    for pod, image in [(with_proxy, "proxy"), (with_proxy, "checker"), (bare(TOOL), "backup")]:
        assert refused(release, pod, builder.withdrawal(sha(image))) == {Code.WITHDRAWN}


def test_a_withdrawn_bundle_is_named_as_such_when_its_release_is_gone():
    release = draft()
    judge = builder.judge(*release.policy.manifests(), builder.withdrawal(release.digest))
    found = judge.admit_manifest("prod", release.template(), NOW).findings
    assert {finding.code for finding in found} == {Code.WITHDRAWN, Code.RELEASE_MISSING}


def break_glass(subjects, code):
    body = claims.Waiver(NOW, code.value, ("prod",), "outage", ("paired",), NOW + DAY)
    return builder.judgement("on-call", subjects, body)


def test_break_glass_admits_named_images_until_it_expires():
    release, shell = draft(), TOOL | {"command": ["sh"]}
    leave = break_glass(sha("backup"), Code.BUNDLE_NOT_NAMED)
    assert [notice.code for notice in admit(release, bare(shell), leave).notices] == [Code.BUNDLE_NOT_NAMED]
    assert refused(release, bare(shell), leave) == set()
    assert refused(release, bare(shell), leave, at=NOW + DAY) == {Code.BUNDLE_NOT_NAMED}
    for name in ("a", "b", "c", "d"):
        assert refused(release, bare(shell, shell | {"image": "x@" + sha(name)}), leave) == {Code.BUNDLE_NOT_NAMED}


def test_break_glass_can_waive_one_difference_of_a_bound_pod():
    release = draft()
    pod = edited(release, CASES["args"][0])
    admission = admit(release, pod, break_glass(release.digest, Code.FIELD_DIFFERS))
    assert (admission.findings, admission.bound, len(admission.notices)) == ((), True, 1)


def test_a_placeholder_exempts_only_a_template():
    pod = bare(TOOL, PROXY | {"image": "auto"})
    assert refused(draft(), pod, template=True) == set()
    admission = admit(draft(), pod)
    assert ([finding.code for finding in admission.findings], admission.bound) == ([Code.BUNDLE_NOT_NAMED], False)


def test_a_withdrawn_image_is_named_in_a_pod_of_an_unknown_bundle_and_only_once_it_takes_effect():
    release = draft()
    pod = bare(TOOL) | {"metadata": {"annotations": {base.BUNDLE_ANNOTATION: sha("unknown")}}}
    gone = builder.withdrawal(sha("backup"), effectiveAt=(NOW + DAY).isoformat())
    assert refused(release, pod, gone) == {Code.RELEASE_MISSING}
    admission = admit(release, pod, gone, at=NOW + DAY)
    assert {(f.code, f.ends) for f in admission.findings} == {(Code.RELEASE_MISSING, False), (Code.WITHDRAWN, True)}
    assert (admission.bundle, admission.notices, admission.title) == (sha("unknown"), (), codec.short(sha("unknown")))


@pytest.mark.parametrize("mode", ["Enforce", "Warn"])
def test_every_admission_carries_the_contracts_mode(mode):
    release = draft(mode=mode)
    unknown = edited(release, CASES["an unknown bundle"][0])
    for pod in (release.template(), unknown, bare(TOOL), bare(PROXY), {"spec": 3}):
        assert admit(release, pod).mode == mode


def test_with_no_contract_a_pod_with_no_bundle_is_refused_outright():
    admission = builder.judge(builder.Policy().manifests()[0]).admit_manifest("prod", bare(TOOL), NOW)
    assert (admission.mode, [finding.code for finding in admission.findings]) == ("Enforce", [Code.CONTRACT_MISSING])


def test_a_reinstated_image_runs_again():
    release = draft()
    gone = builder.withdrawal(sha("proxy"), "proxy")
    back = builder.judgement("governance", sha("proxy"), claims.Reinstatement(NOW, "proxy", "a false alarm"))
    for pod in (edited(release, lambda p: p.add(PROXY)), bare(TOOL, PROXY)):
        assert (refused(release, pod, gone), refused(release, pod, gone, back)) == ({Code.WITHDRAWN}, set())


def test_a_withdrawn_image_is_reported_beside_whatever_else_is_wrong():
    gone = builder.withdrawal(sha("proxy"))
    release, strict = draft(), draft(exemptions=[TOOL | {"requireInputs": True}])
    pod = edited(release, lambda p: [p.add(PROXY), CASES["args"][0](p)])
    assert refused(release, pod, gone) == {Code.WITHDRAWN, Code.FIELD_DIFFERS}
    assert refused(strict, bare(TOOL, PROXY), gone) == {Code.WITHDRAWN, Code.INPUTS_NOT_NAMED}
    found = builder.judge(gone).admit_manifest("prod", bare(PROXY), NOW).findings
    assert {finding.code for finding in found} == {Code.WITHDRAWN, Code.CONTRACT_MISSING}


def test_a_withdrawn_sidecar_ends_a_pod_whose_release_is_refused_and_has_not_ended():
    release = draft()
    pod = edited(release, lambda p: p.add(PROXY))
    found = admit(release, pod, builder.withdrawal(sha("proxy")), at=NOW + 90 * DAY).findings
    assert {(f.code, f.ends) for f in found} == {(Code.APPROVAL_EXPIRED, False), (Code.WITHDRAWN, True)}


def test_a_bundles_own_withdrawn_image_is_reported_once():
    release = draft()
    found = admit(release, release.template(), builder.withdrawal(release.content("image"))).findings
    assert [finding.code for finding in found] == [Code.WITHDRAWN]


@pytest.mark.parametrize("what", ["sidecar", "exempt program", "unknown bundle", "image of an unknown bundle"])
def test_a_withdrawal_outside_any_release_holds_from_its_date_until_it_is_lifted(what):
    release = draft()
    unknown = bare(TOOL) | {"metadata": {"annotations": {base.BUNDLE_ANNOTATION: sha("unknown")}}}
    pod, subject = {
        "sidecar": (edited(release, lambda p: p.add(PROXY)), sha("proxy")),
        "exempt program": (bare(TOOL), sha("backup")),
        "unknown bundle": (unknown, sha("unknown")),
        "image of an unknown bundle": (unknown, sha("backup")),
    }[what]
    gone = builder.withdrawal(subject, "gone", effectiveAt=(NOW + DAY).isoformat())
    back = builder.judgement("governance", subject, claims.Reinstatement(NOW, "gone", "a false alarm"))
    assert Code.WITHDRAWN not in refused(release, pod, gone)
    assert Code.WITHDRAWN in refused(release, pod, gone, at=NOW + DAY)
    assert Code.WITHDRAWN not in refused(release, pod, gone, back, at=NOW + DAY)


def test_an_unreadable_pod_is_refused_as_a_whole():
    admission = admit(draft(), {"spec": 3})
    assert ([(f.code, f.subject) for f in admission.findings], admission.bound) == (
        [(Code.FIELD_REFUSED, "spec")],
        False,
    )


def test_a_kserve_template_is_judged_with_the_containers_that_its_pods_will_get():
    release, uri = draft(), "oci://models.example/triage@" + sha("model")
    release.container["name"] = kserve.SERVER
    pod = edited(release, lambda p: p["metadata"]["annotations"].update({kserve.SOURCE_ANNOTATION: uri}))
    assert refused(release, pod) == set()
    assert Code.CONTAINER_UNKNOWN in refused(release, pod, template=True)
    assert Code.FIELD_DIFFERS in refused(release, {"metadata": pod["metadata"]}, template=True)


def test_a_withdrawn_image_is_known_by_its_bare_digest_too():
    pod = bare(TOOL | {"image": sha("backup")})
    assert refused(draft(), pod, builder.withdrawal(sha("backup"))) == {Code.WITHDRAWN, Code.BUNDLE_NOT_NAMED}


def test_a_pod_is_bound_even_to_a_refused_release_unless_there_is_no_policy_to_bind_it_by():
    release = draft()
    pod = edited(release, CASES["args"][0])
    assert refused(release, pod, at=NOW + 90 * DAY) == {Code.APPROVAL_EXPIRED, Code.FIELD_DIFFERS}
    judge = builder.judge(*release.policy.manifests()[:2], release.release(), builder.withdrawal(sha("other")))
    assert [finding.code for finding in judge.admit_manifest("prod", pod, NOW).findings] == [Code.TRUST_MISSING]
