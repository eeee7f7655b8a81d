"""`audit`, `report`, `scan`, `diff` and `import`, as a user runs them, at a usual size and at ten times it."""

import json
import os
import pathlib
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import timedelta

from benchmarks import fleets, lineages
from harness import apiserver, webhooks
from modelseal.ledger import chain, documents, entries, exports
from tests import builder

RELEASES, RECORDS, COMPONENTS = 200, 10_000, 3_000
MOST_GROWTH = 12

Case = tuple[str, list, Callable[[str], bool]]
"""A name, the command's arguments, and whether its output is right."""

_MODELSEAL = pathlib.Path(sys.executable).with_name("modelseal")
_ENTRIES_PER_SEGMENT = 50
# A child's peak memory starts at its parent's, so a small process stands between us and the command.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:])
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024, file=sys.stderr)
"""


def run(seed: int) -> dict:
    drafts = fleets.fleet(seed, 10 * RELEASES)
    figures: dict[str, dict] = {}
    with webhooks.cluster() as server, tempfile.TemporaryDirectory(prefix="modelseal-bench-") as scratch:
        # An install has bytecode, which a work tree may lack. A first run of each command writes it.
        env = server.env | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{scratch}/bytecode"}
        for scale in (1, 10):
            folder, fleet = pathlib.Path(scratch), drafts[: scale * RELEASES]
            groups = (audit(fleet, folder), scan(server, seed, fleet), diff(seed, scale * RECORDS, folder))
            for group in (*groups, imports(seed, scale * COMPONENTS, folder)):
                for name, arguments, right in group:
                    *_, measured = [_measure(arguments, right, env) for _ in range(2 if scale == 1 else 1)]
                    for figure, value in measured.items():
                        figures.setdefault(name, {}).setdefault(figure, []).append(value)
    worst = max(each[figure][1] / each[figure][0] for each in figures.values() for figure in ("seconds", "peak_mib"))
    sizes = {"releases": RELEASES, "records": RECORDS, "components": COMPONENTS}
    return {"usual": sizes, "commands": figures, "ratio": round(10 / worst, 2), "ok": worst <= MOST_GROWTH}


def _measure(arguments: list, right: Callable[[str], bool], env: dict) -> dict[str, float]:
    command = [sys.executable, "-c", _METER, _MODELSEAL, *arguments]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=True)
    *messages, used = done.stderr.splitlines()
    assert done.stdout and right(done.stdout), (arguments, messages)
    return dict(zip(("seconds", "cpu_seconds", "peak_mib"), (round(float(n), 2) for n in used.split()), strict=True))


def audit(drafts: list[builder.Draft], folder: pathlib.Path) -> Iterator[Case]:
    """Each model's first release served, and then its second. The source of one of those is withdrawn."""
    export, page, models = folder / "ledger.jsonl", folder / "report.html", len(drafts) // 2
    head, texts = chain.Head(), []
    for body in _history(drafts):
        text, head = chain.link(head, body, builder.NOW)
        texts.append(text)
    starts, key = range(0, len(texts), _ENTRIES_PER_SEGMENT), builder.key("ledger")
    export.write_bytes(exports.write(chain.seal(at, texts[at : at + _ENTRIES_PER_SEGMENT], key) for at in starts))
    questions = {
        "verify": lambda answer: answer["verified"] and answer["head"] == str(head),
        "serving": lambda rows: {row["release"] for row in rows} == {draft.name for draft in drafts[1::2]},
        "log": lambda rows: sum(row["event"] == "StoppedServing" for row in rows) == models,
        "history model-0": lambda rows: sum(row["event"] == "Serving" for row in rows) == 2,
        "exposure shared-source": lambda rows: len(rows) == len(drafts),
        "replay": lambda rows: sorted(row["now"] for row in rows) == ["admitted"] * (models - 1) + ["refused"],
    }
    for question, right in questions.items():
        arguments = ["audit", *question.split(), "--ledger", export, "-o", "json"]
        yield f"audit {arguments[1]}", arguments, lambda out, right=right: right(json.loads(out))
    verdicts = ("Promoted</span>", "Refused</span>")
    counts = [len(drafts) - 1, 1]
    yield "report", ["report", export, "--out", page], lambda _: list(map(page.read_text().count, verdicts)) == counts


