"""The serving certificate, which follows its Secret without a connection being cut."""

import asyncio
import base64
import logging
import ssl
import tempfile

from cryptography import x509

from modelseal.kube import client
from modelseal_webhook import telemetry

_log = logging.getLogger(__name__)


class Certificate:
    def __init__(self) -> None:
        self.loaded = asyncio.Event()
        self.context = self._current = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        """The one to listen with. Each handshake is handed to the newest, since a failed load spoils a live context."""
        self.context.minimum_version = ssl.TLSVersion.TLSv1_3
        self.context.num_tickets = 0
        self.context.sni_callback = self._hand_over

    def _hand_over(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        connection.context = self._current

    def take(self, secret: client.Object) -> None:
        data = secret.get("data") or {}
        if not (data.get("tls.crt") and data.get("tls.key")):
            return
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            chain, key = base64.b64decode(data["tls.crt"]), base64.b64decode(data["tls.key"])
            expiry = x509.load_pem_x509_certificates(chain)[0].not_valid_after_utc
            with tempfile.NamedTemporaryFile() as pair:
                pair.write(chain + b"\n" + key)
                pair.flush()
                # With no password at all, OpenSSL would ask for an encrypted key's on the terminal.
                context.load_cert_chain(pair.name, password="")
        except (ValueError, OSError) as error:
            _log.error("the TLS Secret holds no usable certificate and key, and is ignored: %s", error)
            return
        self._current = context
        self.loaded.set()
        telemetry.CERTIFICATE_EXPIRY.set(expiry.timestamp())
        _log.info("serving with a certificate that expires at %s", expiry.isoformat())
