"""The embedded broker: kombu's SQL transport on a SQLite file of its own."""

from typing import Any

from kombu.transport import sqlalchemy


class Channel(sqlalchemy.Channel):
    def _get(self, queue: str, timeout: float | None = None) -> Any:
        """Take a message, and delete its row, which kombu would keep for ever."""
        message = super()._get(queue)
        self._query_all(queue).filter_by(visible=False).delete()  # type: ignore[attr-defined]
        self.session.commit()
        return message


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.2
