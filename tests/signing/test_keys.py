import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, padding, rsa, x25519

from modelseal import errors
from modelseal.core.signing import keys

P384 = ec.generate_private_key(ec.SECP384R1())
RSA = rsa.generate_private_key(65537, 2048)
KEY = keys.generate()


def public_pem(key):
    info = serialization.PublicFormat.SubjectPublicKeyInfo
    return key.public_key().public_bytes(serialization.Encoding.PEM, info).decode()


@pytest.mark.parametrize("key", [KEY, *map(keys.PrivateKey, [P384, RSA, ed25519.Ed25519PrivateKey.generate()])])
def test_a_saved_key_signs_only_what_it_signed(key):
    signature = keys.load_private(key.pem(None), None).sign(b"message")
    public = keys.load_public(key.public.pem)
    assert public.verifies(signature, b"message")
    assert not public.verifies(signature, b"massage")
    assert not public.verifies(b"", b"message")
    assert not keys.generate().public.verifies(signature, b"message")


@pytest.mark.parametrize(
    ("key", "scheme"),
    [
        (P384, [ec.ECDSA(hashes.SHA384())]),
        (RSA, [padding.PKCS1v15(), hashes.SHA512()]),
        (RSA, [padding.PSS(padding.MGF1(hashes.SHA256()), 32), hashes.SHA256()]),
    ],
)
def test_the_schemes_of_other_signers_verify(key, scheme):
    assert keys.load_public(public_pem(key)).verifies(key.sign(b"message", *scheme), b"message")


def test_a_sha1_signature_does_not_verify():
    signature = RSA.sign(b"message", padding.PKCS1v15(), hashes.SHA1())
    assert not keys.load_public(public_pem(RSA)).verifies(signature, b"message")


def test_p256_goes_with_sha256_alone():
    key = ec.generate_private_key(ec.SECP256R1())
    public = keys.load_public(public_pem(key))
    assert public.pem == public_pem(key)
    assert not public.verifies(key.sign(b"message", ec.ECDSA(hashes.SHA384())), b"message")


def test_the_fingerprint_does_not_depend_on_how_the_file_was_saved():
    saved = "\n" + KEY.public.pem.replace("\n", "\r\n").rstrip()
    assert keys.load_public(saved).fingerprint == KEY.public.fingerprint


@pytest.mark.parametrize(
    ("cause", "pem"),
    {
        "too weak": public_pem(rsa.generate_private_key(65537, 1024)),
        "secp256k1": public_pem(ec.generate_private_key(ec.SECP256K1())),
        "type of key": public_pem(x25519.X25519PrivateKey.generate()),
        "a private key": KEY.pem(None).decode(),
        "more than one": KEY.public.pem * 2,
        "not a PEM": KEY.public.pem[:-40],
    }.items(),
    ids=lambda value: value[:16],
)
def test_an_unusable_public_key_is_refused_with_the_cause(cause, pem):
    with pytest.raises(errors.InputError, match=cause):
        keys.load_public(pem)


@pytest.mark.parametrize("legacy", [False, True])
def test_an_encrypted_key_needs_its_own_password(legacy):
    form, encryption = serialization.PrivateFormat.TraditionalOpenSSL, serialization.BestAvailableEncryption(b"right")
    pem = (
        P384.private_bytes(serialization.Encoding.PEM, form, encryption)
        if legacy
        else keys.PrivateKey(P384).pem(b"right")
    )
    assert keys.load_private(pem, b"right").public.pem == public_pem(P384)
    with pytest.raises(keys.PasswordNeededError):
        keys.load_private(pem, None)
    with pytest.raises(errors.InputError, match="password is wrong"):
        keys.load_private(pem, b"wrong")


def test_a_plain_key_loads_whatever_the_password_and_beside_its_public_half():
    assert keys.load_private(KEY.pem(None) + KEY.public.pem.encode(), b"unneeded").public.pem == KEY.public.pem


@pytest.mark.parametrize(
    ("pem", "cause"),
    [
        (KEY.public.pem.encode(), "a public key"),
        (b"\xff", "not a PEM"),
        (b"-----BEGIN ENCRYPTED SIGSTORE PRIVATE KEY-----", "cosign's own format"),
        (b"-----BEGIN ENCRYPTED COSIGN PRIVATE KEY-----", "cosign's own format"),
    ],
    ids=["public", "junk", "cosign 2", "cosign 1"],
)
def test_what_is_not_a_private_key_is_refused_with_the_cause(pem, cause):
    with pytest.raises(errors.InputError, match=cause):
        keys.load_private(pem, None)


def test_a_private_key_prints_only_its_public_fingerprint():
    assert str(KEY) == f"PrivateKey(public={KEY.public.fingerprint})"
