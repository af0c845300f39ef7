"""Make log lines safe to share, by leaving out tokens and the secret part of every link."""

import logging
import re

SECRET_PATH = re.compile(r"/(p|join|invitation|once|reset)/[^\s'\"]+")
TOKEN_PREFIX = "seriatim_"
TOKEN = re.compile(TOKEN_PREFIX + "[0-9a-f]{8,}")


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return TOKEN.sub("[secret]", SECRET_PATH.sub(r"/\1/[secret]/", super().format(record)))
