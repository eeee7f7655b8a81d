"""The audit ledger's recorder, and PolicyReports."""

import asyncio


async def run(state: object) -> None:
    await asyncio.Event().wait()
