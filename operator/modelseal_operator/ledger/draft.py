"""The entries that are yet to be written."""

from collections.abc import Iterable
from datetime import datetime

from modelseal.ledger import entries
from modelseal_operator.ledger import journal


class Draft:
    """Stating what is already on record adds nothing, so observers need not remember what they have said."""

    def __init__(self, log: journal.Journal) -> None:
        self.present = log.present
        self.bodies: list[entries.Body] = []
        self._log = log

    def begin(self, fact: entries.Fact, at: datetime, documents: Iterable[tuple[str, bytes]] = ()) -> None:
        """`documents` are those that the fact names. They go first, so that a crash leaves no name dangling."""
        if body := self.present.begin(fact, at):
            for digest, data in documents:
                self.bodies += self._log.parts(digest, data)
            self._add(body)

    def end(self, key: entries.Key, at: datetime, estimated: bool = False) -> None:
        if body := self.present.end(key, at, estimated):
            self._add(body)

    def _add(self, body: entries.Begin | entries.End) -> None:
        self.present.apply(body)
        self.bodies.append(body)
