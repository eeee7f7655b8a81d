"""The next step of a rotation, as a pure function of what the cluster holds.

    STAGE    put the next certificate in the Secret, unused, and add its CA to ca.crt
    PUBLISH  copy ca.crt to the webhook configuration
    SWITCH   once every API server has had time to see that, serve the next certificate
    RETIRE   once every replica has had time to switch, drop the other CAs; then PUBLISH again

Each step is one write that leaves whatever may be served trusted, so a crash between any two is harmless.
"""

import dataclasses
import enum
from collections.abc import Mapping
from datetime import datetime, timedelta

from modelseal_operator.certificates import pki

AUTHORITIES = "ca.crt"
SERVING = ("tls.crt", "tls.key")
STAGED = ("next.crt", "next.key")

Data = Mapping[str, bytes]


class Step(enum.Enum):
    STAGE = "staged the webhook's next certificate"
    PUBLISH = "published the webhook's CAs"
    SWITCH = "switched the webhook to its next certificate"
    RETIRE = "retired the webhook's earlier CAs"


@dataclasses.dataclass(frozen=True)
class Terms:
    host: str
    lifetime: timedelta

    @property
    def switch_after(self) -> timedelta:
        return min(self.lifetime / 12, timedelta(seconds=15))

    @property
    def retire_after(self) -> timedelta:
        """Long, because a replica that lost its watch goes on serving the earlier certificate."""
        return min(self.lifetime / 6, timedelta(hours=1))


@dataclasses.dataclass(frozen=True)
class Observed:
    secret: Data = dataclasses.field(repr=False)
    """Empty if there is no Secret."""
    bundles: tuple[bytes, ...]
    """Each webhook's caBundle. There are none while the webhook is switched off."""

    @property
    def authorities(self) -> bytes:
        return self.secret.get(AUTHORITIES, b"")

    @property
    def unpublished(self) -> bool:
        return bool(self.authorities) and any(bundle != self.authorities for bundle in self.bundles)


def plan(observed: Observed, terms: Terms, now: datetime, unchanged_for: timedelta) -> Step | None:
    """`unchanged_for` is how long this process has seen the same thing, so a restart can only lengthen a wait."""
    serving, staged = _chain(observed, SERVING, terms, now), _chain(observed, STAGED, terms, now)
    trusted = pki.unexpired(observed.authorities, now)
    if staged is None and (serving is None or _is_due(serving, terms, now)):
        return Step.STAGE
    if observed.unpublished:
        return Step.PUBLISH
    if staged is not None:
        # With no other CA, nothing that works now could be broken.
        ready = trusted == [staged.authority] or unchanged_for >= terms.switch_after
        return Step.SWITCH if ready else None
    if serving and observed.authorities != pki.bundle([serving.authority]) and unchanged_for >= terms.retire_after:
        return Step.RETIRE
    return None


def secret_after(step: Step, observed: Observed, terms: Terms, now: datetime) -> Data:
    data = dict(observed.secret)
    if step is Step.STAGE:
        issued = pki.issue(terms.host, now, terms.lifetime)
        # The replicas may still serve from a Secret that was deleted, whose CA only the bundles remember.
        sources = [observed.authorities, *observed.bundles, issued.authority]
        data[AUTHORITIES] = pki.bundle(each for pem in sources for each in pki.unexpired(pem, now))
        data.update(zip(STAGED, (issued.certificate, issued.key), strict=True))
    elif step is Step.SWITCH:
        data.update({serving: data.pop(staged) for serving, staged in zip(SERVING, STAGED, strict=True)})
    elif step is Step.RETIRE and (chain := _chain(observed, SERVING, terms, now)):
        data[AUTHORITIES] = pki.bundle([chain.authority])
    return data


def _chain(observed: Observed, keys: tuple[str, str], terms: Terms, now: datetime) -> pki.Chain | None:
    certificate, key = (observed.secret.get(name, b"") for name in keys)
    return pki.chain(certificate, key, observed.authorities, terms.host, now)


def _is_due(serving: pki.Chain, terms: Terms, now: datetime) -> bool:
    """Halfway through its life, or when the lifetime has been shortened since it was made."""
    return not terms.lifetime / 2 < serving.certificate.not_valid_after_utc - now < terms.lifetime * 2
