import pytest

from harness import install, processes
from tests import builder


@pytest.fixture(scope="session")
def server(start_apiserver, tmp_path_factory):
    """An API server with the packaged chart installed. No pod runs, so the webhook is switched off."""
    folder = tmp_path_factory.mktemp("package")
    with start_apiserver() as server:
        server.helm("package", install.CHART, f"--destination={folder}")
        server.kubectl("create", "namespace", install.HOME)
        server.kubectl("label", "namespace", install.HOME, "pod-security.kubernetes.io/enforce=restricted")
        values = "--set=image.repository=registry.example/modelseal,image.tag=latest"
        server.helm("install", install.RELEASE, *folder.glob("*.tgz"), f"--namespace={install.HOME}", values)
        server.kubectl("delete", "validatingwebhookconfiguration", "modelseal")
        server.kubectl("wait", "--for=condition=Established", "crd", "--all")
        misplaced = builder.resource("Retention", "probe", {}, "default")
        processes.eventually(
            lambda: "modelseal-records" in server.apply(misplaced, "--dry-run=server", check=False).stderr
        )
        yield server
