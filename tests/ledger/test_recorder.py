"""The recorder on a real API server. The test plays the node, by writing pods' status."""

import asyncio
import contextlib
import json
import uuid
from datetime import timedelta

import pytest
from click import testing

from modelseal.cli import main
from modelseal.kube import resources
from modelseal.ledger import book, chain, entries, exports, queries
from modelseal_operator import lease
from modelseal_operator import state as states
from modelseal_operator.ledger import journal, policyreports, recorder, watermark
from tests import builder
from tests.kube import support


@pytest.fixture(scope="module")
def server(start_apiserver):
    server = start_apiserver()
    server.kubectl("apply", "--server-side", "-f", "crds")
    server.kubectl("wait", "--for=condition=Established", "crd", "--all")
    return server


@contextlib.asynccontextmanager
async def recording(cluster, notes=None):
    state = states.State(cluster, cluster.namespace)
    tasks = [asyncio.create_task(state.run())]
    await state.synced.wait()
    tasks.append(asyncio.create_task(recorder.Recorder(state, {} if notes is None else notes).run()))
    try:
        yield state
    finally:
        for task in tasks:
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            assert isinstance(outcome, asyncio.CancelledError), outcome


async def recorded(cluster, condition):
    async with asyncio.timeout(20):
        while True:
            listed = await cluster.list(resources.LEDGER_SEGMENTS, cluster.namespace)
            ledger = book.Book(exports.parse(item, "test") for item in listed)
            if condition(ledger):
                assert ledger.reader.problems == []
                return ledger
            await asyncio.sleep(0.1)


async def create(cluster, *manifests):
    for manifest in manifests:
        await cluster.create(resources.known(manifest["apiVersion"], manifest["kind"]), manifest)


async def serve(cluster, draft):
    pod, namespace = draft.template(), draft.policy.namespace
    pod["metadata"] |= {"name": draft.name, "namespace": namespace}
    await cluster.create(resources.PODS, pod)
    status = {"conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": states.now().isoformat()}]}
    await cluster.patch(resources.PODS, draft.name, namespace, {"status": status}, subresource="status")


