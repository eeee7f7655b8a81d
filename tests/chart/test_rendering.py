import json
import shutil

import pytest
import yaml

from harness import errors, images, install, processes, tools
from modelseal.api import crds
from modelseal.core import workloads

ROLLOUT = {
    "group": "argoproj.io",
    "version": "v1alpha1",
    "kind": "Rollout",
    "plural": "rollouts",
    "templatePaths": ["spec.template"],
}
EVERYTHING = {
    "workloadKinds": [ROLLOUT],
    "certificates": {"mode": "cert-manager"},
    "monitoring": {"serviceMonitor": True, "rules": True, "dashboard": True, "labels": {"release": "metrics"}},
}


def by_name(objects):
    return {(each["kind"], each["metadata"]["name"]): each for each in objects}


def container(chart, name):
    return chart["Deployment", name]["spec"]["template"]["spec"]["containers"][0]


def environment(chart, name):
    return {variable["name"]: variable.get("value") for variable in container(chart, name)["env"]}


@pytest.fixture(scope="module")
def everything():
    return by_name(install.objects(EVERYTHING))


@pytest.mark.parametrize("values", [{}, EVERYTHING])
def test_the_chart_renders_the_same_bytes_every_time(values):
    assert install.template(values) == install.template(values)


def test_the_plain_yaml_is_what_the_chart_renders():
    assert install.PLAIN.read_text(encoding="utf-8") == install.plain_yaml(), "run `make generate`"


def test_the_installed_crds_are_those_of_the_types_and_outlive_the_release(everything):
    shipped = {name: each for (kind, name), each in everything.items() if kind == "CustomResourceDefinition"}
    wanted = {each["metadata"]["name"]: each["spec"] for each in map(crds.definition, crds.kinds())}
    assert {name: each["spec"] for name, each in shipped.items()} == wanted, "run `make generate`"
    assert {each["metadata"]["annotations"]["helm.sh/resource-policy"] for each in shipped.values()} == {"keep"}


def test_a_copy_that_lost_its_link_to_the_crds_says_so(tmp_path):
    tools.require("helm")
    shutil.copytree(install.CHART, tmp_path / "chart", ignore=shutil.ignore_patterns("crds"))
    command = ["helm", "template", tmp_path / "chart", "--set=image.repository=a,image.tag=b"]
    assert "helm package" in processes.run(command, check=False).stderr


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"image": {}}, "no modelseal image is published"),
        ({"image": {"repository": "registry.example/modelseal"}}, "no modelseal image is published"),
        ({"image": {"repository": "registry.example/modelseal:1", "tag": "1"}}, "repository"),
        ({"image": {"repository": "a", "digest": "4f1c"}}, "digest"),
        ({"webhok": {}}, "webhok"),
        ({"webhook": {"replicas": 0}}, "replicas"),
        ({"webhook": {"timeoutSeconds": 31}}, "timeoutSeconds"),
        ({"certificates": {"mode": "helm"}}, "mode"),
        ({"certificates": {"lifetimeSeconds": 5}}, "lifetimeSeconds"),
        ({"certificates": {"mode": "cert-manager", "lifetimeSeconds": 60}}, "at least 3600"),
        ({"certificates": {"caBundle": "-----BEGIN CERTIFICATE-----"}}, "only for certificates.mode=secret"),
        ({"workloadKinds": [ROLLOUT | {"plural": "*"}]}, "plural"),
        ({"workloadKinds": [ROLLOUT | {"templatePaths": []}]}, "templatePaths"),
        ({"workloadKinds": [ROLLOUT | {"templatePaths": [".spec.template"]}]}, "templatePaths"),
    ],
)
def test_bad_values_are_refused_by_name(values, complaint):
    with pytest.raises(errors.HarnessError) as raised:
        install.template(values)
    assert complaint in str(raised.value).partition("Error:")[2]


def test_a_digest_wins_over_a_tag():
    digest = "sha256:" + "a" * 64
    chart = by_name(install.objects({"image": {"repository": "localhost:5000/seal", "tag": "1", "digest": digest}}))
    assert container(chart, "modelseal-webhook")["image"] == f"localhost:5000/seal@{digest}"
    assert environment(chart, "modelseal-operator")["MODELSEAL_IMAGE"] == f"localhost:5000/seal@{digest}"


def test_a_further_workload_kind_reaches_both_servers_and_the_operators_role(everything):
    for name in ("modelseal-webhook", "modelseal-operator"):
        (kind,) = workloads.custom_kinds(environment(everything, name)["MODELSEAL_WORKLOAD_KINDS"])
        assert (kind.kind, kind.template_paths) == ("Rollout", ("spec.template",))
    (rule,) = (r for r in everything["ClusterRole", "modelseal-operator"]["rules"] if "rollouts" in r["resources"])
    assert {"watch", "patch"} <= set(rule["verbs"])


@pytest.mark.parametrize(
    ("certificates", "duty"),
    [
        ({}, "issue"),
        ({"mode": "secret"}, "publish"),
        ({"mode": "secret", "caBundle": "-----BEGIN CERTIFICATE-----"}, "nothing"),
        ({"mode": "cert-manager"}, "nothing"),
    ],
)
def test_the_operator_may_touch_the_webhook_configuration_only_when_it_has_to(certificates, duty):
    chart = by_name(install.objects({"certificates": certificates}))
    assert environment(chart, "modelseal-operator")["MODELSEAL_CERTIFICATES"] == duty
    assert ("validatingwebhook" in json.dumps(chart["ClusterRole", "modelseal-operator"])) == (duty != "nothing")


def test_cert_manager_is_asked_for_the_certificate_that_the_webhook_reads(everything):
    wanted = everything["Certificate", "modelseal-webhook"]["spec"]
    assert wanted["secretName"] == environment(everything, "modelseal-webhook")["MODELSEAL_TLS_SECRET"]
    assert wanted["dnsNames"] == [f"modelseal-webhook.{install.HOME}.svc"]
    assert ("Issuer", wanted["issuerRef"]["name"]) in everything
    annotations = everything["ValidatingWebhookConfiguration", "modelseal"]["metadata"]["annotations"]
    assert annotations["cert-manager.io/inject-ca-from"] == f"{install.HOME}/modelseal-webhook"


def test_monitoring_wraps_the_rules_and_dashboard_and_selects_the_metrics_service(everything):
    source = install.CHART / "files/monitoring"
    assert everything["PrometheusRule", "modelseal"]["spec"] == yaml.safe_load((source / "rules.yaml").read_text())
    dashboard = everything["ConfigMap", "modelseal-dashboard"]
    assert dashboard["data"]["modelseal.json"] == (source / "dashboard.json").read_text()
    monitor, service = everything["ServiceMonitor", "modelseal"], everything["Service", "modelseal-metrics"]
    assert monitor["spec"]["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert monitor["metadata"]["labels"]["release"] == "metrics"


def test_the_workflow_passes_actionlint():
    tools.require("actionlint")
    assert processes.run(["actionlint", "-shellcheck="], cwd=images.REPOSITORY, check=False).stdout == ""