def _history(drafts: list[builder.Draft]) -> Iterator[entries.Body]:
    stored: dict[str, bytes] = {}

    def store(value: object) -> str:
        digest, data = documents.encode(value)
        stored[digest] = data
        return digest

    now, policy, bodies = builder.NOW, drafts[0].policy, []
    contract, trust = store(policy.contract), store(policy.trust)
    facts = [
        entries.Policy("ClosureContract", policy.name, contract),
        entries.Policy("TrustPolicy", policy.name, trust),
    ]
    facts += [entries.Enrolment(space, policy.name) for space in sorted({each.policy.namespace for each in drafts})]
    bodies += [entries.Begin(now - builder.DAY, fact) for fact in facts]
    for number, draft in enumerate(drafts):
        at, space = now - timedelta(seconds=len(drafts) - number), draft.policy.namespace
        prior = draft.rollback and draft.rollback.digest
        names = (space, draft.digest, draft.name, draft.model, policy.name)
        release = entries.Release(
            *names, 1, at, store(draft.release()["spec"]), contract, trust, promoted_at=at, rollback=prior
        )
        workload = f"Deployment/{draft.model}"
        bodies += [entries.Begin(at, release), entries.Begin(at, entries.Serving(space, workload, draft.digest))]
        bodies += [entries.End(at, entries.Serving(space, workload, prior).key)] if prior else []
    yield from (part for digest, data in stored.items() for part in documents.split(digest, data))
    yield from bodies
    yield entries.Begin(now, entries.Withdrawal("revoked", drafts[1].content("source"), "consent was revoked"))


def scan(server: apiserver.ApiServer, seed: int, drafts: list[builder.Draft]) -> Iterator[Case]:
    """A pod for each release, on a real API server. Those of a smaller fleet are there already."""
    present = {each["metadata"]["name"] for each in server.items("namespaces")}
    added = [draft for draft in drafts if draft.policy.namespace not in present]
    fleets.install(server, added)
    for namespace in {draft.policy.namespace for draft in added}:
        server.kubectl("create", "serviceaccount", "default", "--namespace", namespace)
    fleets.store(server, fleets.pods(random.Random(seed), added))

    def right(out: str) -> bool:
        results = json.loads(out)["results"]
        return len(results) == len(drafts) and all(each["admitted"] != ("/bad-" in each["object"]) for each in results)

    yield "scan", ["scan", "-o", "json"], right


def diff(seed: int, size: int, folder: pathlib.Path) -> Iterator[Case]:
    """Two releases whose source datasets have the same names, and all differ."""
    paths = [folder / "a.json", folder / "b.json"]
    for number, path in enumerate(paths):
        path.write_text(json.dumps(lineages.Large(seed + number, size, "wide", attested=False).manifests[-1]))

    def right(out: str) -> bool:
        return {f"dataset dataset-{n}" for n in range(size)} <= {each["name"] for each in json.loads(out)["changes"]}

    yield "diff", ["diff", *paths, "-o", "json"], right


def imports(seed: int, size: int, folder: pathlib.Path) -> Iterator[Case]:
    """A bill of materials in each format, whose libraries each need up to three earlier ones."""
    chance = random.Random(seed)
    needs = {f"lib-{n}": [f"lib-{k}" for k in chance.sample(range(n), min(n, 3))] for n in range(size)}
    components, elements = [], []
    for name, needed in needs.items():
        digest = f"{chance.getrandbits(256):064x}"
        hashes = [{"alg": "SHA-256", "content": digest}]
        components.append({"type": "library", "bom-ref": name, "name": name, "hashes": hashes})
        hashes = [{"type": "Hash", "algorithm": "sha256", "hashValue": digest}]
        elements.append({"type": "software_Package", "spdxId": name, "name": name, "verifiedUsing": hashes})
        relation = {"type": "Relationship", "spdxId": f"{name}-needs", "relationshipType": "dependsOn"}
        elements += [relation | {"from": name, "to": needed}] if needed else []
    dependencies = [{"ref": name, "dependsOn": needed} for name, needed in needs.items()]
    boms = {
        "cyclonedx": {"bomFormat": "CycloneDX", "specVersion": "1.6", "components": components},
        "spdx": {"@context": "https://spdx.org/rdf/3.0.1/spdx-context.jsonld", "@graph": elements},
    }
    boms["cyclonedx"]["dependencies"] = dependencies

    def right(out: str) -> bool:
        records = [each["record"] for each in json.loads(out)["results"][0]["records"]]
        return {each["name"]: len(each.get("edges", ())) for each in records} == {n: len(needs[n]) for n in needs}

    for form, bom in boms.items():
        (path := folder / f"{form}.json").write_text(json.dumps(bom))
        yield f"import {form}", ["import", path, "-o", "json"], right
