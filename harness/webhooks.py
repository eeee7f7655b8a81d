"""The webhook as a local process beside a real API server: admission with no pods and no root."""

import base64
import contextlib
import http.client
import json
import pathlib
import shutil
import ssl
import sys
import tempfile
from collections.abc import Iterator, Sequence
from typing import Self

import yaml

from harness import apiserver, client, images, install, processes, tools

Object = client.Object

HOME = install.HOME
_TEMPLATE = images.REPOSITORY / "charts/modelseal/templates/webhook-configuration.yaml"


@contextlib.contextmanager
def cluster() -> Iterator[apiserver.ApiServer]:
    tools.activate()
    with tempfile.TemporaryDirectory(prefix="modelseal-") as work, apiserver.start(pathlib.Path(work)) as server:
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
        return processes.memory_mib(self.process.pid)
