"""The audit ledger's recorder, and PolicyReports."""

import asyncio
from datetime import datetime

from modelseal_operator import state as states
from modelseal_operator.ledger import policyreports, recorder


async def run(state: states.State, watched_until: datetime | None = None) -> None:
    """Until cancelled. Only the holder of the Lease should call it.

    `watched_until` is when the last holder renewed it. Without that, the gap starts at the last entry.
    """
    await state.synced.wait()
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(recorder.Recorder(state, watched_until).run())
        tasks.create_task(policyreports.Reporter(state).run())
