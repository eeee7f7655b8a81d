"""Act as a service account."""

import yaml

from harness import install


def of(server_name):
    return f"system:serviceaccount:{install.HOME}:modelseal-{server_name}"


def kubeconfig(server, namespace, account, folder):
    config = yaml.safe_load(server.kubeconfig.read_text())
    token = server.kubectl("create", "token", account, f"--namespace={namespace}").stdout
    config["users"][0]["user"] = {"token": token}
    path = folder / "kubeconfig"
    path.write_text(yaml.safe_dump(config))
    return path
