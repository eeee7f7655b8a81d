"""Releases that are large in one way each. A shape takes a size and gives the manifests to verify."""

from modelseal.core import builds, claims, records, world
from tests import builder
from tests.builder import DAY, NOW, Node, sha

ISSUED = NOW - DAY
SHAPES = {}


def shape(size, admitted=True):
    """The function edits a good Draft, and may return manifests to add or replace. `size` is the most that is timed."""

    def register(function):
        def manifests(count):
            draft = builder.good()
            extra = list(function(draft, count) or ())
            return list({world.key_of(each): each for each in (*builder.everything(draft), *extra)}.values())

        SHAPES[function.__name__] = (manifests, size, admitted)
        return function

    return register


def add_sources(draft, count, permitted=True):
    names = [f"part-{number}" for number in range(count)]
    for name in names:
        draft.nodes[name] = Node("dataset", name)
        draft.nodes["prepare"].edges.append(("derived-from", name))
    contents = [sha(name) for name in names]
    if permitted:
        permit = claims.DataUse(ISSUED, "permitted", (builder.USE,))
        draft.extra_claims.append(builder.sign("data-office", contents, permit))
    return contents


def add_chain(draft, count):
    """Records are written oldest first, since the builder would otherwise recurse through them all."""
    for number in range(count):
        edges = [("derived-from", f"base-{number - 1}")] if number else []
        draft.nodes[f"base-{number}"] = Node("weights", f"base-{number}", *edges)
        draft.text(f"base-{number}")
    draft.nodes["weights"].edges.append(("derived-from", f"base-{count - 1}"))


def add_components(draft, count):
    for name in (f"extra-{number}" for number in range(count)):
        draft.files[name] = (name, name)
        draft.nodes[name] = Node("adapter", name, ("produced-by", "train"))
        draft.components[name] = name


def attest_together(draft):
    """One build claim for all that a transformation made, as `modelseal attest build` writes it."""
    made = {}
    for output in builds.outputs(draft.closure.lineage):
        made.setdefault(output.transformation.name, []).append(output)
    lineage, produced = draft.closure.lineage, draft.closure.lineage.produced
    lineage.produced = {}
    for name, outputs in made.items():
        body = builds.provenance(outputs[0], "trainer")
        draft.claims[name] = builder.sign("trainer", [output.record.content for output in outputs], body)
    lineage.produced = produced


def add_shards(draft, count):
    for name in (f"shard-{number}" for number in range(count)):
        draft.nodes[name] = Node("dataset", name, ("produced-by", "prepare"))
        draft.nodes["train"].edges.append(("trained-on", name))


def waiver(code, subject):
    return claims.Waiver(ISSUED, code, (builder.NAMESPACE,), "pending", ("review",), NOW + DAY, subject)


@shape(4000)
def sources_under_one_permission(draft, count):
    add_sources(draft, count)


@shape(800)
def sources_with_a_permission_each(draft, count):
    permit = claims.DataUse(ISSUED, "permitted", (builder.USE,))
    draft.extra_claims += [builder.sign("data-office", each, permit) for each in add_sources(draft, count, False)]


@shape(4000, admitted=False)
def sources_with_no_permission(draft, count):
    add_sources(draft, count, permitted=False)


@shape(20_000)
def a_deep_lineage(draft, count):
    add_chain(draft, count)


@shape(8000, admitted=False)
def edges_that_lead_nowhere(draft, count):
    edges = tuple(records.Edge(sha(str(number)), "derived-from") for number in range(count))
    draft.written["weights"] = records.write(records.new("weights", "encoder", content=sha("encoder"), edges=edges))


@shape(4000)
def outputs_of_one_transformation(draft, count):
    add_shards(draft, count)
    attest_together(draft)


@shape(1600)
def inputs_and_outputs_of_one_transformation(draft, count):
    add_sources(draft, count)
    add_shards(draft, count)
    attest_together(draft)
    return [builder.withdrawal(sha(f"elsewhere-{number}")) for number in range(count)]


@shape(4000)
def served_components(draft, count):
    add_components(draft, count)
    attest_together(draft)


@shape(1600, admitted=False)
def components_above_a_deep_lineage_that_lacks_a_requirement(draft, count):
    draft.policy.contract["requires"].append({"kind": "hardware", "under": "adapter"})
    add_chain(draft, count)
    add_components(draft, count)
    attest_together(draft)


@shape(4000)
def requirements(draft, count):
    draft.policy.contract["requires"] += [{"kind": "code", "under": "adapter"}] * count


@shape(6000)
def files(draft, count):
    draft.files |= {f"shard-{number}": ("weights", str(number)) for number in range(count)}
    listed = {path: records.File(sha(text), role, len(text)) for path, (role, text) in draft.files.items()}
    weights = {path: file for path, file in listed.items() if file.role == "weights"}
    draft.nodes["weights"].fields["content"] = records.content_of(weights)


