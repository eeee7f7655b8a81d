"""Dated obligations. They are watched by `modelseal status --check`, and never bear on admission."""

from typing import Literal, NamedTuple

from modelseal.api import contract
from modelseal.core import claims, codes, findings, standing


class Progress(NamedTuple):
    obligation: contract.Obligation
    state: Literal["Delivered", "Watched", "Overdue"]

    @property
    def finding(self) -> findings.Finding | None:
        if self.state != "Overdue":
            return None
        duty = self.obligation
        message = f"{duty.deliverable} was due {findings.when(duty.due)} under {duty.source}"
        return findings.Finding(codes.Code.OBLIGATION_OVERDUE, duty.name, message)


def progress(hearing: standing.Hearing) -> list[Progress]:
    filed = hearing.cluster_docket()
    documents = [subject for subjects in filed.subjects(claims.Deliverable) for subject in subjects]
    delivered = {
        signed.body.obligation
        for signed in filed.vouching(claims.Deliverable, *documents)
        if signed.body.contract == hearing.contract_name and not filed.superseded(signed)
    }
    return [
        Progress(
            duty, "Delivered" if duty.name in delivered else "Overdue" if filed.time.ended(duty.due) else "Watched"
        )
        for duty in (hearing.terms.obligations if hearing.terms else ())
    ]
