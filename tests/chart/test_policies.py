"""The rules that the API server enforces by itself, with the webhook off."""

import json
import uuid

import pytest

from harness import install, processes
from modelseal.api import base
from tests import builder
from tests.chart import accounts

OPERATOR = f"--as={accounts.of('operator')}"
EDITOR = "--as=editor"


@pytest.fixture(scope="module", autouse=True)
def people(server):
    """RBAC lets all three make every write below, so only a policy can refuse one."""
    verbs = ["get", "create", "update", "patch", "delete", "list", "deletecollection"]
    rules = [{"apiGroups": ["", base.GROUP], "resources": ["*"], "verbs": verbs}]
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "rules": rules}
    server.apply(role | {"metadata": {"name": "editor"}})
    users = ["--user=editor", "--user=steward", "--user=backup"]
    server.kubectl("create", "clusterrolebinding", "editors", "--clusterrole=editor", *users)
    server.kubectl("create", "clusterrolebinding", "steward", "--clusterrole=modelseal-policy-admin", "--user=steward")
    server.kubectl("create", "clusterrolebinding", "backup", "--clusterrole=modelseal-restorer", "--user=backup")
    processes.eventually(lambda: server.kubectl("auth", "can-i", "restore", "withdrawals", "--as=backup"))


@pytest.fixture
def name():
    return f"x{uuid.uuid4().hex[:8]}"


def refusal(result):
    """A forced apply deletes the live object on any other status, or on the word."""
    assert result.returncode and "(Forbidden)" in result.stderr and "ValidatingAdmissionPolicy" in result.stderr
    assert "immutable" not in result.stderr
    return result.stderr


def opted_in(server, name):
    metadata = {"name": name, "labels": {base.CONTRACT_LABEL: "standard"}}
    return server.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}, EDITOR)


@pytest.mark.parametrize("edit", [{"reason": "never mind"}, {"effectiveAt": "2999-01-01T00:00:00Z"}])
def test_not_even_a_cluster_admin_can_edit_a_withdrawal(server, name, edit):
    server.apply(builder.withdrawal(builder.sha(name), name))
    edited = builder.withdrawal(builder.sha(name), name, **edit)
    assert "cannot be edited" in refusal(server.apply(edited, "--server-side", "--force-conflicts", check=False))


def test_not_even_a_cluster_admin_can_delete_a_withdrawal(server, name):
    server.apply(builder.withdrawal(builder.sha(name), name))
    assert "reinstatement" in refusal(server.kubectl("delete", "withdrawal", name, check=False))
    refusal(server.kubectl("delete", f"--raw=/apis/{base.API_VERSION}/withdrawals", check=False))
    assert server.get("withdrawal", name)


def test_a_withdrawal_can_be_applied_again_labelled_and_given_a_status(server, name):
    withdrawal = builder.withdrawal(builder.sha(name), name, requestedBy="editor")
    server.apply(withdrawal, EDITOR)
    server.apply(withdrawal, "--server-side", "--force-conflicts", "--as=steward")
    server.kubectl("label", "withdrawal", name, "case=7", EDITOR)
    patch = ["--subresource=status", "--type=merge", '--patch={"status": {"affected": 2}}']
    server.kubectl("patch", "withdrawal", name, *patch, OPERATOR)
    assert server.get("withdrawal", name)["status"]["affected"] == 2


def test_a_withdrawal_in_anothers_name_needs_the_restore_verb(server, name):
    withdrawal = builder.withdrawal(builder.sha(name), name, requestedBy="ana")
    assert "set it to editor" in refusal(server.apply(withdrawal, EDITOR, check=False))
    server.apply(withdrawal, "--as=backup")


