"""The audit ledger's recorder, and PolicyReports."""

import asyncio
from datetime import datetime

from modelseal.kube import resources
from modelseal_operator import lease
from modelseal_operator import state as states
from modelseal_operator.ledger import policyreports, recorder


async def run(state: states.State, watched_until: datetime | None = None) -> None:
    """Until cancelled. Only the holder of the Lease should call it.

    `watched_until` is when the last holder renewed it. Without that, or if that holder recorded nothing,
    the gap starts at the last entry.
    """
    await state.synced.wait()
    held = await state.client.get(resources.LEASES, lease.NAME, state.home) or {}
    term = held.get("spec", {}).get("leaseTransitions", 0)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(recorder.Recorder(state, watched_until, term).run())
        tasks.create_task(policyreports.Reporter(state).run())
