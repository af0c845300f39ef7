"""Make and hash the secrets in links. Only their hashes are stored."""

import hashlib
import secrets


def new_token() -> str:
    # Letters and digits alone: mail and chat programs cut a link short at a final "-" or "_".
    return secrets.token_hex(16)


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
