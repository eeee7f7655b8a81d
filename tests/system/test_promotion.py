"""Only the verified files serve, and what the operator keeps of a promotion outlasts git."""

import re
import time
from datetime import UTC, datetime, timedelta

from modelseal.core import claims, codes, reasons
from tests import builder
from tests.system import serving

Code = codes.Code
Reason = reasons.Reason


def test_kubectl_waits_for_a_release_and_lists_its_state(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    r7 = site.draft("r7", rollback=site.draft("r6"))
    unapproved = site.draft("r8", rollback=r7)
    unapproved.approvers = []
    system.cluster.apply(unapproved.release())
    site.deploy(r7)
    wait = ["wait", "--for=condition=Ready", f"--namespace={namespace}"]
    system.cluster.kubectl(*wait, "modelrelease/r7", "--timeout=60s")
    site.await_promoted(r7)
    site.await_reason(unapproved, Code.APPROVAL_MISSING)
    assert system.cluster.kubectl(*wait, "modelrelease/r8", "--timeout=0", check=False).returncode

    lines = system.cluster.kubectl("get", "modelreleases", f"--namespace={namespace}").stdout.splitlines()
    header, _, promoted, refused = (re.split(r" {2,}", line) for line in lines)
    assert header[:7] == ["NAME", "BUNDLE", "PHASE", "VERIFIED", "ROLLBACK", "NEXT EXPIRY", "REASON"]
    assert promoted[:5] == ["r7", r7.digest[:19], "Promoted", "True", "Verified"]
    assert datetime.fromisoformat(promoted[5]) == builder.NOW + 90 * builder.DAY
    assert refused[2:4] == ["Evaluated", "False"]


def test_other_files_keep_the_pod_from_starting_and_are_named(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    spoiled = {
        "one-byte": ("model.onnx", "encodes"),
        "one-more": ("chat_template.jinja", "{{ anything }}"),
        "older-head": ("head.json", "head-r6"),
    }
    drafts = {model: site.draft(model, model=model) for model in spoiled}
    for model, (path, text) in spoiled.items():
        site.store(drafts[model], {path: text})
    system.cluster.apply([manifest for draft in drafts.values() for manifest in site.manifests(draft)])

    for model, (path, _) in spoiled.items():
        assert path in site.await_reason(drafts[model], Reason.PIN_CHECK_FAILED, "PodsVerified")["message"]
        (server,) = site.pods(drafts[model])[0]["status"]["containerStatuses"]
        assert server["state"]["waiting"]["reason"] == "PodInitializing"
    assert not site.retained()


def test_one_releases_head_with_anothers_tokenizer_is_refused(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    r6 = site.draft("r6")
    r7 = site.draft("r7", rollback=r6)
    mix = site.draft("mix", rollback=r6)
    mix.nodes = r6.nodes | {"tokenizer": r7.nodes["tokenizer"]}
    mix.files, mix.config = r6.files | {"tokenizer.json": r7.files["tokenizer.json"]}, r6.config
    borrowed = mix.release()
    borrowed["spec"]["claims"] = list({**r7.claims, **r6.claims}.values())
    system.cluster.apply([*r7.releases(), borrowed, *mix.config_maps()])

    refusal = system.cluster.apply(mix.deployment(), check=False).stderr
    assert Code.EVALUATION_OF_OTHER_BUNDLE in refusal
    assert Code.APPROVAL_OF_OTHER_BUNDLE in refusal
    assert site.get("deployment") is None


def test_pruning_a_judgement_changes_no_verdict(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    r7 = site.draft("r7")
    system.cluster.apply([r7.release(), *r7.config_maps()])
    system.cluster.apply(r7.deployment(), "--dry-run=server")
    denial = claims.DataUse(builder.NOW, "denied", (builder.USE,))
    judgement = builder.judgement("data-office", r7.content("source"), denial)
    name = f"judgement/{judgement['metadata']['name']}"
    system.cluster.apply(judgement)
    system.cluster.kubectl("wait", "--for=condition=Ready", name, "--timeout=60s")
    site.delete(name)

    # A release that is new to the webhook and the operator has no earlier verdict to repeat.
    again = site.draft("again")
    again.nodes["source"] = r7.nodes["source"]
    system.cluster.apply([again.release(), *again.config_maps()])
    for draft in (again, r7):
        site.await_reason(draft, Code.USE_DENIED)
        assert Code.USE_DENIED in system.cluster.apply(draft.deployment(), check=False).stderr


def test_a_retired_approvers_earlier_approval_stands(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    r7 = site.draft("r7")
    system.cluster.apply(r7.release())
    approval = claims.Claim(r7.claims["approval:ana"]).id

    def sighted():
        copies = system.cluster.items("retentions", system.home)
        return any(approval in copy["spec"].get("sightings", ()) for copy in copies)

    serving.eventually(sighted)
    end = datetime.now(UTC) + timedelta(seconds=1)
    site.policy.identity("ana")["grants"][0]["notAfter"] = end.isoformat()
    system.cluster.apply(site.policy.manifests())
    time.sleep(2)

    backdated = site.draft("r8", rollback=r7)
    system.cluster.apply(backdated.release())
    site.await_reason(backdated, Code.SIGNER_LACKS_ROLE)
    site.deploy(r7)
    site.await_promoted(r7)
    assert site.condition("modelrelease", "r7", "Verified")["status"] == "True"


def test_only_the_last_three_promotions_are_kept_with_their_rollback_and_those_in_use(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    r0 = site.draft("r0")
    system.cluster.apply(r0.release())
    for names in (["r1", "r2"], ["r3", "r4", "r5"]):
        drafts = [site.draft(name, rollback=r0) for name in names]
        for draft in drafts:
            deployment = serving.workload(draft, "Deployment", draft.name)
            system.cluster.apply([draft.release(), *draft.config_maps(), deployment])
        for draft in drafts:
            site.await_promoted(draft)

    site.delete(*(f"deployment/r{number}" for number in (2, 3, 4, 5)))
    serving.eventually(lambda: site.retained().keys() == {"r0", "r1", "r3", "r4", "r5"})
    site.delete("deployment/r1")
    serving.eventually(lambda: site.retained().keys() == {"r0", "r3", "r4", "r5"})
