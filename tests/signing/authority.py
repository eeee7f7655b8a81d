"""A private Sigstore in memory: a certificate authority and two logs, enough to sign without a key."""

import base64
import datetime
import hashlib
import json
import struct

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from modelseal.core import codec
from modelseal.core.signing import envelopes, keys

SIGNED_AT = datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC)
_ISSUER_OID = x509.ObjectIdentifier("1.3.6.1.4.1.57264.1.1")
_TIMESTAMPS_OID = x509.ObjectIdentifier("1.3.6.1.4.1.11129.2.4.2")
_NAME = x509.Name.from_rfc4514_string("CN=test authority")
_VALID = {"start": "2025-01-01T00:00:00Z"}


class Authority:
    def __init__(self):
        self._ca, self._certificate_log, self._entry_log = (_key() for _ in range(3))
        self._root = (
            self._builder(self._ca, _NAME, datetime.timedelta(days=3650), ca=True)
            .add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
            .sign(self._ca, hashes.SHA256())
        )

    def trusted_root(self):
        authority = {
            "subject": {"organization": "test", "commonName": "test authority"},
            "uri": "https://fulcio.invalid",
            "certChain": {"certificates": [_raw(self._root)]},
            "validFor": _VALID,
        }
        return json.dumps(
            {
                "mediaType": "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
                "certificateAuthorities": [authority],
                "tlogs": [_log(self._entry_log)],
                "ctlogs": [_log(self._certificate_log)],
                "timestampAuthorities": [],
            }
        )

    def sign(self, payload, issuer, subject, logged_at=SIGNED_AT):
        key = _key()
        certificate = self._certify(key, issuer, subject)
        bundle = json.loads(envelopes.seal(payload, keys.PrivateKey(key)))
        entry = self._entry(bundle["dsseEnvelope"], payload, certificate, int(logged_at.timestamp()))
        bundle["verificationMaterial"] = {"certificate": _raw(certificate), "tlogEntries": [entry]}
        return json.dumps(bundle)

    def _builder(self, key, name, lifetime, ca):
        usage = x509.KeyUsage(not ca, False, False, False, False, ca, ca, False, False)
        return (
            x509.CertificateBuilder(_NAME, name, key.public_key(), x509.random_serial_number())
            .not_valid_before(SIGNED_AT - datetime.timedelta(minutes=1))
            .not_valid_after(SIGNED_AT + lifetime)
            .add_extension(usage, critical=True)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self._ca.public_key()), False)
        )

    def _certify(self, key, issuer, subject):
        builder = (
            self._builder(key, x509.Name([]), datetime.timedelta(minutes=10), ca=False)
            .add_extension(x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.CODE_SIGNING]), critical=False)
            .add_extension(x509.SubjectAlternativeName([x509.RFC822Name(subject)]), critical=True)
            .add_extension(x509.UnrecognizedExtension(_ISSUER_OID, issuer.encode()), critical=False)
        )
        # RFC 6962, section 3.2: the log signs the certificate as it is without the log's own timestamp.
        unsigned = builder.sign(self._ca, hashes.SHA256()).tbs_certificate_bytes
        when = struct.pack("!Q", int(SIGNED_AT.timestamp()) * 1000)
        logged = b"\0\0" + when + b"\0\1" + _id(self._ca) + _sized(unsigned, 3) + b"\0\0"
        signature = _sized(_sign(self._certificate_log, logged), 2)
        stamp = b"\0" + _id(self._certificate_log) + when + b"\0\0\4\3" + signature
        extension = x509.UnrecognizedExtension(_TIMESTAMPS_OID, b"\4" + _sized(_sized(_sized(stamp, 2), 2), 1))
        return builder.add_extension(extension, critical=False).sign(self._ca, hashes.SHA256())

    def _entry(self, dsse, payload, certificate, when):
        verifier = _base64(certificate.public_bytes(serialization.Encoding.PEM))
        spec = {
            "envelopeHash": {
                "algorithm": "sha256",
                "value": hashlib.sha256(codec.canonical(dsse)).hexdigest(),
            },
            "payloadHash": {"algorithm": "sha256", "value": hashlib.sha256(payload).hexdigest()},
            "signatures": [{"signature": dsse["signatures"][0]["sig"], "verifier": verifier}],
        }
        body = codec.canonical({"apiVersion": "0.0.1", "kind": "dsse", "spec": spec})
        log, log_id = self._entry_log, _id(self._entry_log)
        promise = {"body": _base64(body), "integratedTime": when, "logID": log_id.hex(), "logIndex": 0}
        root = _base64(hashlib.sha256(b"\0" + body).digest())
        note = f"log.invalid - 1\n1\n{root}\n"
        checkpoint = f"{note}\n\N{EM DASH} log.invalid {_base64(log_id[:4] + _sign(log, note.encode()))}\n"
        return {
            "logIndex": "0",
            "logId": {"keyId": _base64(log_id)},
            "kindVersion": {"kind": "dsse", "version": "0.0.1"},
            "integratedTime": str(when),
            "inclusionPromise": {"signedEntryTimestamp": _base64(_sign(log, codec.canonical(promise)))},
            "inclusionProof": {
                "logIndex": "0",
                "rootHash": root,
                "treeSize": "1",
                "hashes": [],
                "checkpoint": {"envelope": checkpoint},
            },
            "canonicalizedBody": _base64(body),
        }


def _key():
    return ec.generate_private_key(ec.SECP256R1())


def _sign(key, message):
    return key.sign(message, ec.ECDSA(hashes.SHA256()))


def _base64(data):
    return base64.b64encode(data).decode()


def _sized(data, width):
    return len(data).to_bytes(width) + data


def _raw(certificate):
    return {"rawBytes": _base64(certificate.public_bytes(serialization.Encoding.DER))}


def _public(key):
    info = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_key().public_bytes(serialization.Encoding.DER, info)


def _id(key):
    return hashlib.sha256(_public(key)).digest()


def _log(key):
    public = {"rawBytes": _base64(_public(key)), "keyDetails": "PKIX_ECDSA_P256_SHA_256", "validFor": _VALID}
    return {
        "baseUrl": "https://log.invalid",
        "hashAlgorithm": "SHA2_256",
        "publicKey": public,
        "logId": {"keyId": _base64(_id(key))},
    }
