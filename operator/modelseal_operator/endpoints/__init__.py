"""A ModelEndpoint: observe its pods, ask traffic.py for the plan, and act on its children and status only."""

from modelseal.api import endpoint, validation
from modelseal.core import reasons
from modelseal.kube import client
from modelseal_operator import children, status, survey, visit
from modelseal_operator.endpoints import acts, report, views


async def tend(look: visit.Visit, workload: survey.Workload) -> None:
    item = workload.item
    if "deletionTimestamp" in item["metadata"]:
        return
    if look.namespace not in look.known.world.labels:
        refusal = status.failure(look.judge.hearing(look.namespace, look.at).no_policy().findings)
        await status.write(look.known, item, endpoint.EndpointStatus(), status.kstatus(refusal), look.at)
        return
    view = views.View(look, workload, validation.validate(endpoint.EndpointSpec, item["spec"], workload.title, "spec"))
    acts.note_uses(view)
    refused = None
    for act in (acts.route, acts.run, acts.see_out):
        try:
            await act(view)
        except client.ApiError as error:
            view.problem, refused = view.problem or _problem(error), refused or error
    await report.write(view)
    if refused:
        raise refused


def _problem(error: client.ApiError) -> status.Fact:
    if isinstance(error, children.NameTakenError):
        return status.Fact(False, reasons.Reason.NAME_TAKEN, error.message)
    return status.Fact(None, reasons.Reason.WRITE_REFUSED, error.message)
