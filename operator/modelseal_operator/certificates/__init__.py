"""Keep the webhook's certificate valid, and the API server's trust in it, without a failed handshake."""

from modelseal_operator.certificates.keeper import run

__all__ = ["run"]
