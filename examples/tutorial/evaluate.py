"""Score head.json on the held-out questions, with the code that serves, and print the metrics."""

import csv
import json
from pathlib import Path

import router

if __name__ == "__main__":
    candidate = router.Router(Path("model"), Path("head.json"))
    rows = list(csv.DictReader(Path("data/held-out.csv").read_text().splitlines()))
    right = sum(candidate.route(row["text"]) == row["team"] for row in rows)
    print(json.dumps({"cases": len(rows), "accuracy": round(right / len(rows), 3)}))