@shape(6000)
def config_entries(draft, count):
    draft.config = {f"entry-{number}": ("calibration", str(number)) for number in range(count)}
    listed = {path: records.File(sha(text), role, len(text)) for path, (role, text) in draft.config.items()}
    draft.nodes["calibration"].fields["content"] = records.content_of(listed)


@shape(8000)
def variables(draft, count):
    draft.container["env"] += [{"name": f"V{number}", "value": "1"} for number in range(count)]


@shape(8000, admitted=False)
def variables_that_the_bundle_lacks(draft, count):
    deployment = draft.deployment()
    added = [{"name": f"V{number}", "value": "1"} for number in range(count)]
    deployment["spec"]["template"]["spec"]["containers"][0]["env"] = added
    return [deployment]


@shape(8000)
def mounts_of_the_model(draft, count):
    mounts = [{"name": "models", "mountPath": f"/copy-{number}", "readOnly": True} for number in range(count)]
    draft.container["volumeMounts"] += mounts


@shape(2000)
def containers_and_volumes(draft, count):
    for name in (f"extra-{number}" for number in range(count)):
        mounts = [{"name": name, "mountPath": "/scratch"}]
        draft.pod["spec"]["containers"].append({"name": name, "image": draft.image, "volumeMounts": mounts})
        draft.pod["spec"]["volumes"].append({"name": name, "emptyDir": {}})


@shape(800)
def approvals_that_agree(draft, count):
    body = claims.Claim(draft.claims["approval:ana"]).body
    bodies = [builder.changed(body, not_after=NOW + (number + 1) * DAY) for number in range(count)]
    draft.extra_claims += [builder.sign("ben", draft.digest, each) for each in bodies]


@shape(400, admitted=False)
def approvals_and_evaluations_that_differ(draft, count):
    approval, evaluation = (claims.Claim(draft.claims.pop(name)).body for name in ("approval:ana", "evaluation"))
    for number in range(count):
        differing = builder.changed(approval, conditions=(str(number),))
        draft.extra_claims.append(builder.sign("ana", draft.digest, differing))
        draft.extra_claims.append(
            builder.sign("evaluator", draft.digest, builder.changed(evaluation, split=str(number)))
        )


@shape(800)
def renewals_of_one_permission(draft, count):
    for number in range(count):
        body = claims.DataUse(ISSUED, "permitted", (builder.USE,), "CC-BY-4.0", not_after=NOW + number * DAY)
        yield builder.judgement("data-office", draft.content("source"), body)


@shape(800, admitted=False)
def claims_that_nobody_trusted_signed(draft, count):
    draft.extra_claims += [builder.sign("stranger", sha(str(n)), claims.Hold(ISSUED, "why")) for n in range(count)]


@shape(2400)
def findings_with_an_exception_each(draft, count):
    add_sources(draft, count, permitted=False)
    for number in range(count):
        yield builder.judgement("on-call", draft.digest, waiver("PermissionMissing", draft.record(f"part-{number}")))


@shape(4000, admitted=False)
def withdrawn_sources(draft, count):
    return [builder.withdrawal(content) for content in add_sources(draft, count)]


@shape(1600)
def sources_under_one_tombstone(draft, count):
    body = claims.Tombstone(ISSUED, "rows", "a request", ("training",))
    return [builder.judgement("governance", add_sources(draft, count), body)]


@shape(1600)
def records_of_the_same_bytes(draft, count):
    for name in (f"twin-{number}" for number in range(count)):
        draft.nodes[name] = Node("dataset", name, content=draft.content("shared"), licence="CC-BY-4.0")
        draft.nodes["prepare"].edges.append(("derived-from", name))
        draft.nodes["held-out"].edges.append(("derived-from", name))


@shape(8000)
def cohorts(draft, count):
    names = tuple(f"cohort-{number}" for number in range(count))
    draft.evaluation["cohorts"] = dict.fromkeys(names, claims.Cohort(1, {"f1": 0.9}))
    draft.approval["scope"] = names


@shape(2000)
def candidates_in_a_selection(draft, count):
    draft.container["env"] += [{"name": f"V{number}", "value": "1"} for number in range(count // 10)]
    tried = tuple(claims.Candidate(str(number), float(number)) for number in range(count))
    body = claims.Selection(ISSUED, count, tried, "loss", "minimize", claims.Population("development"), "0")
    draft.extra_claims.append(builder.sign("trainer", draft.digest, body))


@shape(160)
def releases_that_are_rollbacks(draft, count):
    for number in range(count):
        prior = builder.Draft(f"prior-{number}", policy=draft.policy, rollback=builder.Draft("pruned"))
        yield from (prior.release(), builder.Draft(f"next-{number}", rollback=prior).release())
