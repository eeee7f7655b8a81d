"""The command lines and configuration files of a node's daemons."""

import json
import pathlib

from harness import apiserver, cluster
from harness.native import isolation

REGISTRY_PORT = int(cluster.REGISTRY.partition(":")[2])
BUSYBOX = f"{cluster.REGISTRY}/busybox:latest"

_CONTAINERD = f"""
version = 2
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{BUSYBOX}"
restrict_oom_score_adj = true
disable_apparmor = true
stats_collect_period = 120
cni = {{bin_dir = "/usr/lib/cni", conf_dir = "/run/settings"}}
"""


def registry() -> list[str]:
    config = {
        "version": "0.1",
        "log": {"level": "warn"},
        "storage": {"filesystem": {"rootdirectory": "/var/lib/registry"}, "delete": {"enabled": True}},
        "http": {"addr": f":{REGISTRY_PORT}"},
    }
    return ["docker-registry", "serve", _write("registry.yaml", json.dumps(config))]


def containerd() -> list[str]:
    addresses = {
        "type": "host-local",
        "subnet": isolation.POD_RANGE,
        "gateway": isolation.NODE_IP,
        "routes": [{"dst": "0.0.0.0/0"}],
    }
    bridge = {"type": "bridge", "bridge": isolation.BRIDGE, "hairpinMode": True, "ipam": addresses}
    _write("pods.conflist", json.dumps({"cniVersion": "1.0.0", "name": "pods", "plugins": [bridge]}))
    return ["containerd", "--config", _write("containerd.toml", _CONTAINERD)]


def scheduler(server: apiserver.ApiServer) -> list[str]:
    return ["kube-scheduler", f"--kubeconfig={server.kubeconfig}", *apiserver.CLIENT_FLAGS]


def kubelet(server: apiserver.ApiServer, cgroup: str) -> list[str]:
    config = {
        "apiVersion": "kubelet.config.k8s.io/v1beta1",
        "kind": "KubeletConfiguration",
        "authentication": {"x509": {"clientCAFile": f"{server.pki}/ca.crt"}, "webhook": {"enabled": False}},
        "authorization": {"mode": "AlwaysAllow"},
        "tlsCertFile": f"{server.pki}/server.crt",
        "tlsPrivateKeyFile": f"{server.pki}/server.key",
        "cgroupRoot": f"/{cgroup}",
        "failCgroupV1": False,
        "failSwapOn": False,
        "oomScoreAdj": 0,
        "resolvConf": "",
        "volumePluginDir": "/var/lib/kubelet/volume-plugins",
        # The disk is this machine's: how full it is says nothing about the node.
        "evictionHard": {"memory.available": "100Mi"},
        "imageGCHighThresholdPercent": 100,
        **cluster.KUBELET_LIMITS,
    }
    return [
        "kubelet",
        f"--config={_write('kubelet.yaml', json.dumps(config))}",
        f"--kubeconfig={server.kubeconfig}",
        f"--node-ip={isolation.NODE_IP}",
        "--housekeeping-interval=60s",
    ]


def proxy(server: apiserver.ApiServer) -> list[str]:
    return [
        "kube-proxy",
        f"--kubeconfig={server.kubeconfig}",
        f"--cluster-cidr={isolation.POD_RANGE}",
        "--oom-score-adj=0",
        # Zero leaves this machine's connection tracking settings alone.
        "--conntrack-max-per-core=0",
        "--conntrack-tcp-timeout-established=0",
        "--conntrack-tcp-timeout-close-wait=0",
    ]


def _write(name: str, text: str) -> str:
    path = pathlib.Path("/run/settings", name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return str(path)
