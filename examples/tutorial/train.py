"""Write head.json: the mean embedding of each team's examples, from the CSV files named as arguments."""

import collections
import csv
import json
import sys
from pathlib import Path

import encoder

if __name__ == "__main__":
    model = encoder.Encoder(Path("model"))
    limit = json.loads(Path("recipe.json").read_text())["examples_per_team"]
    examples = collections.defaultdict(list)
    for name in sys.argv[1:]:
        for row in csv.DictReader(Path(name).read_text().splitlines()):
            examples[row["team"]].append(row["text"])
    centres = {team: encoder.unit(sum(map(model.embed, texts[:limit]))) for team, texts in examples.items()}
    Path("head.json").write_text(json.dumps({team: centre.tolist() for team, centre in centres.items()}))
