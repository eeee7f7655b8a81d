"""What the workloads, the faults and the intruder share."""

import asyncio
import dataclasses
import time

from harness import install
from modelseal import errors
from modelseal.kube import client
from tests.chaos import observer as observers
from tests.chaos import record as records

PATIENCE_SECONDS = 240


class StuckError(Exception):
    """Something that should have happened has not, for longer than any fault explains."""


@dataclasses.dataclass
class Stage:
    system: install.System
    api: client.Client
    observer: observers.Observer
    record: records.Record
    began: float = dataclasses.field(default_factory=time.time)

    def say(self, text):
        print(f"{time.time() - self.began:6.1f} s  {text}", flush=True)

    async def until(self, what, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition()):
            if time.monotonic() > deadline:
                raise StuckError(what)
            await asyncio.sleep(0.2)
        return value

    async def insist(self, call, *arguments, **options):
        """Repeat a call to the API server until it passes, as a GitOps controller would."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                return await call(*arguments, **options)
            except errors.UnavailableError as error:
                if time.monotonic() > deadline:
                    raise StuckError(str(error)) from error
            await asyncio.sleep(1)

    async def apply(self, *manifests):
        for manifest in manifests:
            resource = await self.insist(self.api.discover, manifest["apiVersion"], manifest["kind"])
            await self.insist(self.api.apply, resource, manifest, manager="git", force=True)