@pytest.mark.parametrize("subresource", ["", "/status", "/finalize"])
@pytest.mark.parametrize("labels", [{}, {base.CONTRACT_LABEL: "lax"}], ids=["removed", "changed"])
def test_leaving_a_contract_needs_its_own_permission(server, name, subresource, labels):
    opted_in(server, name)
    body = json.dumps({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": labels}})
    replace = ["replace", f"--raw=/api/v1/namespaces/{name}{subresource}", "--filename=-"]
    assert "unbind" in refusal(server.kubectl(*replace, EDITOR, stdin=body, check=False))
    server.kubectl(*replace, "--as=steward", stdin=body)


def test_opting_in_and_other_labels_need_no_further_permission(server, name):
    server.kubectl("create", "namespace", name)
    server.kubectl("label", "namespace", name, f"{base.CONTRACT_LABEL}=standard", EDITOR)
    server.kubectl("label", "namespace", name, "team=search", EDITOR)
    assert {base.CONTRACT_LABEL, "team"} <= server.get("namespace", name)["metadata"]["labels"].keys()


@pytest.mark.parametrize("namespace", ["kube-system", install.HOME])
def test_the_namespaces_that_a_cold_start_needs_cannot_opt_in(server, namespace):
    labelled = server.kubectl("label", "namespace", namespace, f"{base.CONTRACT_LABEL}=standard", check=False)
    assert "cannot opt in" in refusal(labelled)


SEGMENT = {"first": 0, "entries": [], "publicKey": "", "signature": ""}
SPECS = {"Retention": {}, "LineagePack": {"records": []}, "LedgerSegment": SEGMENT}


@pytest.mark.parametrize("kind", SPECS)
def test_only_the_operator_writes_its_records(server, name, kind):
    record = builder.resource(kind, name, SPECS[kind], install.HOME)
    target = [kind, name, f"--namespace={install.HOME}"]
    assert "Only the operator" in refusal(server.apply(record, EDITOR, check=False))
    server.kubectl("create", "--filename=-", OPERATOR, stdin=json.dumps(record))
    refusal(server.kubectl("label", *target, "edited=yes", check=False))
    refusal(server.kubectl("delete", *target, EDITOR, check=False))
    server.kubectl("delete", *target, OPERATOR)


@pytest.mark.parametrize("kind", SPECS)
def test_a_restore_creates_the_operators_records_and_changes_none(server, name, kind):
    server.apply(builder.resource(kind, name, SPECS[kind], install.HOME), "--as=backup")
    refusal(server.kubectl("label", kind, name, f"--namespace={install.HOME}", "a=b", "--as=backup", check=False))


@pytest.mark.parametrize("kind", SPECS)
def test_a_policy_admin_prunes_the_ledger_and_nothing_else(server, name, kind):
    server.apply(builder.resource(kind, name, SPECS[kind], install.HOME), OPERATOR)
    server.kubectl("delete", kind, name, f"--namespace={install.HOME}", "--as=steward", check=False)
    assert (server.get(kind, name, install.HOME) is None) == (kind == "LedgerSegment")


@pytest.mark.parametrize("kind", SPECS)
def test_of_those_kinds_only_packs_exist_in_other_namespaces(server, name, kind):
    result = server.apply(builder.resource(kind, name, SPECS[kind], "default"), check=False)
    assert result.returncode == 0 if kind == "LineagePack" else "exist only in" in refusal(result)


@pytest.mark.parametrize("path", ["bindings", "pods/p/binding"])
def test_scheduling_a_pod_cannot_change_its_bundle(server, name, tmp_path, path):
    opted_in(server, name)
    server.kubectl("run", "p", "--image=registry.example/server", f"--namespace={name}")

    def bind(annotations):
        binding = {"apiVersion": "v1", "kind": "Binding", "target": {"name": "node"}}
        (tmp_path / "b.json").write_text(json.dumps(binding | {"metadata": {"name": "p", "annotations": annotations}}))
        url = f"/api/v1/namespaces/{name}/{path}"
        return server.kubectl("create", "--raw", url, "--filename", tmp_path / "b.json", EDITOR, check=False)

    assert "Binding cannot set" in refusal(bind({base.BUNDLE_ANNOTATION: builder.sha("another")}))
    assert bind({"scheduler.example/gpu": "0"}).returncode == 0
    assert server.get("pod", "p", name)["metadata"]["annotations"] == {"scheduler.example/gpu": "0"}
