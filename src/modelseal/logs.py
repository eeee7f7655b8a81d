"""The servers' logs: one JSON object a line, on standard error."""

import logging
import sys
from datetime import UTC, datetime
from typing import Any

import msgspec

_STANDARD = frozenset(vars(logging.makeLogRecord({}))) | {"message", "asctime"}


class _Formatter(logging.Formatter):
    """Fields passed as `extra=` become keys, if they are plain values: libraries put whole objects there."""

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _text(record.getMessage()),
        }
        for key, value in vars(record).items():
            if key not in _STANDARD and isinstance(value, str | int | float):
                entry.setdefault(key, _text(value) if isinstance(value, str) else value)
        if record.exc_info:
            entry["exception"] = _text(self.formatException(record.exc_info))
        return msgspec.json.encode(entry).decode()


def _text(value: str) -> str:
    """JSON cannot hold a lone surrogate."""
    return value.encode(errors="backslashreplace").decode()


def setup(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
