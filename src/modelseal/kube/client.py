"""Calls to the API server, with plain dicts in and out."""

import contextlib
import re
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from typing import Any

import msgspec

from modelseal import files
from modelseal.kube import credentials, resources, transport

Object = transport.Object
ApiError = transport.ApiError

TIMEOUT_SECONDS = 30.0
FIELD_MANAGER = "modelseal"
PAGE_SIZE = 250

_WRITING = {"fieldManager": FIELD_MANAGER}
# With a parameter, the library sends our bytes as they are. Its own JSON spells an emoji as a
# surrogate pair, which the server's YAML parser refuses.
_APPLY = "application/apply-patch+yaml; charset=utf-8"
_UNSAFE_IN_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


@contextlib.asynccontextmanager
async def connect(
    kubeconfig: files.Path | None = None, context: str | None = None, *, timeout: float = TIMEOUT_SECONDS
) -> AsyncIterator[Client]:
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
        self._transport = transport.Transport(login)
        self.host = self._transport.host
        self._timeout = timeout
        self._discovered: dict[tuple[str, str], resources.Resource] = {}

    async def close(self) -> None:
        await self._transport.close()

    async def get(self, resource: resources.Resource, name: str, namespace: str | None = None) -> Object | None:
        """The object as it is now, or None if there is none."""
        return await self._unless_missing("GET", resource.path(namespace, name))

    async def pages(
        self,
        resource: resources.Resource,
        namespace: str | None = None,
        *,
        labels: str | None = None,
        fields: str | None = None,
        size: int = PAGE_SIZE,
    ) -> AsyncGenerator[Object]:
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
        query = _WRITING | {"dryRun": "All" if dry_run else None}
        return await self.request("POST", path, _typed(resource, body), query=query)

    async def replace(self, resource: resources.Resource, body: Object) -> Object:
        """Overwrite an object. If the body has a resourceVersion, a newer object makes this a 409."""
        return await self.request("PUT", _path_of(resource, body), _typed(resource, body), query=_WRITING)

    async def patch(
        self,
        resource: resources.Resource,
        name: str,
        namespace: str | None,
        patch: Object | Sequence[Object],
        *,
        subresource: str | None = None,
        manager: str = FIELD_MANAGER,
    ) -> Object:
        """Send a dict as a merge patch, or a list of operations as a JSON patch."""
        merge = isinstance(patch, dict)
        return await self.request(
            "PATCH",
            resource.path(namespace, name, subresource),
            patch if merge else list(patch),
            query={"fieldManager": manager},
            content_type="application/merge-patch+json" if merge else "application/json-patch+json",
        )

    async def apply(
        self, resource: resources.Resource, body: Object, *, manager: str = FIELD_MANAGER, force: bool = False
    ) -> Object:
        """Server-side apply. Without `force`, changing another manager's field is a 409."""
        text = msgspec.json.encode(_typed(resource, body)).decode()
        return await self.request(
            "PATCH",
            _path_of(resource, body),
            _UNSAFE_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode(),
            query={"fieldManager": manager, "force": "true" if force else None},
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
        foreground: bool = False,
    ) -> bool:
        """Delete an object and what it owns, which `foreground` deletes first. False if it was already gone.

        A `uid` or `resource_version` that no longer matches is a 409.
        """
        options = {
            "gracePeriodSeconds": grace_seconds,
            "preconditions": {"uid": uid, "resourceVersion": resource_version},
            "propagationPolicy": "Foreground" if foreground else "Background",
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

    def watch(
        self,
        resource: resources.Resource,
        namespace: str | None = None,
        *,
        since: str,
        seconds: int,
        labels: str | None = None,
        fields: str | None = None,
    ) -> AsyncGenerator[Object]:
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
        return self._transport.events(resource.path(namespace), query, seconds * 1.5)

    async def request(
        self,
        method: str,
        path: str,
        body: Any = None,
        *,
        query: Mapping[str, Any] | None = None,
        content_type: str = transport.JSON,
    ) -> Object:
        """Any call that answers with a JSON object, such as an eviction or /version."""
        return await self._transport.call(method, path, body, query or {}, content_type, self._timeout)

    async def _unless_missing(self, method: str, path: str, body: Any = None) -> Object | None:
        try:
            return await self.request(method, path, body)
        except ApiError as error:
            if error.status == 404:
                return None
            raise


def _typed(resource: resources.Resource, body: Object) -> Object:
    return {"apiVersion": resource.api_version, "kind": resource.kind} | body


def _path_of(resource: resources.Resource, body: Object) -> str:
    return resource.path(body["metadata"].get("namespace"), body["metadata"]["name"])
