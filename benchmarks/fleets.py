"""What the benchmarks and the webhook's tests share: a webhook process beside a real API server, and seeded fleets."""

import asyncio
import base64
import contextlib
import http.client
import json
import os
import pathlib
import random
import shutil
import ssl
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import yaml

from harness import apiserver, images, processes, tools
from modelseal.kube import client, resources
from tests import builder

Object = dict[str, Any]

HOME = "modelseal-system"
RELEASES_PER_NAMESPACE = 50

_TEMPLATE = images.REPOSITORY / "charts/modelseal/templates/webhook-configuration.yaml"
_CLIENTS = 16


@contextlib.contextmanager
def cluster() -> Iterator[apiserver.ApiServer]:
    tools.activate()
    with tempfile.TemporaryDirectory(prefix="modelseal-bench-") as work, apiserver.start(pathlib.Path(work)) as server:
        prepare(server)
        yield server


def prepare(server: apiserver.ApiServer) -> None:
    """Install the CRDs, the home namespace and a serving certificate: the API server's own, which names loopback."""
    server.kubectl("apply", "--server-side", "--filename", images.REPOSITORY / "crds")
    server.kubectl("wait", "--for=condition=Established", "crd", "--all")
    server.apply([{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": HOME}}, tls_secret(server.pki)])


def tls_secret(pki: pathlib.Path, name: str = "modelseal-webhook-tls") -> Object:
    data = {f"tls.{part}": _base64(pki / f"server.{part}") for part in ("crt", "key")}
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": HOME}, "data": data}


def _base64(path: pathlib.Path) -> str:
    return base64.b64encode(path.read_bytes()).decode()


def configuration(server: apiserver.ApiServer, url: str, kinds: Sequence[Object] = ()) -> Object:
    """The chart's ValidatingWebhookConfiguration, with a URL in place of its Service."""
    chart = server.directory / "chart"
    (chart / "templates").mkdir(parents=True, exist_ok=True)
    shutil.copy(_TEMPLATE, chart / "templates")
    values = {"workloadKinds": kinds, "webhook": {"timeoutSeconds": 10}, "certificates": {"mode": "operator"}}
    (chart / "values.yaml").write_text(json.dumps(values))
    (chart / "Chart.yaml").write_text(json.dumps({"apiVersion": "v2", "name": "modelseal", "version": "0.0.0"}))
    rendered = yaml.safe_load(server.helm("template", "modelseal", chart, "--namespace", HOME).stdout)
    for webhook in rendered["webhooks"]:
        webhook["clientConfig"] = {"url": url, "caBundle": _base64(server.pki / "ca.crt")}
    return rendered


class Webhook:
    """One replica on loopback. `log` holds its messages and `decisions` its decisions."""

    def __init__(self, server: apiserver.ApiServer, command: Sequence[str] = (), **environment: str) -> None:
        self.port, self.metrics_port = apiserver.free_ports(2)
        self.url = f"https://127.0.0.1:{self.port}/validate"
        self.context = ssl.create_default_context(cafile=server.pki / "ca.crt")
        self.log = server.directory / f"log/webhook-{self.port}.log"
        self.decisions = self.log.with_suffix(".jsonl")
        settings = {
            "TMPDIR": str(server.directory),
            "MODELSEAL_NAMESPACE": HOME,
            "MODELSEAL_ADDRESS": "127.0.0.1",
            "MODELSEAL_PORT": str(self.port),
            "MODELSEAL_METRICS_PORT": str(self.metrics_port),
        }
        command = command or [str(pathlib.Path(sys.executable).with_name("modelseal-webhook"))]
        with self.decisions.open("wb") as out, self.log.open("wb") as err:
            self.process = processes.Tethered(command, env=server.env | settings | environment, stdout=out, stderr=err)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def get(self, path: str) -> tuple[int, str]:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.metrics_port, 10)) as connection:
            connection.request("GET", path)
            response = connection.getresponse()
            return response.status, response.read().decode()

    def wait_ready(self, timeout: float = 120) -> None:
        def ready() -> bool:
            if self.process.poll() is not None:
                raise ChildProcessError(f"the webhook ended:\n{self.log.read_text()[-3000:]}")
            return self.get("/readyz")[0] == http.HTTPStatus.OK

        processes.eventually(ready, timeout, interval=0.05)

    def wait_warm(self, timeout: float = 300) -> None:
        self.wait_ready(timeout)
        processes.eventually(lambda: "every verdict is warm" in self.log.read_text(), timeout)

    def connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=30, context=self.context)

    def ask(self, body: bytes) -> Object:
        """Post a review, and return the response in the answer."""
        with contextlib.closing(self.connect()) as connection:
            connection.request("POST", "/validate", body)
            return json.load(connection.getresponse())["response"]

    def memory_mib(self) -> float:
        return memory_mib(self.process.pid)


