"""What must hold after any faults. Each check is a pure function of the record, and yields what broke it."""

import collections
import math

# A replica may judge by restrictions a minute old. No fault here keeps one from a running API server for this long.
WITHDRAWAL_SECONDS = 20
# Two watchers hear of one change at different times, most of all when both have to connect again.
LEDGER_SECONDS = 5


def check(record, ledger):
    """The violations, by invariant."""
    return {
        "unverified pods started": list(unverified(record)),
        "mixed packages": list(mixed(record)),
        "healthy pods stopped": list(stopped(record)),
        "rollbacks unfinished": list(unfinished(record)),
        "ledger disagreements": list(disagreements(record, ledger)),
        "waits given up": record.stuck,
    }


def unverified(record):
    """Being admitted counts, whether or not the node got to start it."""
    for pod in record.pods.values():
        late = pod.created - record.withdrawn.get(pod.release, math.inf)
        if pod.release not in record.approved:
            yield f"{pod.name} names {pod.release or 'no release'}, which nobody approved"
        elif late > WITHDRAWAL_SECONDS:
            yield f"{pod.name} was admitted {late:.0f} s after {pod.release} was withdrawn"


def mixed(record):
    for pod in record.pods.values():
        parts = pod.parts | ({pod.files} if pod.started else set())
        if parts - {pod.release}:
            yield f"{pod.name} names {pod.release}, and holds parts of {sorted(map(str, parts))}"
    named = {pod.name: pod.release for pod in record.pods.values()}
    for name, parts in sorted({(answer.pod, answer.parts) for answer in record.answers if answer.pod}):
        if parts != (named.get(name),) * 4:
            yield f"{name} names {named.get(name)}, and answered with {parts}"


def stopped(record):
    """A cold start ends every container, but excuses no deletion."""
    for pod in record.pods.values():
        ends = [("restarted", at) for at in pod.restarts if not any(cold.holds(at) for cold in record.cold_starts)]
        ends += [("deleted", pod.stopped)] if pod.stopped else []
        for how, at in ends:
            if pod.was_ready and any(each.release == pod.release and each.holds(at) for each in record.wanted):
                yield f"{pod.name} was {how} at {at:.0f}, when nothing had ended {pod.release}"


def unfinished(record):
    last = {answer.parts[0]: answer.asked for answer in sorted(record.answers) if answer.parts}
    for rollback in record.rollbacks:
        title = f"the rollback from {rollback.source} to {rollback.target}"
        if rollback.observed is None:
            yield f"{title} was never observed"
        elif rollback.reported is None:
            yield f"{title} was never reported"
        elif last.get(rollback.source, 0) > rollback.reported:
            yield f"{title} was reported while {rollback.source} still answered"


def disagreements(record, ledger):
    if not ledger.verified:
        yield "the ledger does not verify"
    if not any(moments(record.served, record, ledger)):
        yield "the ledger's gaps leave nothing to compare"
    for ours, theirs, complaint in [
        (record.served, ledger.served, "the ledger lacks"),
        (ledger.served, record.served, "only the ledger has"),
    ]:
        by_release, missing = collections.defaultdict(list), collections.defaultdict(list)
        for period in theirs:
            by_release[period.release].append(period)
        for release, at in moments(ours, record, ledger):
            if not any(period.holds(at, LEDGER_SECONDS) for period in by_release[release]):
                missing[release].append(at)
        for release, times in missing.items():
            yield f"{complaint} {len(times)} s of {release}, between {times[0]} and {times[-1]}"
    # A release may only be unknown to the ledger if all its answers fell in gaps.
    known = {period.release for period in ledger.served}
    heard = {a.parts[0] for a in record.answers if a.service and a.parts and not _in_gap(ledger, a.asked)}
    for release in sorted(heard - known):
        yield f"{release} answered, and is not in the ledger"


def moments(periods, record, ledger):
    """Each whole second of the periods that no gap covers, with its release."""
    for period in periods:
        for at in range(math.ceil(period.since), math.floor(min(period.until, record.ended)) + 1):
            if not _in_gap(ledger, at):
                yield period.release, at


def _in_gap(ledger, at):
    return any(gap.holds(at) for gap in ledger.gaps)
