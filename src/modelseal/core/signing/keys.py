"""Signing keys: ECDSA P-256 and P-384, Ed25519 and RSA."""

import functools
from collections.abc import Iterator
from typing import Any

from cryptography import exceptions
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa

from modelseal import errors
from modelseal.core import codec

MINIMUM_RSA_BITS = 2048

_Public = ec.EllipticCurvePublicKey | ed25519.Ed25519PublicKey | rsa.RSAPublicKey
_Private = ec.EllipticCurvePrivateKey | ed25519.Ed25519PrivateKey | rsa.RSAPrivateKey
_SUPPORTED = f"use ECDSA P-256 or P-384, Ed25519, or RSA of at least {MINIMUM_RSA_BITS} bits"


class PasswordNeededError(errors.InputError):
    """The private key is encrypted, and no password was given."""


class PublicKey:
    """A key of a supported type and strength."""

    def __init__(self, key: object) -> None:
        if not isinstance(key, _Public):
            raise errors.InputError(f"this type of key is not supported: {_SUPPORTED}")
        if isinstance(key, ec.EllipticCurvePublicKey) and key.curve.name not in ("secp256r1", "secp384r1"):
            raise errors.InputError(f"the curve {key.curve.name} is not supported: {_SUPPORTED}")
        if isinstance(key, rsa.RSAPublicKey) and key.key_size < MINIMUM_RSA_BITS:
            raise errors.InputError(f"an RSA key of {key.key_size} bits is too weak: {_SUPPORTED}")
        self._key = key
        self._schemes = tuple(_schemes(key))
        info = serialization.PublicFormat.SubjectPublicKeyInfo
        self.fingerprint: str = codec.digest(key.public_bytes(serialization.Encoding.DER, info))
        self.pem: str = key.public_bytes(serialization.Encoding.PEM, info).decode()

    def __repr__(self) -> str:
        return f"PublicKey({self.fingerprint})"

    def verifies(self, signature: bytes, message: bytes) -> bool:
        for scheme in self._schemes:
            try:
                self._key.verify(signature, message, *scheme)
            except exceptions.InvalidSignature:
                continue
            return True
        return False


class PrivateKey:
    """A signing key. Its secret leaves only through `pem`."""

    def __init__(self, key: _Private) -> None:
        self.public = PublicKey(key.public_key())
        self._key = key

    def __repr__(self) -> str:
        return f"PrivateKey(public={self.public.fingerprint})"

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message, *next(_schemes(self._key.public_key())))

    def pem(self, password: bytes | None) -> bytes:
        """PKCS #8, encrypted if there is a password."""
        encryption = serialization.BestAvailableEncryption(password) if password else serialization.NoEncryption()
        return self._key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption)


def generate() -> PrivateKey:
    """A new P-256 key: the one type that both cosign and OpenSSF model signing accept."""
    return PrivateKey(ec.generate_private_key(ec.SECP256R1()))


@functools.lru_cache(maxsize=4096)
def load_public(pem: str) -> PublicKey:
    if "PRIVATE KEY-----" in pem:
        raise errors.InputError("this is a private key: keep it secret, and give its public half (.pub)")
    if pem.count("-----BEGIN") > 1:
        raise errors.InputError("this holds more than one PEM block: list each public key by itself")
    try:
        key = serialization.load_pem_public_key(pem.encode())
    except (ValueError, exceptions.UnsupportedAlgorithm) as error:
        raise errors.InputError(
            "not a PEM public key: give the whole .pub file, from '-----BEGIN PUBLIC KEY-----' to its end"
        ) from error
    return PublicKey(key)


def load_private(pem: bytes, password: bytes | None) -> PrivateKey:
    """Read a PEM private key. A key that is not encrypted loads whatever the password."""
    if b"SIGSTORE PRIVATE KEY" in pem or b"COSIGN PRIVATE KEY" in pem:
        raise errors.InputError(
            "this key is in cosign's own format, which only cosign opens: give --unsigned FILE in place of --key, "
            "which says how to sign the statement with cosign"
        )
    if b"PUBLIC KEY-----" in pem and b"PRIVATE KEY-----" not in pem:
        raise errors.InputError("this is a public key: signing needs its private half")
    encrypted = b"BEGIN ENCRYPTED" in pem or b"Proc-Type: 4,ENCRYPTED" in pem
    if encrypted and not password:
        raise PasswordNeededError("this private key is encrypted, and needs its password")
    try:
        key = serialization.load_pem_private_key(pem, password if encrypted else None)
    except ValueError, TypeError, exceptions.UnsupportedAlgorithm:
        # The library's message can quote part of the key, so it is not chained.
        raise errors.InputError(
            "the password is wrong, or the key is damaged"
            if encrypted
            else "not a PEM private key: make one with 'modelseal keygen'"
        ) from None
    if not isinstance(key, _Private):
        raise errors.InputError(f"this type of key is not supported: {_SUPPORTED}")
    return PrivateKey(key)


def _schemes(key: _Public) -> Iterator[tuple[Any, ...]]:
    """The paddings and hashes used with this key. We sign with the first, which is what cosign expects."""
    if isinstance(key, ed25519.Ed25519PublicKey):
        yield ()
    elif isinstance(key, ec.EllipticCurvePublicKey):
        yield (ec.ECDSA(hashes.SHA256()),)
        if key.curve.name == "secp384r1":
            yield (ec.ECDSA(hashes.SHA384()),)
    else:
        # A KMS fixes the padding and hash when it makes the key, and the envelope names neither.
        for algorithm in (hashes.SHA256(), hashes.SHA384(), hashes.SHA512()):
            yield padding.PKCS1v15(), algorithm
            yield padding.PSS(padding.MGF1(algorithm), padding.PSS.AUTO), algorithm
