import json
import uuid

import pytest

from harness import processes, webhooks
from tests import builder
from tests.webhook import kinds


@pytest.fixture(scope="package")
def server(start_apiserver):
    with start_apiserver() as started:
        started.apply(map(kinds.definition, kinds.VALUES))
        webhooks.prepare(started)
        yield started


@pytest.fixture(scope="package")
def webhook(server):
    """A replica behind the chart's own rules."""
    with webhooks.Webhook(server, MODELSEAL_WORKLOAD_KINDS=json.dumps(kinds.VALUES)) as replica:
        replica.wait_ready()
        server.apply(webhooks.configuration(server, replica.url, kinds.VALUES))
        probe = builder.resource("ClosureContract", "probe", {"revision": 1, "use": "u", "trustPolicy": "t"})
        processes.eventually(lambda: server.apply(probe, "--dry-run=server") and replica.decisions.read_text())
        yield replica


@pytest.fixture
def draft(server, webhook):
    """A good release, applied in a namespace and under a contract of its own."""
    name = f"n{uuid.uuid4().hex[:8]}"
    made = builder.Draft(name, policy=builder.Policy(name, name))
    server.apply([*made.policy.manifests(), made.release()])
    return made