def audit(server, home, *arguments):
    source = ["--home", home, "--kubeconfig", str(server.kubeconfig)]
    result = testing.CliRunner().invoke(main.cli, ["audit", *arguments, *source], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_the_past_is_answered_after_a_restart_a_lost_key_and_the_release_s_deletion(server, tmp_path):
    name = f"audit-{uuid.uuid4().hex[:8]}"
    r7 = builder.good(builder.Policy(name, name))

    async def story():
        async with support.workspace(server) as cluster:
            await create(cluster, *r7.policy.manifests(), *r7.releases())
            await cluster.request(
                "POST", f"/api/v1/namespaces/{name}/serviceaccounts", {"metadata": {"name": "default"}}
            )
            async with recording(cluster):
                await recorded(cluster, lambda ledger: ledger.spans(entries.Enrolment))
                for draft in (r7.rollback, r7):
                    kept = draft.retention(promotedAt=states.now().isoformat())
                    kept["metadata"]["namespace"] = cluster.namespace
                    await create(cluster, kept)
                await recorded(cluster, lambda ledger: len(ledger.spans(entries.Release)) == 2)
                # Far shorter than the pause between writes.
                await serve(cluster, r7.rollback)
                await cluster.delete(resources.PODS, "r6", name, grace_seconds=0)
                await serve(cluster, r7)
                await recorded(cluster, lambda ledger: len(ledger.spans(entries.Serving)) == 2)
            await asyncio.sleep(1.1)
            await create(cluster, builder.withdrawal(r7.content("source"), reason="=1+1"))
            await cluster.delete(resources.PODS, "r7", name, grace_seconds=0)
            await cluster.delete(resources.MODEL_RELEASES, "r7", name)
            await cluster.delete(resources.SECRETS, journal.KEY_SECRET, cluster.namespace)
            async with recording(cluster):
                return cluster.namespace, await recorded(cluster, lambda ledger: ledger.spans(entries.Withdrawal))

    home, ledger = asyncio.run(story())
    brief, last = queries.intervals(ledger)
    assert (brief.release, brief.bound, brief.estimated, brief.approvers) == ("r6", True, False, ("ana",))
    assert (last.release, last.estimated) == ("r7", True)
    assert (len(ledger.spans(entries.Release)), len(ledger.gaps()), len(ledger.reader.signers)) == (2, 1, 2)

    at = (last.until - timedelta(milliseconds=1)).isoformat()
    assert [row["release"] for row in json.loads(audit(server, home, "serving", "--at", at, "-ojson"))] == ["r7"]
    (replayed,) = json.loads(audit(server, home, "replay", "r7", "-ojson"))
    assert (replayed["then"], replayed["now"]) == ("admitted", "refused")
    assert "Withdrawn" in {finding["code"] for finding in replayed["findings"]["now"]}
    for subject, reached in (("source-r7", ["r7"]), ("shared-source", ["r6", "r7"])):
        assert [row["release"] for row in json.loads(audit(server, home, "exposure", subject, "-ojson"))] == reached
    assert "StoppedServing" in audit(server, home, "history", "pod/r7")
    assert '"Withdrawn"' in audit(server, home, "log", "-ocsv")
    export, page = tmp_path / "ledger.jsonl", tmp_path / "report.html"
    audit(server, home, "export", "--out", str(export))
    assert "Verified" in audit(server, home, "verify", "--ledger", str(export), "--head", str(ledger.reader.head))
    testing.CliRunner().invoke(main.cli, ["report", str(export), "--out", str(page)], catch_exceptions=False)
    assert "What served" in page.read_text()


@support.synchronous
async def test_of_two_writers_one_is_refused_and_the_chain_does_not_fork(server):
    async with support.workspace(server) as cluster:
        one, other = (journal.Journal(cluster, cluster.namespace, 2**30) for _ in range(2))
        await one.load(None)
        await one.append(one.notices)
        await other.load(None)
        await other.append([entries.Gap(builder.NOW, builder.NOW, "first")])
        with pytest.raises(journal.StaleError):
            await one.append([entries.Gap(builder.NOW, builder.NOW, "second")])
        assert [gap.reason for gap in (await recorded(cluster, book.Book.gaps)).gaps()] == ["first"]


@contextlib.asynccontextmanager
async def leading(cluster):
    """An operator that dies at the end, just after it has renewed its Lease."""
    lock = lease.Lease(cluster, cluster.namespace, "operator")
    await lock.acquire()
    async with recording(cluster, lock.notes):
        yield
        await lock.release()


@support.synchronous
async def test_a_gap_starts_when_writes_began_to_fail_not_at_the_last_entry_or_renewal(server, monkeypatch):
    monkeypatch.setattr(recorder, "_UNHEARD", timedelta(0))
    freeze = {"rule": "self == oldSelf"}
    rules = "/spec/versions/0/schema/openAPIV3Schema/x-kubernetes-validations"

    async def refuse_writes(refused):
        patch = {"op": "add", "path": rules, "value": [freeze] if refused else []}
        server.kubectl("patch", "crd/ledgersegments.modelseal.dev", "--type=json", "--patch", json.dumps([patch]))
        await asyncio.sleep(0.7)

    async with support.workspace(server) as cluster:
        async with leading(cluster):
            await recorded(cluster, lambda ledger: ledger.events)
            idle = states.now()
            await refuse_writes(True)
            await create(cluster, builder.resource("ClosureContract", "brief", builder.Policy().contract))
            await cluster.delete(resources.CLOSURE_CONTRACTS, "brief")
            await asyncio.sleep(0.2)
            lost = states.now()
        await refuse_writes(False)
        async with leading(cluster):
            ledger = await recorded(cluster, book.Book.gaps)
    assert "brief" not in {span.fact.name for span in ledger.spans(entries.Policy)}
    assert idle < ledger.gaps()[0].at < lost - timedelta(seconds=0.2)


@support.synchronous
async def test_a_ledger_that_falls_short_of_the_watermark_says_so_and_its_gap_starts_at_its_last_entry(server):
    async with support.workspace(server) as cluster:
        log, notes = journal.Journal(cluster, cluster.namespace, 2**20), {}
        await log.load(None)
        await log.append(log.notices)
        written = states.now()
        watermark.write(notes, chain.Head(9, builder.sha("cut")), written + builder.DAY)
        async with recording(cluster, notes):
            _, notice, gap = (await recorded(cluster, book.Book.gaps)).events
        assert notice.what == "Damaged"
        assert gap.at < written - timedelta(seconds=2)


@support.synchronous
async def test_a_time_in_which_pods_went_unwatched_is_a_gap(server):
    async with support.workspace(server) as cluster, recording(cluster) as state:
        state.blind_spots.append((builder.NOW - builder.DAY, builder.NOW))
        (gap,) = (await recorded(cluster, book.Book.gaps)).gaps()
    assert (gap.at, gap.until) == (builder.NOW - builder.DAY, builder.NOW)


@support.synchronous
async def test_a_full_ledger_says_so_and_pruning_keeps_what_still_holds(server):
    async with support.workspace(server) as cluster:
        log = journal.Journal(cluster, cluster.namespace, 2**20)
        await log.load(None)
        begin = entries.Begin(builder.NOW, entries.Enrolment("prod", "standard"))
        log.present.apply(begin)
        await log.append([begin])
        with pytest.raises(journal.StaleError, match="full"):
            for _ in range(20):
                await log.append([entries.Gap(builder.NOW, builder.NOW, "x" * 100_000)])
        live = [
            exports.parse(item, "test") for item in await cluster.list(resources.LEDGER_SEGMENTS, cluster.namespace)
        ]
        assert book.Book(live).events[-1].what == "Full"
        assert exports.prunable(live, []) == []
        for segment in exports.prunable(live, live):
            await cluster.delete(resources.LEDGER_SEGMENTS, exports.name(segment), cluster.namespace)
        again = journal.Journal(cluster, cluster.namespace, 2**20)
        await again.load(log.head)
        assert (again.full, again.notices, list(again.present.facts.values())) == (False, [], [begin])


@support.synchronous
async def test_a_policy_report_is_written_only_when_its_verdict_changes(server):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    spec = {"group": "wgpolicyk8s.io", "scope": "Namespaced"}
    spec["names"] = {"kind": "PolicyReport", "plural": "policyreports"}
    spec["versions"] = [{"name": "v1alpha2", "served": True, "storage": True, "schema": schema}]
    name = f"reports-{uuid.uuid4().hex[:8]}"
    draft = builder.Draft("r9", policy=builder.Policy(name, name))

    def writes():
        return [event for event in server.writes() if f"/namespaces/{name}/policyreports" in event["requestURI"]]

    async with support.workspace(server) as cluster:
        await cluster.create(resources.CRDS, {"metadata": {"name": "policyreports.wgpolicyk8s.io"}, "spec": spec})
        server.kubectl("wait", "--for=condition=Established", "crd/policyreports.wgpolicyk8s.io")
        await create(cluster, *draft.policy.manifests(), draft.release(), draft.deployment())
        state = states.State(cluster, cluster.namespace)
        tasks = [asyncio.create_task(state.run())]
        await state.synced.wait()
        tasks.append(asyncio.create_task(policyreports.Reporter(state).run()))
        await support.until(writes)
        await cluster.patch(resources.DEPLOYMENTS, "triage", name, {"spec": {"replicas": 2}})
        await asyncio.sleep(2.5)
        assert len(writes()) == 1
        await create(cluster, builder.withdrawal(draft.content("source")))
        await support.until(lambda: len(writes()) == 2)
        (report,) = await cluster.list(resources.POLICY_REPORTS, name)
        assert [each["rule"] for each in report["results"] if each["result"] == "fail"] == ["Authority"]
        for task in tasks:
            task.cancel()


@support.synchronous
async def test_the_watermark_stays_where_the_watch_on_pods_was_lost(server):
    notes = {}
    async with support.workspace(server) as cluster, recording(cluster, notes):
        await recorded(cluster, lambda ledger: ledger.events)
        server.stop_apiserver()
        lost = states.now()
        try:
            await asyncio.sleep(1.2)
            assert watermark.read(notes).until < lost
        finally:
            server.start_apiserver()
