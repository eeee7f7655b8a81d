"""ModelRollbacks: the requests that people make, and the record of each rollback."""

from collections.abc import Collection
from datetime import datetime, timedelta

from modelseal.api import rollback
from modelseal.core import codec, reasons
from modelseal.kube import client, resources
from modelseal_operator import metrics, status, survey, visit

Reason = reasons.Reason

KEPT_FOR = timedelta(days=30)
_OUTCOMES: dict[Reason, tuple[rollback.Phase, bool]] = {
    Reason.ROLLED_BACK: ("RolledBack", True),
    Reason.STOPPED: ("Stopped", True),
    Reason.OVERTAKEN: ("Superseded", True),
    Reason.ROLLBACK_REFUSED: ("Refused", False),
}


def phase(item: client.Object) -> str | None:
    found: str | None = item.get("status", {}).get("phase")
    return found


def is_open(item: client.Object) -> bool:
    return phase(item) in (None, "Progressing")


def of(look: visit.Visit, workload: survey.Workload) -> list[client.Object]:
    everyone = look.known.within("ModelRollback", look.namespace).values()
    return [item for item in everyone if (item["spec"]["kind"], item["spec"]["name"]) == (workload.kind, workload.name)]


def open_bundles(look: visit.Visit, workload: survey.Workload) -> set[str]:
    return {item["spec"]["bundle"] for item in of(look, workload) if is_open(item)}


class Entry:
    """The way of one workload out of one bundle. A request and the operator's own record may both tell it."""

    def __init__(self, look: visit.Visit, workload: survey.Workload, bundle: str) -> None:
        self._look, self._workload, self.bundle = look, workload, bundle
        digest = codec.digest(f"{workload.title} {bundle}".encode())[7:17]
        self._name = f"{workload.kind.lower()}-{workload.name[:180]}".rstrip(".-") + f"-{digest}"

    @property
    def open(self) -> list[client.Object]:
        return [i for i in of(self._look, self._workload) if i["spec"]["bundle"] == self.bundle and is_open(i)]

    @property
    def requested(self) -> bool:
        return any(item["spec"].get("requested", True) for item in self.open)

    @property
    def begun(self) -> bool:
        return any(phase(item) for item in self.open)

    @property
    def target(self) -> str | None:
        return next(filter(None, (item.get("status", {}).get("targetBundle") for item in self.open)), None)

    @property
    def started(self) -> datetime:
        recorded = [_time(item, "startedAt") for item in self.open]
        noticed = self._look.tools.first_seen.setdefault(self._look.namespace, {})
        return min([*filter(None, recorded), noticed.setdefault((self._workload.title, self.bundle), self._look.at)])

    def is_overdue(self) -> bool:
        terms = self._look.terms(self.bundle)
        if not terms or not self._look.ended(self.bundle):
            return False
        return self._look.is_due(self.started + timedelta(seconds=terms.on_withdrawal.deadline_seconds))

    async def record(self, reason: Reason, message: str, target: str | None = None) -> None:
        """A record that is refused, by a quota say, does not hold up the rollback."""
        look, finished = self._look, reason in _OUTCOMES
        try:
            items = self.open or ([] if finished else [await self._own()])
            for item in items:
                news = status.changed(item, "Ready", status.Fact(None, reason))
                await _write(look, item, reason, message, target, self.started)
                if news and item is items[0]:
                    look.step(self._workload, reason, message, self.bundle, target)
        except client.ApiError as error:
            look.tools.recorder.emit(self._workload.item, Reason.WRITE_REFUSED, error.message, warning=True)
            look.again_in(5)
        if finished:
            look.tools.first_seen.get(look.namespace, {}).pop((self._workload.title, self.bundle), None)

    async def _own(self) -> client.Object:
        known, namespace = self._look.known, self._look.namespace
        if earlier := known.get("ModelRollback", namespace, self._name):
            return earlier
        spec = rollback.RollbackSpec(
            kind=self._workload.kind, name=self._workload.name, bundle=self.bundle, requested=False
        )
        body = {"metadata": {"name": self._name, "namespace": namespace}, "spec": spec.manifest()}
        return known.wrote(await known.client.create(resources.MODEL_ROLLBACKS, body))


async def _write(
    look: visit.Visit, item: client.Object, reason: Reason, message: str, target: str | None, started: datetime
) -> None:
    outcome, ready = _OUTCOMES.get(reason, ("Progressing", None))
    fields = rollback.RollbackStatus(
        phase=outcome,
        source=look.name_of(item["spec"]["bundle"]),
        target=look.name_of(target) if target else None,
        target_bundle=target,
        started_at=started,
        finished_at=None if ready is None else look.at,
    )
    facts = status.kstatus(status.Fact(ready, reason, message))
    if await status.write(look.known, item, fields, facts, look.at) and ready is not None:
        metrics.ROLLBACKS.labels(outcome).inc()


def holds(look: visit.Visit, endpoint: survey.Workload) -> list[client.Object]:
    """The requests that keep an endpoint off a bundle, since git still names it."""
    return [
        item
        for item in of(look, endpoint)
        if item["spec"].get("requested", True)
        and phase(item) in (None, "Progressing", "RolledBack")
        and not item.get("status", {}).get("lifted")
    ]


async def lift(look: visit.Visit, item: client.Object) -> None:
    fields = rollback.RollbackStatus.model_validate(item["status"] | {"lifted": True})
    ready = status.condition(item, "Ready")
    await status.write(
        look.known, item, fields, {"Ready": status.Fact(True, ready["reason"], ready["message"])}, look.at
    )


async def tidy(look: visit.Visit, workloads: Collection[survey.Workload]) -> None:
    """Close the records of workloads that are gone, and delete old ones."""
    present = {(workload.kind, workload.name): workload for workload in workloads}
    for item in list(look.known.within("ModelRollback", look.namespace).values()):
        kind, name = item["spec"]["kind"], item["spec"]["name"]
        workload = present.get((kind, name))
        if is_open(item) and not workload:
            if status.condition(item, "Ready").get("reason") == Reason.STOPPING:
                reason, message = Reason.STOPPED, status.condition(item, "Ready")["message"]
            elif phase(item):
                reason, message = Reason.OVERTAKEN, f"{kind}/{name} was deleted"
            else:
                reason = Reason.ROLLBACK_REFUSED
                message = f"{kind}/{name} is not the topmost owner of a workload, in a namespace with a contract"
            await _write(look, item, reason, message, None, _time(item, "startedAt") or look.at)
        elif not is_open(item):
            holding = workload and kind == "ModelEndpoint" and item in holds(look, workload)
            if not holding and look.is_due((_time(item, "finishedAt") or look.at) + KEPT_FOR):
                await look.known.delete(item)
    unfinished = any(map(is_open, look.known.within("ModelRollback", look.namespace).values()))
    if not unfinished and not any(use.leaving for use in look.uses.values()):
        look.tools.first_seen.pop(look.namespace, None)


def _time(item: client.Object, field: str) -> datetime | None:
    text = item.get("status", {}).get(field)
    return datetime.fromisoformat(text) if text else None
