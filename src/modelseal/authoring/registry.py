"""Image tags to digests, with the credentials that `docker login` left."""

import functools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

import msgspec

from modelseal import errors, limits
from modelseal.core import codec
from modelseal.core.binding import serving

Mirrors = Mapping[str, str]
"""Where to ask in place of a registry."""

_DOCKER_HUB = "docker.io"
_DOCKER_HUB_NAMES = (_DOCKER_HUB, "index.docker.io", "registry-1.docker.io")
_TIMEOUT_SECONDS = 30
_MANIFEST_BYTES = 4 * limits.MIB  # The most that the OCI specification asks a registry to store.
_REFERENCE = re.compile(
    r"(?:(?P<registry>localhost|[\w-]+[.:][\w.:-]+)/)?"
    r"(?P<repository>[a-z0-9][a-z0-9._-]*(?:/[a-z0-9][a-z0-9._-]*)*)(?::(?P<tag>\w[\w.-]{0,127}))?",
    re.ASCII,
)
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1)(:\d+)?")
_FIXES = {
    "SSLError": "Set REQUESTS_CA_BUNDLE if its certificate is from your own authority",
    "InvalidSchema": "It sent us on to an address without TLS. Correct that",
}
_MANIFEST_TYPES = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)


class _Manifest(msgspec.Struct, rename="camel"):
    """An index or an image. Version 1's digest is not that of its bytes."""

    schema_version: Literal[2]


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
    if registry in _DOCKER_HUB_NAMES and "/" not in path:
        path = f"library/{path}"
    host = mirrors.get(registry, registry)
    if not re.fullmatch(r"[\w.-]+(:\d+)?", host):
        raise errors.InputError(f"{host!r} is not a registry's host, such as mirror.example:5000")
    try:
        status, body = _manifest(host, path, match["tag"] or "latest")
    except (OSError, ValueError, LookupError, AttributeError) as error:
        # The client's own message can quote a header, so only its type is shown.
        cause = type(error).__name__
        raise errors.UnavailableError(
            f"{image}: the registry {host} could not be asked ({cause}). "
            f"{_FIXES.get(cause, 'Check the network and your Docker config')}, pass --mirror {registry}=HOST, "
            "or name the image by digest."
        ) from None
    if status == 404:
        raise errors.InputError(f"{image}: {host} has no such image. Push it, or correct its name.")
    if status != 200:
        fix = f"Check the name, and run: docker login {host}" if status in (401, 403) else "Try again later."
        raise errors.UnavailableError(f"{image}: {host} answered {status}. {fix}")
    if len(body) > _MANIFEST_BYTES:
        raise errors.UnavailableError(
            f"{image}: {host} answered with over {_MANIFEST_BYTES:,} bytes. Is it a registry?"
        )
    try:
        msgspec.json.decode(body, type=_Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise errors.UnavailableError(
            f"{image}: {host} answered with no image manifest of version 2. Check the name, or push the image again."
        ) from error
    return f"{repository(image)}@{codec.digest(body)}"


def _manifest(host: str, path: str, tag: str) -> tuple[int, bytes]:
    """Through oras's session. Its own request call has no timeout, and retries for two minutes."""
    import oras.provider

    client = oras.provider.Registry(insecure=bool(_LOOPBACK.fullmatch(host)))
    url = f"{client.prefix}://{'registry-1.docker.io' if host in _DOCKER_HUB_NAMES else host}/v2/{path}/manifests/{tag}"
    headers = {"Accept": ", ".join(_MANIFEST_TYPES)}
    with client.session as session:
        # Without an `auth`, an entry in ~/.netrc would replace the Authorization header.
        session.request = functools.partial(session.request, timeout=_TIMEOUT_SECONDS, auth=lambda request: request)
        if client.prefix == "https":
            del session.adapters["http://"]  # Neither a redirect nor a token's realm may leave TLS.
        response = session.get(url, headers=headers, stream=True)
        # After a redirect to another host, the challenge is not the registry's, and gets none of its credentials.
        if response.status_code == 401 and not session.should_strip_auth(url, response.url):
            response = session.get(url, headers=headers | _authorization(session, response, host), stream=True)
        body = bytearray()
        for chunk in response.iter_content(limits.MIB):
            body += chunk
            if len(body) > _MANIFEST_BYTES:
                break
    return response.status_code, bytes(body)


def _authorization(session: Any, challenge: Any, host: str) -> dict[str, str]:
    import oras.auth
    import oras.container

    basic = challenge.headers.get("WWW-Authenticate", "").lower().startswith("basic")
    backend = oras.auth.get_auth_backend("basic" if basic else "token", session)
    if basic:
        backend.set_basic_auth("", "")  # This backend crashes if it finds no credentials.
    container = oras.container.Container("image")
    container.registry = "https://index.docker.io/v1/" if host in _DOCKER_HUB_NAMES else host
    # oras knows only ~/.docker, and would merge that with any other config in no fixed order.
    config = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker", "config.json")
    backend._auth_config = {"auths": {}} | (
        msgspec.json.decode(config.read_bytes(), type=dict) if config.exists() else {}
    )
    backend.load_configs(container)
    return dict(backend.authenticate_request(challenge, {})[0])
