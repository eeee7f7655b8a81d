"""python -m tests.chaos: inject faults during promotions and rollbacks, and check what must hold."""

import argparse
import logging
import sys

from harness import clusters, errors, images, install
from modelseal.kube import mirror
from tests.chaos import invariants, run


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--faults", type=int, default=100)
    args = parser.parse_args()
    if args.faults < 1:
        parser.error("--faults should be at least 1")

    # The observer's own watches are meant to break.
    logging.getLogger(mirror.__name__).setLevel(logging.ERROR)
    with clusters.running() as cluster:
        record, ledger = run.run(install.install(cluster, images.modelseal(cluster)), args.seed, args.faults)
    return report(record, ledger)


def report(record, ledger):
    """Returns whether anything broke."""
    print()
    for name, value in sorted(figures(record, ledger).items()):
        print(f"{value:7}  {name}")
    print()
    violations = invariants.check(record, ledger)
    for name, found in violations.items():
        print(f"{len(found):7}  {name}", *found, sep="\n           ")
    return any(violations.values())


def figures(record, ledger):
    requests = [answer for answer in record.answers if answer.service]
    return dict(record.counts) | {
        "pods started": sum(pod.started for pod in record.pods.values()),
        "requests": len(requests),
        "requests unanswered": sum(not answer.pod for answer in requests),
        "requests unanswered by the bystander": sum(not a.pod for a in requests if a.service.endswith("bystander")),
        "rollbacks": len(record.rollbacks),
        "seconds of serving": sum(1 for _ in invariants.moments(record.served, record, ledger._replace(gaps=[]))),
        "seconds of serving outside the ledger's gaps": sum(
            1 for _ in invariants.moments(record.served, record, ledger)
        ),
    }


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (errors.UnavailableError, errors.HarnessError) as error:
        sys.exit(f"chaos: {error}")
