"""Generate labelled documents from templates. The held-out set shares no template with any source."""

import json
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

TEMPLATES = json.loads(Path(__file__).with_name("templates.json").read_text(encoding="utf-8"))
_PER_TEMPLATE = 5


def source(name: str, seed: int) -> list[dict]:
    return list(_generate(name, TEMPLATES["sources"][name], seed))


def held_out(seed: int) -> list[dict]:
    return [
        {**row, "cohort": cohort}
        for cohort, templates in TEMPLATES["held-out"].items()
        for row in _generate(cohort, templates, seed)
    ]


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def write(path: Path, rows: Iterable[dict]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def _generate(name: str, templates: dict[str, list[str]], seed: int) -> Iterator[dict]:
    chance = random.Random(f"{seed}/{name}")
    for label, sentences in templates.items():
        for number, sentence in enumerate(sentences):
            for _ in range(_PER_TEMPLATE):
                slots = {slot: chance.choice(values) for slot, values in TEMPLATES["slots"].items()}
                text = ("{opening}" + sentence + "{closing}").format(**slots)
                yield {"text": text, "label": label, "template": f"{name}/{label}/{number}"}
