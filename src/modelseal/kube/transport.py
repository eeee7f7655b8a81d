"""HTTP to the API server: time limits, retries and errors.

The `kubernetes` package supplies credentials and connections. Its generated APIs and models are never
imported: they are slow to load, and drop the fields that they do not know.
"""

import asyncio
import contextlib
import urllib.parse
from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from typing import Any

import aiohttp
import kubernetes.aio
import msgspec

from modelseal import errors
from modelseal.kube import credentials

Object = dict[str, Any]

JSON = "application/json"

_CONNECT_SECONDS = 5.0
_ATTEMPTS = 5
_LONGEST_RETRY_SECONDS = 5
_DECODER = msgspec.json.Decoder(Object)


class ApiError(errors.UnavailableError):
    """The API server answered, and refused."""

    def __init__(self, status: int, message: str, reason: str = "") -> None:
        advice = "; log in to the cluster again" if status == 401 else ""
        super().__init__(f"the cluster answered {status}: {message}{advice}")
        self.status = status
        self.message = message
        self.reason = reason


class Transport:
    def __init__(self, login: credentials.Credentials) -> None:
        self.host: str = login.configuration.host
        self._login = login
        try:
            self._api = kubernetes.aio.client.ApiClient(login.configuration)
        except OSError as error:
            raise errors.UnavailableError(f"the certificates for {self.host} cannot be used: {error}") from error

    async def close(self) -> None:
        await self._api.close()

    async def call(
        self, method: str, path: str, body: Any, query: Mapping[str, Any], content_type: str, seconds: float
    ) -> Object:
        async with self._open(method, path, body, query, content_type, seconds) as response:
            return _DECODER.decode(await response.read())

    async def events(self, path: str, query: Mapping[str, Any], seconds: float) -> AsyncGenerator[Object]:
        """Those of a watch. An ERROR event is raised, like any other refusal."""
        async with self._open("GET", path, None, query, JSON, seconds) as response:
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
                headers = {"Accept": JSON, "Content-Type": content_type, "User-Agent": "modelseal"}
                headers |= await self._login.authorization()
                answer = await self._api.call_api(method, url, headers, body, _request_timeout=timeout)
                async with answer.response as response:
                    if response.status < 300:
                        yield response
                        return
                    refusal = _refusal(response.status, await response.read())
                # A write that met a 5xx may have been made, so it is not sent again.
                busy = refusal.status == 429 or (refusal.status >= 500 and method == "GET")
                delay = response.headers.get("Retry-After", "")
                if refusal.status == 401 and attempt == 1:
                    await self._login.renew()
                elif busy and delay.isdecimal() and attempt < _ATTEMPTS:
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


def _refusal(status: int, body: bytes) -> ApiError:
    try:
        details = msgspec.json.decode(body, type=_Status)
    except msgspec.DecodeError:
        # An unknown path, and any proxy on the way, answer in plain text.
        details = _Status(body[:500].decode(errors="replace").strip())
    return ApiError(status, details.message, details.reason)
