"""Image tags to digests, with the credentials that `docker login` left."""

import re
from collections.abc import Mapping
from typing import Any

from modelseal import errors, limits
from modelseal.core import codec
from modelseal.core.binding import serving

Mirrors = Mapping[str, str]
"""Where to ask in place of a registry."""

_DOCKER_HUB = "docker.io"
_TIMEOUT_SECONDS = 30
_MANIFEST_BYTES = 4 * limits.MIB  # The most that the OCI specification asks a registry to store.
_REFERENCE = re.compile(
    r"(?:(?P<registry>localhost|[\w-]+[.:][\w.:-]+)/)?"
    r"(?P<repository>[a-z0-9][a-z0-9._-]*(?:/[a-z0-9][a-z0-9._-]*)*)(?::(?P<tag>\w[\w.-]{0,127}))?",
    re.ASCII,
)
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?")
_MANIFEST_TYPES = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)


def repository(image: str) -> str:
    """The image's name, without its tag and digest."""
    return re.sub(r":[^/]*\Z", "", image.partition("@")[0])


def resolve(image: str, mirrors: Mirrors) -> str:
    """`repository@sha256:…`. An image that has a digest is returned as it is, and nobody is asked."""
    if serving.digest_of(image):
        return image
    match = _REFERENCE.fullmatch(image)
    if not match:
        raise errors.InputError(f"{image!r} is not an image name such as registry.example/team/server:1.2")
    registry, path = match["registry"] or _DOCKER_HUB, match["repository"]
    if registry == _DOCKER_HUB and "/" not in path:
        path = f"library/{path}"
    host = mirrors.get(registry, registry)
    try:
        status, body = _manifest(host, path, match["tag"] or "latest")
    except (OSError, ValueError, KeyError) as error:
        # The client's own message can quote a header, so only its type is shown.
        raise errors.UnavailableError(
            f"{image}: the registry {host} could not be asked ({type(error).__name__}). "
            f"Check the network, pass --mirror {registry}=HOST, or name the image by digest."
        ) from None
    if status == 404:
        raise errors.InputError(f"{image}: {host} has no such image. Push it, or correct its name.")
    if status != 200 or b"schemaVersion" not in body:
        fix = f"Check the name, and run: docker login {host}" if status in (401, 403) else "Is it a registry?"
        raise errors.UnavailableError(f"{image}: {host} answered {status} with no manifest. {fix}")
    return f"{repository(image)}@{codec.digest(body)}"


def _manifest(host: str, path: str, tag: str) -> tuple[int, bytes]:
    """oras answers the challenge. Its own request call has no timeout, and retries for two minutes."""
    import oras.auth
    import oras.container
    import oras.provider

    plain = bool(_LOOPBACK.fullmatch(host))
    client = oras.provider.Registry(insecure=plain)
    url = f"{client.prefix}://{'registry-1.docker.io' if host == _DOCKER_HUB else host}/v2/{path}/manifests/{tag}"
    headers = {"Accept": ", ".join(_MANIFEST_TYPES)}

    def get() -> Any:
        return client.session.get(url, headers=headers, timeout=_TIMEOUT_SECONDS, stream=True)

    with client.session:
        response = get()
        if response.status_code == 401:
            basic = response.headers.get("WWW-Authenticate", "").lower().startswith("basic")
            backend = oras.auth.get_auth_backend("basic" if basic else "token", client.session, plain)
            if basic:
                # This backend crashes if it finds no credentials.
                backend.set_basic_auth("", "")
            container = oras.container.Container("image")
            container.registry = "https://index.docker.io/v1/" if host == _DOCKER_HUB else host
            backend.load_configs(container)
            answer, answered = backend.authenticate_request(response, dict(headers))
            if answered:
                headers |= answer
                response = get()
        body = response.raw.read(_MANIFEST_BYTES + 1, decode_content=True)
    if len(body) > _MANIFEST_BYTES:
        raise ValueError("the manifest is too large")
    return response.status_code, body
