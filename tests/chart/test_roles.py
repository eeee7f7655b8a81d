import asyncio

import pytest

from harness import install, processes
from modelseal import snapshot
from modelseal.api import base
from modelseal.kube import client
from tests import builder
from tests.chart import accounts

HOME = install.HOME
PEOPLE = ["auditor", "release-author", "withdrawer", "policy-admin", "restorer"]
GROUPS = {
    "secrets": "",
    "configmaps": "",
    "namespaces": "",
    "pods": "",
    "deployments": "apps",
    "clusterrolebindings": "rbac.authorization.k8s.io",
    "validatingwebhookconfigurations": "admissionregistration.k8s.io",
    "validatingadmissionpolicybindings": "admissionregistration.k8s.io",
}
READERS = {"auditor", "withdrawer", "policy-admin"}
# (verb, resource, namespace, name): exactly who may.
MAY = {
    ("list", "modelreleases", "", ""): READERS | {"webhook", "operator"},
    ("list", "ledgersegments", HOME, ""): {"auditor", "policy-admin", "operator"},
    ("create", "modelreleases", "default", ""): {"release-author"},
    ("create", "modelreleases", "kube-public", ""): set(),
    ("patch", "modelendpoints", "default", ""): {"release-author"},
    ("create", "modelrollbacks", "default", ""): {"release-author", "operator"},
    ("patch", "modelreleases/status", "default", ""): {"operator"},
    ("create", "withdrawals", "", ""): {"withdrawer", "restorer", "operator"},
    ("delete", "withdrawals", "", ""): set(),
    ("create", "judgements", "", ""): {"withdrawer", "policy-admin"},
    ("patch", "closurecontracts", "", ""): {"policy-admin"},
    ("patch", "trustpolicies", "", ""): {"policy-admin"},
    ("unbind", "closurecontracts", "", "standard"): {"policy-admin"},
    ("restore", "retentions", HOME, ""): {"restorer"},
    ("update", "retentions", HOME, ""): {"operator"},
    ("patch", "namespaces", "", ""): set(),
    ("patch", "deployments", "default", ""): {"operator"},
    ("delete", "pods", "default", ""): {"operator"},
    ("create", "pods/exec", "default", ""): set(),
    ("get", "secrets", "default", ""): set(),
    ("watch", "secrets", HOME, "modelseal-webhook-tls"): {"webhook"},
    ("get", "secrets", HOME, "modelseal-ledger-key"): {"operator"},
    ("get", "secrets", HOME, "registry-login"): set(),
    ("patch", "validatingwebhookconfigurations", "", "modelseal"): {"operator"},
    ("patch", "validatingwebhookconfigurations", "", "another"): set(),
    ("create", "validatingwebhookconfigurations", "", ""): set(),
    ("delete", "validatingadmissionpolicybindings", "", ""): set(),
    ("create", "clusterrolebindings", "", ""): set(),
}


@pytest.fixture(scope="module", autouse=True)
def bindings(server):
    for role in PEOPLE:
        kind = "rolebinding" if role == "release-author" else "clusterrolebinding"
        server.kubectl("create", kind, role, f"--clusterrole=modelseal-{role}", f"--user={role}")
    processes.eventually(lambda: server.kubectl("auth", "can-i", "create", "withdrawals", "--as=restorer"))


@pytest.mark.parametrize("action", MAY, ids=lambda action: "-".join(filter(None, action)))
def test_each_role_can_do_what_it_should_and_no_more(server, action):
    verb, path, namespace, name = action
    resource, _, subresource = path.partition("/")
    attributes = {"verb": verb, "group": GROUPS.get(resource, base.GROUP), "resource": resource}
    attributes |= {"subresource": subresource, "namespace": namespace, "name": name}
    users = {role: role for role in PEOPLE} | {name: accounts.of(name) for name in ("webhook", "operator")}

    async def allowed():
        async with client.connect(server.kubeconfig) as cluster:
            for role, user in users.items():
                review = {"spec": {"user": user, "resourceAttributes": attributes}}
                answer = await cluster.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
                if answer["status"]["allowed"]:
                    yield role

    async def collect():
        return {role async for role in allowed()}

    assert asyncio.run(collect()) == MAY[action]


@pytest.mark.parametrize("role", sorted(READERS))
def test_the_commands_can_read_the_cluster_with_a_shipped_role(server, tmp_path, role):
    server.apply(builder.Policy().manifests())
    server.kubectl("create", "serviceaccount", role)
    subject = f"--serviceaccount=default:{role}"
    server.kubectl("create", "clusterrolebinding", f"{role}-account", f"--clusterrole=modelseal-{role}", subject)
    kubeconfig = accounts.kubeconfig(server, "default", role, tmp_path)
    assert "standard" in snapshot.from_cluster(str(kubeconfig)).world.contracts


def test_the_webhook_may_write_nothing():
    roles = [each for each in install.objects() if each["metadata"]["name"] == "modelseal-webhook" and "rules" in each]
    assert {verb for role in roles for rule in role["rules"] for verb in rule["verbs"]} == {"get", "list", "watch"}
