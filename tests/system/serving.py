"""Releases that really run: busybox httpd, serving its pinned files under /models and its config under /config.

site = serving.Site(cluster, checker_image, namespace)
r7 = site.draft("r7", rollback=site.draft("r6"))
site.deploy(r7)
site.await_answers(r7)
"""

import pathlib
import tempfile

from harness import install, processes
from modelseal.api import base
from tests import builder

PORT = 8080


class Site:
    """One namespace under a contract of its own. Its digests are its own too, so withdrawing them is safe."""

    def __init__(self, cluster, checker, namespace, **terms):
        self.cluster, self.namespace = cluster, namespace
        terms = {"rollbackReadiness": "Verified"} | terms
        self.policy = builder.Policy(namespace, namespace, checker, **terms)
        cluster.apply(self.policy.manifests())

    def draft(self, name, rollback=None, model="triage"):
        """Edit it as any Draft. `nodes["source"]` is its own training data, and `nodes["shared"]` the site's."""
        draft = builder.Draft(name, rollback, self.policy, model=model, image=self.cluster.busybox)
        for node in ("shared", "source"):
            draft.nodes[node].fields["content"] = builder.sha(f"{self.namespace}/{draft.nodes[node].name}")
        draft.pod["spec"]["volumes"][1] = {"name": "store", "hostPath": {"path": self.store(draft)}}
        draft.pod["spec"]["terminationGracePeriodSeconds"] = 5
        del draft.container["args"]
        draft.container |= {
            # As PID 1, httpd would ignore SIGTERM.
            "command": ["/bin/sh", "-c", f"trap exit TERM; httpd -f -p {PORT} -h /www & wait"],
            "readinessProbe": {"tcpSocket": {"port": PORT}, "periodSeconds": 1},
            "volumeMounts": [
                {"name": "models", "mountPath": "/www/models", "readOnly": True},
                {"name": "config", "mountPath": "/www/config"},
            ],
        }
        return draft

    def store(self, draft, changed=None):
        """Put the draft's files on the node, with the `changed` texts by path, and return their folder."""
        texts = {path: text for path, (_, text) in draft.files.items()} | (changed or {})
        with tempfile.TemporaryDirectory() as folder:
            for path, text in texts.items():
                pathlib.Path(folder, path).write_text(text)
            return self.cluster.put_on_node(pathlib.Path(folder), f"{self.namespace}-{draft.name}")

    def service(self, name="triage"):
        spec = {"selector": {"app": name}, "ports": [{"port": 80, "targetPort": PORT}]}
        metadata = {"name": name, "namespace": self.namespace}
        return {"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec}

    def manifests(self, draft, workload=None):
        """What git holds for a plain workload: by default a Deployment."""
        return [*draft.releases(), *draft.config_maps(), workload or draft.deployment(), self.service(draft.model)]

    def deploy(self, draft, workload=None, *flags):
        return self.cluster.apply(self.manifests(draft, workload), *flags)

    def endpoint(self, draft, name=None, **spec):
        """A ModelEndpoint. Apply it with `draft.releases()`."""
        container = {
            key: draft.container[key] for key in ("name", "readinessProbe", "resources") if key in draft.container
        }
        good = {
            "release": draft.name,
            "ports": [{"port": 80, "targetPort": PORT}],
            "template": {"spec": {"containers": [container]}},
        }
        return builder.resource("ModelEndpoint", name or draft.model, good | spec, self.namespace)

    def withdraw(self, draft, node="source"):
        self.cluster.apply(builder.withdrawal(draft.content(node)))

    def get(self, kind, name="triage"):
        return self.cluster.get(kind, name, self.namespace)

    def condition(self, kind, name, wanted="Ready"):
        return {each["type"]: each for each in self.get(kind, name)["status"]["conditions"]}[wanted]

    def pods(self, draft):
        pods = self.cluster.items("pods", self.namespace, "!modelseal.dev/staging")
        return [
            pod for pod in pods if pod["metadata"].get("annotations", {}).get(base.BUNDLE_ANNOTATION) == draft.digest
        ]

    def uids(self, draft):
        return {pod["metadata"]["uid"] for pod in self.pods(draft)}

    def retained(self):
        """The operator's copies of this namespace's releases, by name."""
        specs = [item["spec"].get("release", {}) for item in self.cluster.items("retentions", install.HOME)]
        return {spec["name"]: spec for spec in specs if spec.get("namespace") == self.namespace}

    def delete(self, *objects):
        """Each is `kind/name`."""
        self.cluster.kubectl("delete", *objects, f"--namespace={self.namespace}")

    def events(self, reason):
        return [event["message"] for event in self.cluster.items("events", self.namespace) if event["reason"] == reason]

    def answers(self, draft, service=None):
        """Whether the Service gives this release's head, tokenizer and calibration."""
        address = self.cluster.service_ip(service or draft.model, self.namespace)
        wanted = {f"/models/{path}": text for path, (_, text) in draft.files.items()}
        wanted |= {f"/config/{path}": text for path, (_, text) in draft.config.items()}
        return all(self.cluster.http(address, 80, path, timeout=2).text == text for path, text in wanted.items())

    def await_answers(self, draft, service=None):
        eventually(lambda: self.answers(draft, service))

    def await_promoted(self, draft):
        eventually(lambda: self.get("modelrelease", draft.name)["status"]["phase"] == "Promoted")

    def await_reason(self, draft, reason, condition="Ready"):
        """Return that condition of the release, once it has the reason."""

        def reached():
            found = self.condition("modelrelease", draft.name, condition)
            assert found["reason"] == reason, found
            return found

        return eventually(reached)

    def rollbacks(self):
        """The status of each ModelRollback, by its workload's `Kind/name`."""
        listed = self.cluster.items("modelrollbacks", self.namespace)
        listed.sort(key=lambda item: item["metadata"]["creationTimestamp"])
        return {f"{item['spec']['kind']}/{item['spec']['name']}": item["status"] for item in listed}

    def await_rollback(self, workload="Deployment/triage", phase="RolledBack"):
        def reached():
            status = self.rollbacks()[workload]
            assert status["phase"] == phase, status
            return status

        return eventually(reached)


def workload(draft, kind, name, **spec):
    """A workload of any built-in kind, with one pod and a selector of its own."""
    template = draft.template()
    template["metadata"]["labels"] = {"app": name}
    metadata = {"name": name, "namespace": draft.policy.namespace}
    if kind == "Pod":
        return {"apiVersion": "v1", "kind": kind, "metadata": template["metadata"] | metadata, "spec": template["spec"]}
    if kind in ("Job", "CronJob"):
        template["spec"]["restartPolicy"] = "Never"
        good = {"template": template} if kind == "Job" else {"jobTemplate": {"spec": {"template": template}}}
        return {"apiVersion": "batch/v1", "kind": kind, "metadata": metadata, "spec": good | spec}
    good = {"selector": {"matchLabels": {"app": name}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": good | spec}


def eventually(condition, timeout=120):
    return processes.eventually(condition, timeout, interval=0.5)
