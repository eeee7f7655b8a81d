"""Seeded releases with very large lineages."""

import json
import random

from modelseal.core import claims, records
from tests import builder

SUBJECTS_PER_CLAIM = 10_000


class Large:
    """A good release whose training source has `size` records above it.

    A wide lineage is a tree that joins hundreds of datasets at each step; a deep one is a single chain with a few
    short cuts. If `attested`, the contract demands a signed decision on every dataset and provenance for every step.
    """

    def __init__(self, seed: int, size: int, shape: str, attested: bool) -> None:
        self._chance, self._attested = random.Random(seed), attested
        self.texts: list[str] = []
        self.sources: list[str] = []
        """The content digests that need a decision, the oldest first."""
        top = self._wide(size) if shape == "wide" else self._deep(size)
        policy = builder.Policy(requireBuilds=attested, requirePermissions=attested)
        self.draft = draft = builder.Draft(policy=policy)
        draft.nodes["corpus"] = builder.Node("dataset", "corpus")
        draft.written["corpus"] = self.texts[-1]
        draft.nodes["prepare"].edges.append(("derived-from", "corpus"))
        assert draft.record("corpus") == top
        draft.records += self.texts
        if not attested:
            draft.closure = builder.Draft(policy=policy).closure
        self.manifests = [*policy.manifests(), draft.release()]
        release = self.manifests[-1]["spec"]
        if attested:
            decision = claims.DataUse(builder.NOW, "permitted", (builder.USE,), "CC-BY-4.0")
            release["claims"] += [
                builder.sign("data-office", self.sources[start : start + SUBJECTS_PER_CLAIM], decision)
                for start in range(0, len(self.sources), SUBJECTS_PER_CLAIM)
            ]

    def _add(self, kind: str, edge: str, parents: list[str]) -> str:
        """Written by hand, since the RFC 8785 encoder would take minutes over a million records."""
        record: dict[str, object] = {"schema": "modelseal.dev/record/v1", "kind": kind}
        record["name"] = f"{kind}-{len(self.texts)}"
        if parents:
            record["edges"] = [{"to": parent, "type": edge} for parent in sorted(set(parents))]
        if kind == "dataset":
            content = f"sha256:{self._chance.getrandbits(256):064x}"
            record |= {"content": content, "licence": "CC-BY-4.0", "location": f"s3://corpus/{content[7:27]}"}
            self.sources += [content] if edge != "produced-by" else []
        self.texts.append(json.dumps(record, sort_keys=True, separators=(",", ":")))
        return records.digest(self.texts[-1])

    def _wide(self, size: int) -> str:
        level = [self._add("dataset", "", []) for _ in range(size)]
        while len(level) > 1:
            joined = []
            while level:
                count = self._chance.randint(500, 1500)
                step = self._add("transformation", "derived-from", level[-count:])
                joined.append(self._add("dataset", "produced-by", [step]))
                del level[-count:]
            level = joined
        return level[0]

    def _deep(self, size: int) -> str:
        chain = [self._add("dataset", "", [])]
        while len(chain) < size:
            shortcut = [chain[-3]] if len(chain) > 2 and self._chance.random() < 0.05 else []
            chain.append(self._add("dataset", "derived-from", [chain[-1], *shortcut]))
        return chain[-1]
