import errno

POSTGRESQL_DISK_FULL = "53100"


def is_full(error: BaseException | None) -> bool:
    """Tell whether this error, or one that led to it, says that a write found no room."""
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        # SQLite reports a quota or a file size limit as a failed write.
        or getattr(error, "sqlite_errorname", None)
        in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
        or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL
        or is_full(error.__cause__ or error.__context__)
    )
