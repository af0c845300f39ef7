"""Make and restore backups. A backup is always a SQLite file, and its migration table is its version."""

import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.models import Model
from django.db.utils import ConnectionHandler

from fusion_site.models import Researcher
from fusion_site.storage import schema
from ordering.corpus import InputError
from ordering.models import Collection

ROWS_AT_A_TIME = 200


def our_models() -> list[type[Model]]:
    configs = map(apps.get_app_config, ["fusion_site", "ordering", "grading"])
    return [model for config in configs for model in config.get_models(include_auto_created=True)]


def back_up(path: Path) -> None:
    """Write the database as it is at one moment. The file appears only once it is whole."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".seriatim-") as folder:
        draft = Path(folder, "backup")
        if connection.vendor == "sqlite":
            schema.copy_sqlite(draft)
            with _opened(draft) as alias, connections[alias].cursor() as cursor:
                # A session's key would let any reader of the backup into the live site.
                cursor.execute("PRAGMA secure_delete=ON")
                Session.objects.using(alias).all().delete()
        else:
            draft.touch(mode=0o600)
            with _opened(draft) as alias, transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
                schema.upgrade(alias)
                with transaction.atomic(alias):
                    _copy_rows(DEFAULT_DB_ALIAS, alias)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def holds_data() -> bool:
    return Researcher.objects.exists() or Collection.objects.exists()


@contextmanager
def prepared(path: Path) -> Iterator[str]:
    """Check a copy of this backup and bring it up to our version, ready for `restore`."""
    with tempfile.TemporaryDirectory(dir=settings.HOME) as folder:
        copy = Path(folder, "backup")
        _copy_with_log(path.resolve(), copy)
        with _opened(copy) as alias:
            _check(alias, path)
            schema.upgrade(alias)
            yield alias


@transaction.atomic
def restore(alias: str) -> None:
    """Put the prepared backup's rows in place of ours: all of them or, after any error, none."""
    models = our_models()
    tables = [Session._meta.db_table, *(model._meta.db_table for model in models)]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    _copy_rows(alias, DEFAULT_DB_ALIAS)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy_with_log(path: Path, copy: Path) -> None:
    """Copy a SQLite file with any log beside it, where a database in use keeps its latest rows."""
    if not Path(f"{path}-wal").exists():
        shutil.copyfile(path, copy)
        return
    try:
        with (
            closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as source,
            closing(sqlite3.connect(copy)) as target,
        ):
            source.backup(target)
    except sqlite3.Error as error:
        raise InputError(f"{path} cannot be read together with its log, {path.name}-wal: {error}") from error


def _check(alias: str, path: Path) -> None:
    try:
        with connections[alias].cursor() as cursor:
            [verdict] = cursor.execute("PRAGMA quick_check(1)").fetchone()
        tables = connections[alias].introspection.table_names()
    except DatabaseError as error:
        verdict = error
    if verdict != "ok":
        raise InputError(f"{path} is damaged, or is not a backup: {verdict}")
    if not {"django_migrations", Collection._meta.db_table} <= set(tables):
        raise InputError(f"{path} is not a backup of Seriatim.")


@contextmanager
def _opened(path: Path) -> Iterator[str]:
    """Open a SQLite file during this block, and yield the alias under which Django knows it."""
    alias, file = str(path), {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections[alias] = ConnectionHandler({DEFAULT_DB_ALIAS: {}, alias: file})[alias]
    try:
        yield alias
    finally:
        connections[alias].close()
        del connections[alias]


def _copy_rows(source: str, target: str) -> None:
    """Copy all our rows by plain INSERTs, because saving a model would stamp it with today's date."""
    database = connections[target]
    quote = database.ops.quote_name
    for model in our_models():
        fields = model._meta.concrete_fields
        columns = ", ".join(quote(str(field.column)) for field in fields)
        places = ", ".join(["%s"] * len(fields))
        insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({places})"
        stored = model._base_manager.using(source).values_list(*(field.attname for field in fields))
        rows = (
            [field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)]
            for row in stored.iterator(ROWS_AT_A_TIME)
        )
        with database.cursor() as cursor:
            while batch := list(islice(rows, ROWS_AT_A_TIME)):
                cursor.executemany(insert, batch)
