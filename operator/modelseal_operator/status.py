"""Conditions, and the one place where any status is written."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from modelseal import limits
from modelseal.api import base
from modelseal.core import findings
from modelseal.kube import client
from modelseal_operator import state

_TRUTH = {"True": True, "False": False, "Unknown": None}
_WORDS = {truth: word for word, truth in _TRUTH.items()}


class Fact(NamedTuple):
    """A condition without its type and time. `holds` is None if that is not known yet."""

    holds: bool | None
    reason: str
    message: str = ""


def failure(found: Sequence[findings.Finding]) -> Fact:
    """What ends a release goes before what merely blocks it."""
    ranked = sorted(found, key=lambda finding: not finding.ends)
    return Fact(False, ranked[0].code, "\n".join(map(str, ranked)))


def kstatus(ready: Fact) -> dict[str, Fact]:
    """An object that may yet turn ready is Reconciling, and one that will not by itself is Stalled."""
    if ready.holds:
        return {"Ready": ready}
    other = "Reconciling" if ready.holds is None else "Stalled"
    return {"Ready": ready._replace(holds=False), other: ready._replace(holds=True)}


def condition(item: client.Object, kind: str) -> client.Object:
    listed: Iterable[client.Object] = item.get("status", {}).get("conditions") or ()
    return next((each for each in listed if each["type"] == kind), {})


def holds(item: client.Object, kind: str) -> bool | None:
    return _TRUTH.get(condition(item, kind).get("status", ""))


def changed(item: client.Object, kind: str, fact: Fact) -> bool:
    return condition(item, kind).get("reason") != fact.reason


def updated(item: client.Object, fields: base.Status, facts: dict[str, Fact], at: datetime) -> client.Object:
    """The status to write. A condition keeps its time while it keeps its value."""
    generation = item["metadata"]["generation"]
    conditions = []
    for kind, fact in facts.items():
        before = condition(item, kind)
        same = before.get("status") == _WORDS[fact.holds]
        conditions.append(
            {
                "type": kind,
                "status": _WORDS[fact.holds],
                "reason": str(fact.reason),
                "message": fact.message[: limits.DENIAL_CHARS],
                "lastTransitionTime": before["lastTransitionTime"] if same else findings.when(at),
                "observedGeneration": generation,
            }
        )
    return fields.manifest() | {"observedGeneration": generation, "conditions": conditions}


async def write(
    known: state.State, item: client.Object, fields: base.Status, facts: dict[str, Fact], at: datetime
) -> bool:
    """Returns whether anything changed."""
    wanted, metadata = updated(item, fields, facts, at), item["metadata"]
    if wanted == item.get("status"):
        return False
    patch = [
        {"op": "test", "path": "/metadata/uid", "value": metadata["uid"]},
        {"op": "add", "path": "/status", "value": wanted},
    ]
    try:
        place = (known.resource(item), metadata["name"], metadata.get("namespace"))
        known.wrote(await known.client.patch(*place, patch, subresource="status"))
    except client.ApiError as error:
        if error.status != 404:
            raise
        known.forget(item)
        return False
    return True
