"""The audit ledger's recorder, and PolicyReports."""

import asyncio

from modelseal_operator import state as states
from modelseal_operator.ledger import policyreports, recorder


async def run(state: states.State, notes: dict[str, str]) -> None:
    """Until cancelled. Only the holder of the Lease should call it, with that Lease's `notes`."""
    await state.synced.wait()
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(recorder.Recorder(state, notes).run())
        tasks.create_task(policyreports.Reporter(state).run())
