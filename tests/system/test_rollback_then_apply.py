"""Promote r8, roll back to r7, apply r9: whatever applies it, nothing of r7 is left."""

import concurrent.futures
import json

from tests.system import serving


class Kubectl:
    def __init__(self, site, *flags):
        self.site, self.flags = site, flags

    def commit(self, manifests):
        self.site.cluster.apply(manifests, *self.flags)

    def prune(self, draft):
        self.site.delete(f"modelrelease/{draft.name}", f"configmap/{draft.config_map.name}")


class Helm:
    def __init__(self, site, chart, *flags):
        self.site, self.chart, self.flags = site, chart, flags
        (chart / "templates").mkdir(parents=True)
        (chart / "Chart.yaml").write_text("{apiVersion: v2, name: model, version: 1.0.0}")
        (chart / "templates/all.yaml").write_text("{{ range .Values.objects }}\n---\n{{ toYaml . }}\n{{ end }}")

    def commit(self, manifests):
        command = ["upgrade", "--install", self.chart.name, self.chart, f"--namespace={self.site.namespace}"]
        values = json.dumps({"objects": manifests})
        self.site.cluster.helm(*command, "--values=-", *self.flags, stdin=values)

    def prune(self, draft):
        """Each upgrade has done so."""


def commit_of(site, draft):
    """Git holds only the release that serves."""
    return [draft.release(), *draft.config_maps(), draft.deployment(), site.service(draft.model)]


def roll_back(site, model, git):
    """Serve r7 and then r8, prune r7, and withdraw r8. Returns r7 and r9."""
    r7 = site.draft(f"{model}-r7", model=model)
    r7.container["env"].append({"name": "ONLY_R7", "value": "yes"})
    r7.container["volumeMounts"].append({"name": "only-r7", "mountPath": "/scratch"})
    r7.container["resources"] = {"requests": {"memory": "7Mi"}}
    r7.pod["spec"]["volumes"].append({"name": "only-r7", "emptyDir": {}})
    r7.pod["metadata"]["annotations"] = {"example.com/only-r7": "yes"}
    r8, r9 = (site.draft(f"{model}-{name}", rollback=r7, model=model) for name in ("r8", "r9"))
    r8.container["env"].append({"name": "ONLY_R8", "value": "yes"})

    git.commit(commit_of(site, r7))
    site.await_promoted(r7)
    served = site.get("deployment", model)["spec"]["template"]
    git.commit(commit_of(site, r8))
    site.await_promoted(r8)
    git.prune(r7)
    assert site.get("modelrelease", r7.name) is None
    assert site.get("configmap", r7.config_map.name) is None

    site.withdraw(r8)
    site.await_rollback(f"Deployment/{model}")
    site.await_answers(r7)
    assert site.get("deployment", model)["spec"]["template"] == served
    return r7, r9


def assert_only(site, draft):
    fresh = site.cluster.apply(draft.deployment("fresh"), "--dry-run=server", "--output=json").stdout
    assert site.get("deployment", draft.model)["spec"]["template"] == json.loads(fresh)["spec"]["template"]
    site.await_answers(draft)


def test_the_next_apply_leaves_no_field_of_a_pruned_rollback(system, namespace, tmp_path):
    site = serving.Site(system.cluster, system.image, namespace)
    appliers = {
        "client-side": Kubectl(site),
        "server-side": Kubectl(site, "--server-side"),
        "helm": Helm(site, tmp_path / "helm"),
    }

    def straight_on(model):
        _, r9 = roll_back(site, model, appliers[model])
        appliers[model].commit(commit_of(site, r9))
        assert_only(site, r9)

    def client_side_helm(model, release_first):
        """It sends nothing for a field that is already right, so a free one may be its own, and must stay."""
        git = Helm(site, tmp_path / model, "--server-side=false")
        r7, r9 = roll_back(site, model, git)
        r9.container["resources"] = r7.container["resources"]
        r9.pod["metadata"]["annotations"] = r7.pod["metadata"]["annotations"]
        if release_first:
            site.cluster.apply(r9.release())
            site.await_reason(r9, "Verified")
        git.commit(commit_of(site, r9)[release_first:])
        site.await_answers(r9)
        assert_only(site, r9)
        assert "restored" not in str(site.get("deployment", r9.model)["metadata"]["annotations"])

    with concurrent.futures.ThreadPoolExecutor(5) as pool:
        stories = [pool.submit(straight_on, model) for model in appliers]
        stories += [pool.submit(client_side_helm, *each) for each in (("one-commit", False), ("two-commits", True))]
    for story in stories:
        story.result()
