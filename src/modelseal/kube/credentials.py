"""Which cluster to talk to, and as whom: a kubeconfig if there is one, else the pod's service account."""

import dataclasses
import os
import pathlib
import urllib.parse
from typing import Any

import yaml
from kubernetes.aio import client, config

from modelseal import errors, files

_POD_NAMESPACE = pathlib.Path(config.incluster_config.SERVICE_TOKEN_FILENAME).with_name("namespace")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclasses.dataclass
class Credentials:
    configuration: Any
    namespace: str
    _loader: Any = None

    async def authorization(self) -> dict[str, str]:
        """The header for one request. The library reads a pod's token again each minute."""
        token = await self.configuration.get_api_key_with_prefix("BearerToken")
        return {"Authorization": token.strip()} if token else {}

    async def renew(self) -> None:
        """Run the exec plugin, or read the token file, again."""
        if self._loader is None:
            config.load_incluster_config(self.configuration)
        else:
            await self._loader.load_and_set(self.configuration)


async def load(kubeconfig: files.Path | None, context: str | None) -> Credentials:
    configuration = client.Configuration()
    # Python demands certificate extensions that kubectl does not, and that older clusters' CAs lack.
    configuration.disable_strict_ssl_verification = True
    named = os.fspath(kubeconfig or os.environ.get("KUBECONFIG", ""))
    source = named or "~/.kube/config"
    paths = [path for path in map(os.path.expanduser, source.split(os.pathsep)) if os.path.isfile(path)]
    in_pod = not (paths or named or context) and "KUBERNETES_SERVICE_HOST" in os.environ
    if not paths and not in_pod:
        raise errors.UnavailableError(f"no cluster: there is no kubeconfig at {source}; set KUBECONFIG to yours")
    try:
        if in_pod:
            config.load_incluster_config(configuration)
            credentials = Credentials(configuration, _POD_NAMESPACE.read_text().strip())
        else:
            context = context or _current_context(paths)
            loader = await config.load_kube_config(os.pathsep.join(paths), context, configuration, False)
            if not hasattr(loader, "host"):
                # The library would fall back on http://localhost, and send the token there.
                raise ValueError(f"its context {context!r} names no server")
            namespace = loader.current_context["context"].get("namespace") or "default"
            credentials = Credentials(configuration, namespace, loader)
    # The library meets a malformed file with whichever error comes first.
    except (
        config.ConfigException,
        yaml.YAMLError,
        OSError,
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
    ) as error:
        what = "the pod's service account" if in_pod else f"the kubeconfig {source}"
        raise errors.UnavailableError(f"no cluster: {what} cannot be used: {error}") from error
    # HTTPS_PROXY is for the way out of a pod or a machine.
    direct = in_pod or urllib.parse.urlsplit(configuration.host).hostname in _LOOPBACK
    configuration.client_session_kwargs = {"trust_env": not direct}
    return credentials


def _current_context(paths: list[str]) -> str:
    """The first file that names a context wins, as in kubectl. The library would take the last."""
    for path in paths:
        with open(path, "rb") as stream:
            if context := (yaml.safe_load(stream) or {}).get("current-context"):
                return str(context)
    raise ValueError("it has no current context; choose one with 'kubectl config use-context'")
