import dataclasses
import random
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.x509 import verification

from modelseal_operator.certificates import pki, rotation

Step = rotation.Step
NOW = datetime(2026, 8, 30, tzinfo=UTC)
DAY, SECOND = timedelta(days=1), timedelta(seconds=1)
TERMS = rotation.Terms("modelseal-webhook.home.svc", 90 * DAY)
OLD, NEW = (pki.issue(TERMS.host, NOW - age * DAY, TERMS.lifetime) for age in (46, 0))
BOTH = OLD.authority + NEW.authority


def observed(serving=None, staged=None, authorities=None, published=None):
    secret = {"ca.crt": authorities or b"".join(each.authority for each in (serving, staged) if each)}
    for keys, issued in ((rotation.SERVING, serving), (rotation.STAGED, staged)):
        secret |= dict(zip(keys, (issued.certificate, issued.key), strict=True)) if issued else {}
    return rotation.Observed(secret, (secret["ca.crt"],) * 2 if published is None else published)


CASES = {
    "first install": (rotation.Observed({}, (b"",)), 0, Step.STAGE),
    "the first CA is published before it is used": (observed(staged=NEW, published=(b"",)), 0, Step.PUBLISH),
    "the first certificate need not wait": (observed(staged=NEW), 0, Step.SWITCH),
    "nothing to do": (observed(NEW), 10**6, None),
    "halfway through its life": (observed(OLD), 0, Step.STAGE),
    "expired": (observed(pki.issue(TERMS.host, NOW - 90 * DAY, TERMS.lifetime)), 0, Step.STAGE),
    "the lifetime was shortened": (observed(pki.issue(TERMS.host, NOW, 365 * DAY)), 0, Step.STAGE),
    "made for another namespace": (observed(pki.issue("modelseal-webhook.x.svc", NOW, 90 * DAY)), 0, Step.STAGE),
    "the wrong key": (observed(dataclasses.replace(NEW, key=OLD.key)), 0, Step.STAGE),
    "a damaged key": (observed(dataclasses.replace(NEW, key=b"\xff")), 0, Step.STAGE),
    "a damaged CA": (observed(NEW, authorities=b"junk"), 0, Step.STAGE),
    "the bundle goes first": (observed(OLD, NEW, published=(OLD.authority,)), 10**6, Step.PUBLISH),
    "API servers get time to see it": (observed(OLD, NEW), 14, None),
    "then the certificate": (observed(OLD, NEW), 15, Step.SWITCH),
    "after a deleted Secret they get time too": (observed(staged=NEW, authorities=BOTH), 14, None),
    "replicas get time to switch": (observed(NEW, authorities=BOTH), 3599, None),
    "then the old CA goes": (observed(NEW, authorities=BOTH), 3600, Step.RETIRE),
    "one blanked bundle": (observed(NEW, published=(NEW.authority, b"")), 0, Step.PUBLISH),
    "switched off": (observed(NEW, published=()), 10**6, None),
    "rotation goes on while switched off": (observed(OLD, NEW, published=()), 15, Step.SWITCH),
}


@pytest.mark.parametrize(("state", "seconds", "step"), CASES.values(), ids=CASES)
def test_the_plan(state, seconds, step):
    assert rotation.plan(state, TERMS, NOW, seconds * SECOND) is step


def handshake(certificate, bundle, now):
    """An independent verifier, which raises if a client with this bundle would refuse."""
    store = verification.Store(x509.load_pem_x509_certificates(bundle))
    verifier = verification.PolicyBuilder().store(store).time(now).build_server_verifier(x509.DNSName(TERMS.host))
    verifier.verify(x509.load_pem_x509_certificate(certificate), [])


@pytest.mark.parametrize("seed", range(5))
def test_no_handshake_fails_through_crashes_with_lagging_servers_and_a_deleted_secret(seed):
    chance, terms, lag = random.Random(seed), rotation.Terms(TERMS.host, 120 * SECOND), 8
    state = observed(pki.issue(terms.host, NOW, terms.lifetime))
    served, bundles, since = [state.secret["tls.crt"]], [state.bundles[0]], NOW
    deleted_at = chance.randrange(400)
    for second in range(400):
        now, before = NOW + second * SECOND, state
        if second == deleted_at:
            state = rotation.Observed({}, state.bundles)
        elif chance.random() < 0.02:
            since = now  # the operator crashed, and its successor remembers nothing
        elif (step := rotation.plan(state, terms, now, now - since)) is Step.PUBLISH:
            state = rotation.Observed(state.secret, (state.authorities,) * 2)
        elif step:
            state = rotation.Observed(rotation.secret_after(step, state, terms, now), state.bundles)
        since = since if state == before else now
        served.append(state.secret.get("tls.crt", served[-1]))
        bundles.append(state.bundles[0])
        for certificate in set(served[-lag:]):
            for bundle in set(bundles[-lag:]):
                handshake(certificate, bundle, now)
    assert len(set(served)) >= 5
    assert max(bundle.count(b"BEGIN") for bundle in bundles) <= 4


def test_no_private_key_can_reach_a_log_by_repr():
    assert "PRIVATE" not in repr((NEW, observed(NEW)))
