"""The offline verdict on a manifest, and the webhook's on the form that the API server defaults it to."""

import asyncio
import copy
import random
import re

from benchmarks import fleets
from modelseal.kube import client, resources
from tests import builder

POD_FIELDS = [
    {"dnsPolicy": "ClusterFirst"},
    {"dnsPolicy": ""},
    {"dnsPolicy": "Default"},
    {"enableServiceLinks": True},
    {"enableServiceLinks": False},
    {"hostAliases": []},
    {"hostAliases": [{"ip": "10.0.0.1", "hostnames": ["hub"]}]},
    {"hostNetwork": False},
    {"nodeSelector": {"gpu": "yes"}},
    {"securityContext": {"runAsUser": 1000}},
    {"securityContext": {"sysctls": [{"name": "kernel.shm_rmid_forced", "value": "1"}]}},
    {"shareProcessNamespace": None},
    {"tolerations": [{"operator": "Exists"}]},
]
CONTAINER_FIELDS = [
    {"command": []},
    {"envFrom": [{"secretRef": {"name": "other"}}]},
    {"imagePullPolicy": "Always"},
    {"lifecycle": {}},
    {"lifecycle": {"preStop": {"httpGet": {"port": 80}}}},
    {"livenessProbe": {"exec": {"command": ["true"]}}},
    {"readinessProbe": {"httpGet": {"port": 8080}}},
    {"resources": {"limits": {"cpu": "0.5"}}},
    {"securityContext": {"capabilities": {"drop": ["ALL"]}, "procMount": "Default"}},
    {"securityContext": {"capabilities": {"add": ["NET_ADMIN"]}}},
    {"stdin": False},
    {"terminationMessagePath": ""},
    {"workingDir": "/srv"},
]


def varied(draft, chance):
    template = draft.template()
    for target, options in ((template["spec"], POD_FIELDS), (template["spec"]["containers"][0], CONTAINER_FIELDS)):
        for fields in chance.sample(options, chance.randrange(4)):
            target.update(copy.deepcopy(fields))
    return template


def test_a_manifest_and_its_defaulted_form_get_the_same_verdict(server, draft):
    chance, judge = random.Random(1), builder.judge(*draft.policy.manifests(), draft.release())
    pod, deployment = fleets.pod(draft, "p"), draft.deployment()

    async def online(cluster, resource, manifest):
        try:
            await cluster.create(resource, manifest, dry_run=True)
        except client.ApiError as error:
            assert error.status == 403, error
            return set(re.findall(r"\[(\w+)\]$", error.message, re.MULTILINE))
        return set()

    async def compare():
        admitted = []
        async with client.connect(server.kubeconfig) as cluster:
            for _ in range(100):
                template = varied(draft, chance)
                offline = {each.code for each in judge.admit_manifest(draft.name, template, builder.NOW).findings}
                deployment["spec"]["template"] = template
                assert await online(cluster, resources.PODS, pod | {"spec": template["spec"]}) == offline, template
                assert await online(cluster, resources.DEPLOYMENTS, deployment) == offline, template
                admitted.append(not offline)
        return admitted

    assert 15 < sum(asyncio.run(compare())) < 85
