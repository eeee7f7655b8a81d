"""The ledger's facts, in words."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from modelseal.core import claims, codec, findings
from modelseal.ledger import book, entries

_METRICS = 5


class Line(NamedTuple):
    at: datetime
    event: str
    namespace: str
    object: str
    detail: str


def evaluation(body: claims.Evaluation) -> str:
    metrics = ", ".join(f"{name}={value}" for name, value in list(body.metrics.items())[:_METRICS])
    return f"{body.kind}: {metrics} on {body.cases} cases"


def release_name(ledger: book.Book, serving: entries.Serving) -> str:
    release = ledger.release(serving.namespace, serving.bundle)
    return release.name if release else codec.short(serving.bundle) or "(no bundle)"


def of_event(event: entries.Event) -> Line:
    match event:
        case entries.Step():
            return Line(event.at, event.reason, event.namespace, event.workload, event.message)
        case entries.Gap():
            return Line(event.at, "Gap", "", "ledger", f"until {findings.when(event.until)}: {event.reason}")
        case entries.Notice():
            return Line(event.at, event.what, "", "ledger", event.detail)


def of_span(ledger: book.Book, span: book.Span[Any]) -> Iterator[Line]:
    """A line for its beginning and, where that is news, one for its end."""
    began, ended, namespace, name, detail = _phrases(ledger, span.fact)
    yield Line(span.since, began, namespace, name, detail)
    if span.until and ended and not span.replaced:
        shown = release_name(ledger, span.fact) if isinstance(span.fact, entries.Serving) else ""
        when = "by this time, during a gap" if span.estimated else ""
        yield Line(span.until, ended, namespace, name, "; ".join(filter(None, (shown, when))))


def _phrases(ledger: book.Book, fact: entries.Fact) -> tuple[str, str, str, str, str]:
    match fact:
        case entries.Serving():
            began, ended = ("Serving", "StoppedServing") if fact.bound else ("UnboundPod", "UnboundPodGone")
            return began, ended, fact.namespace, fact.workload, release_name(ledger, fact)
        case entries.Release():
            basis = f"approved by {', '.join(fact.approvers) or 'nobody'} under {fact.contract_name}"
            parts = (f"{basis} revision {fact.revision}", *fact.evidence, *(f"exception: {e}" for e in fact.exceptions))
            began = "Promoted" if fact.promoted_at else "Retained"
            return began, "", fact.namespace, f"ModelRelease/{fact.name}", "; ".join(parts)
        case entries.Enrolment():
            name = f"Namespace/{fact.namespace}"
            return "OptedIn", "OptedOut", fact.namespace, name, f"contract {fact.contract_name}"
        case entries.Policy():
            detail = f"terms {codec.short(fact.document)}, by {_manager(fact.manager)}"
            return "PolicySet", "PolicyDeleted", "", f"{fact.kind}/{fact.name}", detail
        case entries.Withdrawal():
            start = f" from {findings.when(fact.effective_at)}" if fact.effective_at else ""
            detail = f"{codec.short(fact.subject)}{start}, by {fact.requested_by or _manager(fact.manager)}"
            return "Withdrawn", "WithdrawalDeleted", "", f"Withdrawal/{fact.name}", f"{detail}: {fact.reason}"
        case entries.Judgement():
            about = f"of {', '.join(map(codec.short, fact.subjects))}, by {', '.join(fact.signers)}"
            detail = ": ".join(filter(None, (about, fact.reason)))
            return "Judged", "JudgementDropped", "", f"Judgement/{fact.label}", detail
        case entries.Rollback():
            cause = "on request" if fact.requested else "because it ended"
            event = {"Progressing": "RollingBack", "RolledBack": "RolledBack"}.get(fact.phase, f"Rollback{fact.phase}")
            detail = f"from {fact.source}{f' to {fact.target}' if fact.target else ''}, {cause}"
            return event, "", fact.namespace, fact.workload, detail


def _manager(name: str) -> str:
    return f"field manager {name} (unverified)" if name else "an unknown client"
