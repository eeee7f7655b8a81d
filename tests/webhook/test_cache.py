import sys

from benchmarks import fleets
from harness import processes, webhooks
from tests import builder

# A replica whose watches hang without a word, and which gives up on them sooner than one as shipped.
DEAF = """
import asyncio
from modelseal import limits
from modelseal.kube import mirror
from modelseal_webhook import main

limits.UNCONFIRMED_SECONDS = 12
mirror.Mirror._watch = lambda self: asyncio.Event().wait()
main.main()
"""


def test_a_replica_with_dead_watches_reads_what_it_misses_and_then_refuses_pods(server):
    """kopf#957: a watch died silently."""
    draft = builder.Draft("late", policy=builder.Policy("late", "late"))
    review = fleets.review(fleets.pod(draft, "p"))
    with webhooks.Webhook(server, [sys.executable, "-c", DEAF]) as replica:
        replica.wait_ready()
        server.apply([*draft.policy.manifests(), draft.release()])
        assert replica.ask(review)["allowed"]
        processes.eventually(lambda: replica.get("/readyz")[0] == 503)
        assert replica.ask(review)["auditAnnotations"]["reasons"] == "NotSynced"


# A replica that learns only by listing, as one does after a long outage.
RELISTING = """
import asyncio
from modelseal.kube import client, mirror
from modelseal_webhook import main

async def expired(self):
    await asyncio.sleep(0.5)
    raise client.ApiError(410, "too old")

mirror.Mirror._watch = expired
main.main()
"""


def test_a_release_that_was_deleted_unseen_is_forgotten(server, draft):
    review = fleets.review(fleets.pod(draft, "p"))
    with webhooks.Webhook(server, [sys.executable, "-c", RELISTING]) as replica:
        replica.wait_ready()
        assert replica.ask(review)["allowed"]
        server.kubectl("delete", "--namespace", draft.name, "modelrelease", draft.name)
        processes.eventually(lambda: replica.ask(review)["auditAnnotations"]["reasons"] == "ReleaseMissing")


def test_a_placeholder_stands_for_its_sidecar_only_in_a_template(server, draft):
    """connaisseur#2089: allowing a mesh's placeholder left the injected image unchecked."""
    draft.policy.contract["sidecars"] = [{"name": "mesh", "image": f"mesh@{builder.sha('m')}", "placeholder": "auto"}]
    server.apply(draft.policy.manifests())
    pod, deployment = fleets.pod(draft, "p"), draft.deployment()
    for spec in (pod["spec"], deployment["spec"]["template"]["spec"]):
        spec["containers"].append({"name": "proxy", "image": "auto"})
    processes.eventually(lambda: server.apply(deployment))
    assert "[ContainerUnknown]" in server.apply(pod, check=False).stderr
