"""A throwaway certificate authority for one cluster."""

import base64
import datetime
import ipaddress
import json
import pathlib

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_AUTHORITY = x509.Name.from_rfc4514_string("CN=harness")


def create(directory: pathlib.Path, addresses: list[str]) -> None:
    """Write ca, server, admin and accounts, each as NAME.crt and NAME.key."""
    directory.mkdir(mode=0o700)
    authority = ec.generate_private_key(ec.SECP256R1())
    now = datetime.datetime.now(datetime.UTC)

    def issue(name: str, subject: str, extension: x509.ExtensionType) -> None:
        key = authority if name == "ca" else ec.generate_private_key(ec.SECP256R1())
        builder = (
            x509.CertificateBuilder()
            .issuer_name(_AUTHORITY)
            .subject_name(x509.Name.from_rfc4514_string(subject))
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - datetime.timedelta(hours=1))
            .not_valid_after(now + datetime.timedelta(days=365))
            .add_extension(extension, critical=name == "ca")
            # Python verifies strictly, and wants the next three.
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(authority.public_key()), critical=False)
            .add_extension(_key_usage(signs_certificates=name == "ca"), critical=True)
        )
        pem = serialization.Encoding.PEM
        (directory / f"{name}.crt").write_bytes(builder.sign(authority, hashes.SHA256()).public_bytes(pem))
        (directory / f"{name}.key").write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )

    names: list[x509.GeneralName] = [x509.DNSName("localhost"), x509.DNSName("kubernetes.default.svc")]
    names += [x509.IPAddress(ipaddress.ip_address(address)) for address in addresses]
    leaf = x509.BasicConstraints(ca=False, path_length=None)
    issue("ca", "CN=harness", x509.BasicConstraints(ca=True, path_length=None))
    issue("server", "CN=kube-apiserver", x509.SubjectAlternativeName(names))
    issue("admin", "CN=admin,O=system:masters", leaf)
    issue("accounts", "CN=service-accounts", leaf)


def write_kubeconfig(path: pathlib.Path, directory: pathlib.Path, port: int) -> None:
    def data(name: str) -> str:
        return base64.b64encode((directory / name).read_bytes()).decode()

    cluster = {"server": f"https://127.0.0.1:{port}", "certificate-authority-data": data("ca.crt")}
    user = {"client-certificate-data": data("admin.crt"), "client-key-data": data("admin.key")}
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "harness", "cluster": cluster}],
        "users": [{"name": "admin", "user": user}],
        "contexts": [{"name": "harness", "context": {"cluster": "harness", "user": "admin"}}],
        "current-context": "harness",
    }
    path.touch(mode=0o600)
    path.write_text(json.dumps(config))


def _key_usage(*, signs_certificates: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=signs_certificates,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        crl_sign=False,
        encipher_only=False,
        decipher_only=False,
    )