def memory_mib(pid: int) -> float:
    status = pathlib.Path(f"/proc/{pid}/status").read_text()
    return round(int(status.partition("VmRSS:")[2].split()[0]) / 1024, 1)


def cpu_seconds(pid: int) -> float:
    user, system = pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def fleet(seed: int, size: int) -> list[builder.Draft]:
    """Releases that share a source, weights and code. Each second one has the one before as its rollback."""
    chance = random.Random(seed)
    drafts: list[builder.Draft] = []
    for index in range(size):
        if index % RELEASES_PER_NAMESPACE == 0:
            policy = builder.Policy(namespace=f"fleet-{index // RELEASES_PER_NAMESPACE}")
        rollback = drafts[-1] if index % 2 else None
        draft = builder.Draft(f"r{index}-{chance.getrandbits(32):08x}", rollback, policy, model=f"model-{index // 2}")
        draft.container["env"] += [
            {"name": f"SETTING_{number}", "value": f"{chance.getrandbits(64):x}"}
            for number in range(chance.randrange(1, 6))
        ]
        drafts.append(draft)
    return drafts


def install(server: apiserver.ApiServer, drafts: Sequence[builder.Draft]) -> None:
    policies = {draft.policy.namespace: draft.policy for draft in drafts}.values()
    unique = {(each["kind"], each["metadata"]["name"]): each for policy in policies for each in policy.manifests()}
    store(server, unique.values())
    store(server, (draft.release() for draft in drafts))


def store(server: apiserver.ApiServer, manifests: Iterable[Object]) -> None:
    """Apply many objects, in no order and much faster than kubectl."""
    waiting = iter(manifests)

    async def work(cluster: client.Client) -> None:
        for manifest in waiting:
            resource = resources.known(manifest["apiVersion"], manifest["kind"])
            await cluster.apply(resource, manifest, force=True)

    async def run() -> None:
        async with client.connect(server.kubeconfig) as cluster:
            await asyncio.gather(*(work(cluster) for _ in range(_CLIENTS)))

    asyncio.run(run())


def pod(draft: builder.Draft, name: str) -> Object:
    template = draft.template()
    metadata = template["metadata"] | {"name": name, "namespace": draft.policy.namespace}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": template["spec"]}


def pods(chance: random.Random, drafts: list[builder.Draft]) -> list[Object]:
    """One for each release. A tenth were changed after their approval, and their names start with `bad`."""
    spoiled = set(chance.sample(range(len(drafts)), len(drafts) // 10))
    made = [pod(draft, f"{'bad' if n in spoiled else 'good'}-{n}") for n, draft in enumerate(drafts)]
    for number in sorted(spoiled):
        container = made[number]["spec"]["containers"][0]
        container |= chance.choice([{"image": f"other@{builder.sha(str(number))}"}, {"args": ["--other"]}])
    chance.shuffle(made)
    return made


def review(manifest: Object, old: Object | None = None) -> bytes:
    """A review as the API server would word it, but for the object's defaults."""
    group, _, version = manifest["apiVersion"].rpartition("/")
    request = {
        "uid": "00000000-0000-0000-0000-000000000000",
        "kind": {"group": group, "version": version, "kind": manifest["kind"]},
        "operation": "UPDATE" if old else "CREATE",
        "namespace": manifest["metadata"].get("namespace", ""),
        "name": manifest["metadata"]["name"],
        "object": manifest,
        "oldObject": old,
    }
    return json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}).encode()
