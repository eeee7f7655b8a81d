"""Other projects' manifests, from `init --from` to a real API server behind the real webhook."""

import pytest

from harness import processes, webhooks
from tests import builder
from tests.authoring import support


@pytest.fixture(scope="module")
def server(samples, start_apiserver):
    with start_apiserver() as started:
        webhooks.prepare(started)
        with webhooks.Webhook(started) as replica:
            replica.wait_ready()
            started.apply(webhooks.configuration(started, replica.url))
            probe = builder.resource("ClosureContract", "probe", {"revision": 1, "use": "u", "trustPolicy": "t"})
            processes.eventually(lambda: started.apply(probe, "--dry-run=server") and replica.decisions.read_text())
            yield started


@pytest.mark.parametrize("name", support.SAMPLES)
def test_a_pinned_deployment_is_admitted_and_another_model_is_not(server, samples, stand_in, name):
    rendered = support.from_sample(samples, name, f"-n {name}")
    server.kubectl("apply", "-f", "policy.yaml")
    # One sample brings a kind that only GKE has.
    server.apply(each for each in rendered if each["kind"] != "HealthCheckPolicy")

    deployment = rendered[-1]
    deployment["spec"]["template"]["spec"]["containers"][0]["args"] = ["--model", "someone/else"]
    assert "[FieldDiffers]" in server.apply(deployment, check=False).stderr
