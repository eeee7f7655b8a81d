"""`audit prune` on a real API server."""

import asyncio

from modelseal.ledger import entries
from modelseal_operator.ledger import journal
from tests import builder
from tests.authoring import support as commands
from tests.kube import support


async def fill(server):
    async with support.workspace(server) as cluster:
        log = journal.Journal(cluster, cluster.namespace, 2**20)
        await log.load(None)
        begin = entries.Begin(builder.NOW, entries.Serving("prod", "Deployment/triage", builder.sha("bundle")))
        log.present.apply(begin)
        await log.append([begin])
        for _ in range(4):
            await log.append([entries.Gap(builder.NOW, builder.NOW, "x" * 100_000)])
        return cluster.namespace


def test_only_a_sound_export_prunes_and_with_it_the_ledger_stays_whole(start_apiserver, tmp_path):
    with start_apiserver() as server:
        server.kubectl("apply", "--server-side", "--filename=crds")
        server.kubectl("wait", "--for=condition=Established", "crd", "--all")
        home = asyncio.run(fill(server))

        def audit(arguments, status=0):
            return commands.run(f"audit {arguments} --home {home} --kubeconfig {server.kubeconfig}", status)

        export, damaged = tmp_path / "export", tmp_path / "damaged"
        audit(f"export --out {export}")
        whole, before = audit("verify"), len(server.items("ledgersegments", home))
        damaged.write_text(export.read_text().replace("/triage", "/other"))
        assert "Nothing was deleted" in audit(f"prune {damaged}", 1)
        assert len(server.items("ledgersegments", home)) == before

        audit(f"prune {export}")
        assert len(server.items("ledgersegments", home)) < before
        assert "Deployment/triage" in audit("serving")
        assert "StartMissing" in audit("verify", 1)
        assert audit(f"verify --live --ledger {export}") == whole
