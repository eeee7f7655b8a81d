"""Make and read the webhook's certificates. Each has a CA of its own, whose key is never stored."""

import dataclasses
from collections.abc import Iterable
from datetime import datetime, timedelta

from cryptography import exceptions, x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509 import oid

# An API server whose clock is behind ours must accept a new certificate too.
_BACKDATE = timedelta(hours=1)


@dataclasses.dataclass(frozen=True)
class Issued:
    """All in PEM."""

    authority: bytes
    certificate: bytes
    key: bytes = dataclasses.field(repr=False)


def issue(host: str, now: datetime, lifetime: timedelta) -> Issued:
    """A serving certificate and its CA, which expire together."""
    authority_key, key = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())
    issuer = _name(f"modelseal CA {x509.random_serial_number():x}")
    common = (
        x509.CertificateBuilder()
        .issuer_name(issuer)
        .not_valid_before(now - _BACKDATE)
        .not_valid_after(now + lifetime)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key()), critical=False)
    )
    signs_certificates = x509.KeyUsage(
        digital_signature=False,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        key_cert_sign=True,
        crl_sign=False,
        encipher_only=False,
        decipher_only=False,
    )
    authority = (
        common.subject_name(issuer)
        .serial_number(x509.random_serial_number())
        .public_key(authority_key.public_key())
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(signs_certificates, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(authority_key.public_key()), critical=False)
        .sign(authority_key, hashes.SHA256())
    )
    certificate = (
        common.subject_name(_name("modelseal-webhook"))
        .serial_number(x509.random_serial_number())
        .public_key(key.public_key())
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(authority_key, hashes.SHA256())
    )
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    return Issued(bundle([authority]), bundle([certificate]), private)


def bundle(certificates: Iterable[x509.Certificate]) -> bytes:
    return b"".join(each.public_bytes(serialization.Encoding.PEM) for each in dict.fromkeys(certificates))


def unexpired(pem: bytes, now: datetime) -> list[x509.Certificate]:
    """The certificates of a bundle that still hold. A damaged bundle has none."""
    try:
        return [each for each in x509.load_pem_x509_certificates(pem) if now < each.not_valid_after_utc]
    except ValueError:
        return []


@dataclasses.dataclass(frozen=True)
class Chain:
    certificate: x509.Certificate
    authority: x509.Certificate


def chain(certificate: bytes, key: bytes, authorities: bytes, host: str, now: datetime) -> Chain | None:
    """The certificate with its CA, if it can serve `host` now with that key."""
    try:
        leaf = unexpired(certificate, now)[0]
        names = leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        public_key = serialization.load_pem_private_key(key, password=None).public_key()
    except IndexError, TypeError, ValueError, x509.ExtensionNotFound, exceptions.UnsupportedAlgorithm:
        return None
    if host not in names.get_values_for_type(x509.DNSName) or public_key != leaf.public_key():
        return None
    return next((Chain(leaf, each) for each in unexpired(authorities, now) if _issued(each, leaf)), None)


def _issued(authority: x509.Certificate, leaf: x509.Certificate) -> bool:
    try:
        leaf.verify_directly_issued_by(authority)
    except TypeError, ValueError, exceptions.InvalidSignature:
        return False
    return True


def _name(common_name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, common_name)])
