"""Observe the Secret and the webhook configuration, and take the steps that `rotation` plans."""

import asyncio
import base64
import enum
import logging
import os
import time
from datetime import UTC, datetime, timedelta

from modelseal import errors
from modelseal.kube import client, resources
from modelseal_operator.certificates import rotation

CONFIGURATION = "modelseal"

_POLL_SECONDS = 2

_log = logging.getLogger(__name__)


class Duty(enum.Enum):
    ISSUE = "issue"
    PUBLISH = "publish"
    """Someone else writes the Secret."""
    NOTHING = "nothing"


async def run(cluster: client.Client, home: str) -> None:
    """Run until cancelled. The chart sets the environment."""
    duty = Duty(os.environ.get("MODELSEAL_CERTIFICATES", "issue"))
    if duty is Duty.NOTHING:
        await asyncio.Event().wait()
    lifetime = timedelta(seconds=int(os.environ.get("MODELSEAL_CERTIFICATE_SECONDS", 90 * 24 * 3600)))
    terms = rotation.Terms(f"modelseal-webhook.{home}.svc", lifetime)
    keeper = _Keeper(cluster, home, os.environ.get("MODELSEAL_TLS_SECRET", "modelseal-webhook-tls"), duty, terms)
    while True:
        try:
            if step := await keeper.advance():
                _log.info(step.value)
        except errors.UnavailableError as error:
            step = None
            _log.warning("could not check the webhook's certificate, and will try again: %s", error)
        await asyncio.sleep(0.1 if step else _POLL_SECONDS)


class _Keeper:
    def __init__(self, cluster: client.Client, home: str, secret: str, duty: Duty, terms: rotation.Terms) -> None:
        self._cluster = cluster
        self._home = home
        self._secret = secret
        self._duty = duty
        self._terms = terms
        self._last: rotation.Observed | None = None
        self._since = 0.0

    async def advance(self) -> rotation.Step | None:
        secret = await self._cluster.get(resources.SECRETS, self._secret, self._home) or {}
        configuration = await self._cluster.get(resources.WEBHOOK_CONFIGURATIONS, CONFIGURATION) or {}
        observed = rotation.Observed(
            {name: base64.b64decode(value) for name, value in secret.get("data", {}).items()},
            tuple(base64.b64decode(each["clientConfig"].get("caBundle", "")) for each in _webhooks(configuration)),
        )
        if observed != self._last:
            self._last, self._since = observed, time.monotonic()
        now = datetime.now(UTC)
        if self._duty is Duty.ISSUE:
            step = rotation.plan(observed, self._terms, now, timedelta(seconds=time.monotonic() - self._since))
        else:
            step = rotation.Step.PUBLISH if observed.unpublished else None
        if step is rotation.Step.PUBLISH:
            await self._publish(configuration, observed.authorities)
        elif step:
            await self._store(secret, rotation.secret_after(step, observed, self._terms, now))
        return step

    async def _publish(self, configuration: client.Object, authorities: bytes) -> None:
        """A JSON patch creates nothing and touches only caBundle, so it cannot switch the webhook back on."""
        version = configuration["metadata"]["resourceVersion"]
        patch = [{"op": "replace", "path": "/metadata/resourceVersion", "value": version}]
        patch += [
            {"op": "add", "path": f"/webhooks/{index}/clientConfig/caBundle", "value": _encode(authorities)}
            for index in range(len(_webhooks(configuration)))
        ]
        await self._cluster.patch(resources.WEBHOOK_CONFIGURATIONS, CONFIGURATION, None, patch)

    async def _store(self, secret: client.Object, data: rotation.Data) -> None:
        content = {"data": {name: _encode(value) for name, value in data.items()}}
        if secret:
            await self._cluster.replace(resources.SECRETS, secret | content)
        else:
            metadata = {"name": self._secret, "namespace": self._home}
            await self._cluster.create(resources.SECRETS, {"metadata": metadata} | content)


def _webhooks(configuration: client.Object) -> list[client.Object]:
    return configuration.get("webhooks") or []


def _encode(value: bytes) -> str:
    return base64.b64encode(value).decode()
