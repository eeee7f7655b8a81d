"""Calls to the API server, with plain dicts in and out.

The `kubernetes` package supplies credentials and transport. Its generated APIs and models are never
imported: they are slow to load, and drop the fields that they do not know.
"""

import asyncio
import contextlib
import re
import urllib.parse
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from typing import Any

import aiohttp
import kubernetes.aio
import msgspec

from modelseal import errors, files
from modelseal.kube import credentials, resources

Object = dict[str, Any]

TIMEOUT_SECONDS = 30.0
FIELD_MANAGER = "modelseal"
PAGE_SIZE = 250

_CONNECT_SECONDS = 5.0
_ATTEMPTS = 5
_LONGEST_RETRY_SECONDS = 5
_JSON = "application/json"
# With a parameter, the library sends our bytes as they are. Its own JSON spells an emoji as a
# surrogate pair, which the server's YAML parser refuses.
_APPLY = "application/apply-patch+yaml; charset=utf-8"
_UNSAFE_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class ApiError(errors.UnavailableError):
    """The API server answered, and refused."""

    def __init__(self, status: int, message: str, reason: str = "") -> None:
        advice = "; log in to the cluster again" if status == 401 else ""
        super().__init__(f"the cluster answered {status}: {message}{advice}")
        self.status = status
        self.message = message
        self.reason = reason


@contextlib.asynccontextmanager
async def connect(
    kubeconfig: files.Path | None = None, context: str | None = None, *, timeout: float = TIMEOUT_SECONDS
) -> AsyncIterator["Client"]:
    """A client for the kubeconfig's cluster or, in a pod without one, for the pod's own."""
    client = Client(await credentials.load(kubeconfig, context), timeout)
    try:
        yield client
    finally:
        await client.close()


