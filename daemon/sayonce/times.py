"""The ledger counts seconds since the epoch; the interface speaks ISO 8601 in UTC."""

from datetime import UTC, datetime, timedelta

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def moment(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=int(seconds))
