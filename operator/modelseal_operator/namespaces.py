"""Everything that is done for one namespace's workloads, in order of urgency."""

import asyncio
import logging
from collections.abc import Awaitable, Iterable, Sequence

from modelseal import errors
from modelseal.core import reasons, restore, workloads
from modelseal_operator import (
    configs,
    endpoints,
    journal,
    readiness,
    retention,
    rollbacks,
    staging,
    survey,
    upkeep,
    visit,
    work,
)

_log = logging.getLogger(__name__)


async def tend(look: visit.Visit, found: Sequence[survey.Workload]) -> Exception | None:
    """Returns the first failure. One workload's never holds up another's rollback."""
    staged = [workload for workload in found if staging.key_of(workload.item)]
    others = [workload for workload in found if not staging.key_of(workload.item)]
    others.sort(key=lambda workload: (not _has_ended_pod(look, workload), workload.kind != "ModelEndpoint"))
    failures = await _all(_workload(look, workload) for workload in others)
    failures += await _all([_retain(look, prune=not failures), journal.tidy(look, others)])
    if not failures:
        failures += await _all([staging.collect(look, staged), configs.collect(look)])
    return failures[0] if failures else None


def _has_ended_pod(look: visit.Visit, workload: survey.Workload) -> bool:
    """By the verdicts at hand, as this only sets the order."""
    memos = (look.judge.recall(look.namespace, pod.bundle, look.at) for pod in workload.pods)
    return any(memo and memo.standing.ended for memo in memos)


async def _all(steps: Iterable[Awaitable[None]]) -> list[Exception]:
    """They overlap, but start in turn: started together, they would hold the thread until the last had planned."""
    failures: list[Exception] = []

    async def attempt(step: Awaitable[None]) -> None:
        try:
            await step
        except Exception as error:
            failures.append(error)

    async with asyncio.TaskGroup() as tasks:
        for step in steps:
            tasks.create_task(attempt(step))
            await asyncio.sleep(0)
    for failure in failures[1:]:
        _log.warning("%s", failure, exc_info=None if isinstance(failure, errors.ModelsealError) else failure)
    return failures


async def _workload(look: visit.Visit, workload: survey.Workload) -> None:
    if workload.kind == "ModelEndpoint":
        await endpoints.tend(look, workload)
    elif not await rollbacks.tend(look, workload) and not restore.unwritable(workload.item):
        await _prepare(look, workload)
    await upkeep.tend(look, workload)


async def _prepare(look: visit.Visit, workload: survey.Workload) -> None:
    """Stage the rollback of each promoted release that a plain workload serves."""
    for index, template in enumerate(workload.templates):
        bundle = workloads.bundle_of(template)
        found, terms = look.standing(bundle), look.terms(bundle)
        if not (found and found.promoted and terms and terms.rollback_readiness == "Staged" and look.enforcing):
            continue
        if (prior := look.way_back(bundle).prior) and prior.kept:
            slot = restore.slot(workload.item, index)
            restored = restore.template(look.judge, look.namespace, prior, slot, template, look.at)
            level, report = await staging.tend(look, workload, prior, restored), look.report(bundle)
            report.rollback = readiness.least([level, report.rollback or level])


async def _retain(look: visit.Visit, prune: bool) -> None:
    # The plan cannot pause, so it should find its verdicts ready.
    async for bundle in work.in_turns([*look.uses, *look.known.world.kept.get(look.namespace, ())]):
        look.judge.memo(look.namespace, bundle, look.at)
    planned, store = retention.plan(look.judge, look.namespace, look.uses, look.at), look.tools.store
    for copy in planned.keep:
        try:
            await store.keep(copy)
        except errors.ModelsealError as error:
            if item := look.known.get("ModelRelease", look.namespace, copy.spec.name):
                message = f"It could not be retained: {error}"
                look.tools.recorder.emit(item, reasons.Reason.WRITE_REFUSED, message, warning=True)
            raise
    # A namespace that has opted out shows us no workloads, which is not the same as having none.
    if prune and look.namespace in look.known.world.labels:
        for bundle in planned.drop:
            await store.remove(retention.release_name(look.namespace, bundle))