class Client:
    """Every call raises ApiError if refused, and UnavailableError if there is no answer in time.

    `namespace` is the context's or the pod's. It is for callers to use: no call falls back on it.
    """

    def __init__(self, login: credentials.Credentials, timeout: float = TIMEOUT_SECONDS) -> None:
        self.namespace = login.namespace
        self.host: str = login.configuration.host
        self._login = login
        self._timeout = timeout
        self._discovered: dict[tuple[str, str], resources.Resource] = {}
        try:
            self._api = kubernetes.aio.client.ApiClient(login.configuration)
        except OSError as error:
            raise errors.UnavailableError(f"the certificates for {self.host} cannot be used: {error}") from error

    async def close(self) -> None:
        await self._api.close()

    async def get(
        self,
        resource: resources.Resource,
        name: str,
        namespace: str | None = None,
        *,
        subresource: str | None = None,
    ) -> Object | None:
        """The object as it is now, or None if there is none."""
        return await self._unless_missing("GET", resource.path(namespace, name, subresource))

    async def pages(
        self,
        resource: resources.Resource,
        namespace: str | None = None,
        *,
        labels: str | None = None,
        fields: str | None = None,
        size: int = PAGE_SIZE,
    ) -> AsyncGenerator[Object, None]:
        """One consistent list, a page at a time. No namespace means all of them."""
        query = {"labelSelector": labels, "fieldSelector": fields, "limit": size}
        types = {"apiVersion": resource.api_version, "kind": resource.kind}
        while True:
            page = await self.request("GET", resource.path(namespace), query=query)
            page["items"] = [types | item for item in page.get("items") or ()]
            yield page
            query["continue"] = page["metadata"].get("continue")
            if not query["continue"]:
                return

    async def list(
        self,
        resource: resources.Resource,
        namespace: str | None = None,
        *,
        labels: str | None = None,
        fields: str | None = None,
    ) -> list[Object]:
        pages = self.pages(resource, namespace, labels=labels, fields=fields)
        return [item async for page in pages for item in page["items"]]

    async def create(self, resource: resources.Resource, body: Object, *, dry_run: bool = False) -> Object:
        path = resource.path(body["metadata"].get("namespace"))
        return await self.request("POST", path, _typed(resource, body), query=_writing(dry_run))

    async def replace(
        self,
        resource: resources.Resource,
        body: Object,
        *,
        subresource: str | None = None,
        dry_run: bool = False,
    ) -> Object:
        """Overwrite an object. If the body has a resourceVersion, a newer object makes this a 409."""
        path = _path_of(resource, body, subresource)
        return await self.request("PUT", path, _typed(resource, body), query=_writing(dry_run))

    async def patch(
        self,
        resource: resources.Resource,
        name: str,
        namespace: str | None,
        patch: Object | Sequence[Object],
        *,
        subresource: str | None = None,
        manager: str = FIELD_MANAGER,
        dry_run: bool = False,
    ) -> Object:
        """Send a dict as a merge patch, or a list of operations as a JSON patch."""
        merge = isinstance(patch, dict)
        return await self.request(
            "PATCH",
            resource.path(namespace, name, subresource),
            patch if merge else list(patch),
            query=_writing(dry_run, manager),
            content_type="application/merge-patch+json" if merge else "application/json-patch+json",
        )

    async def apply(
        self,
        resource: resources.Resource,
        body: Object,
        *,
        subresource: str | None = None,
        manager: str = FIELD_MANAGER,
        force: bool = False,
        dry_run: bool = False,
    ) -> Object:
        """Server-side apply. Without `force`, changing another manager's field is a 409."""
        text = msgspec.json.encode(_typed(resource, body)).decode()
        return await self.request(
            "PATCH",
            _path_of(resource, body, subresource),
            _UNSAFE_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode(),
            query=_writing(dry_run, manager) | {"force": "true" if force else None},
            content_type=_APPLY,
        )

    async def delete(
        self,
        resource: resources.Resource,
        name: str,
        namespace: str | None = None,
        *,
        grace_seconds: int | None = None,
        uid: str | None = None,
        resource_version: str | None = None,
        dry_run: bool = False,
    ) -> bool:
        """Delete an object and, in the background, what it owns. False if it was already gone.

        A `uid` or `resource_version` that no longer matches is a 409.
        """
        options = {
            "gracePeriodSeconds": grace_seconds,
            "preconditions": {"uid": uid, "resourceVersion": resource_version},
            "propagationPolicy": "Background",
            "dryRun": ["All"] if dry_run else None,
        }
        return await self._unless_missing("DELETE", resource.path(namespace, name), options) is not None

    async def discover(self, api_version: str, kind: str) -> resources.Resource | None:
        """The resource of a kind: one that we know, else one that the cluster serves, else None."""
        key = (api_version, kind)
        if resource := resources.known(*key) or self._discovered.get(key):
            return resource
        served = await self._unless_missing("GET", resources.api_path(api_version)) or {}
        group, _, version = api_version.rpartition("/")
        for entry in served.get("resources", ()):
            if entry["kind"] == kind and "/" not in entry["name"]:
                self._discovered[key] = resources.Resource(group, version, entry["name"], kind, entry["namespaced"])
        return self._discovered.get(key)

    async def watch(
        self,
        resource: resources.Resource,
        namespace: str | None = None,
        *,
        since: str,
        seconds: int,
        labels: str | None = None,
        fields: str | None = None,
    ) -> AsyncGenerator[Object, None]:
        """The events after a resourceVersion, bookmarks included, until the server ends the watch.

        The server is asked to end it after `seconds`. One that runs half as long again is dead, and raises.
        """
        query = {
            "watch": "true",
            "allowWatchBookmarks": "true",
            "resourceVersion": since,
            "timeoutSeconds": seconds,
            "labelSelector": labels,
            "fieldSelector": fields,
        }
        async with self._open("GET", resource.path(namespace), None, query, _JSON, seconds * 1.5) as response:
            # aiohttp's own line reader has a length limit, which one large object passes.
            pending = bytearray()
            async for chunk in response.content.iter_any():
                pending += chunk
                if b"\n" not in chunk:
                    continue
                *lines, pending = pending.split(b"\n")
                for line in lines:
                    event = _DECODER.decode(line)
                    if event["type"] == "ERROR":
                        raise _refusal(event["object"].get("code", 500), msgspec.json.encode(event["object"]))
                    yield event

    async def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        query: Mapping[str, Any] | None = None,
        content_type: str = _JSON,
    ) -> Object:
        """Any call that answers with a JSON object, such as an eviction or /version."""
        async with self._open(method, path, body, query or {}, content_type, self._timeout) as response:
            return _DECODER.decode(await response.read())

    async def _unless_missing(self, method: str, path: str, body: Any = None) -> Object | None:
        try:
            return await self.request(method, path, body)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    @contextlib.asynccontextmanager
    async def _open(
        self, method: str, path: str, body: Any, query: Mapping[str, Any], content_type: str, seconds: float
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """A successful response. Failures while the caller reads it become our errors too."""
        parameters = urllib.parse.urlencode({key: value for key, value in query.items() if value is not None})
        url = f"{self.host}{path}?{parameters}"
        timeout = aiohttp.ClientTimeout(total=seconds, sock_connect=_CONNECT_SECONDS)
        try:
            for attempt in range(1, _ATTEMPTS + 1):
                headers = {"Accept": _JSON, "Content-Type": content_type, "User-Agent": FIELD_MANAGER}
                headers |= await self._login.authorization()
                answer = await self._api.call_api(method, url, headers, body, _request_timeout=timeout)
                async with answer.response as response:
                    if response.status < 300:
                        yield response
                        return
                    refusal = _refusal(response.status, await response.read())
                # Only these two are sure to have changed nothing, so only they are safe to send again.
                delay = response.headers.get("Retry-After", "")
                if refusal.status == 401 and attempt == 1:
                    await self._login.renew()
                elif refusal.status == 429 and delay.isdecimal() and attempt < _ATTEMPTS:
                    await asyncio.sleep(min(int(delay), _LONGEST_RETRY_SECONDS))
                else:
                    raise refusal
        except TimeoutError as error:
            raise errors.UnavailableError(f"the cluster at {self.host} did not answer in time") from error
        except msgspec.DecodeError as error:
            raise errors.UnavailableError(f"{self.host} does not answer like a Kubernetes API server") from error
        except (aiohttp.ClientError, OSError, kubernetes.aio.config.ConfigException) as error:
            raise errors.UnavailableError(
                f"the cluster at {self.host} cannot be reached ({error}); try 'kubectl cluster-info'"
            ) from error


class _Status(msgspec.Struct):
    message: str
    reason: str = ""


_DECODER = msgspec.json.Decoder(Object)


def _refusal(status: int, body: bytes) -> ApiError:
    try:
        details = msgspec.json.decode(body, type=_Status)
    except msgspec.DecodeError:
        # An unknown path, and any proxy on the way, answer in plain text.
        details = _Status(body[:500].decode(errors="replace").strip())
    return ApiError(status, details.message, details.reason)


def _typed(resource: resources.Resource, body: Object) -> Object:
    return {"apiVersion": resource.api_version, "kind": resource.kind} | body


def _path_of(resource: resources.Resource, body: Object, subresource: str | None) -> str:
    return resource.path(body["metadata"].get("namespace"), body["metadata"]["name"], subresource)


def _writing(dry_run: bool, manager: str = FIELD_MANAGER) -> dict[str, str | None]:
    return {"fieldManager": manager, "dryRun": "All" if dry_run else None}
