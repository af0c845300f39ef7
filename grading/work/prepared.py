"""Compile the statements of a participant's turn once, and run them many times.

Django takes several times as long to build a small statement as the database takes to carry it out, and a
participant's turn is made of small statements. This leans on Django's SQL compiler: check it when upgrading.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BooleanField, DateField, JSONField, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable, ValuesListIterable

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
Stored = TypeVar("Stored", bound=Model)

FIRST_MARK = 2_000_000_000  # No query of ours has such a constant.


def as_rows(queryset: QuerySet[Any], row_type: type[Row], **lookups: str) -> QuerySet[Any, Row]:
    """Make a queryset give named tuples. Each field is read by its own name, or else as `lookups` says."""
    named: Any = row_type

    class NamedRows(ValuesListIterable):  # type: ignore[type-arg]
        make = partial(tuple.__new__, named)

        def __iter__(self) -> Iterator[Any]:
            return map(named._make, super().__iter__())

    rows: Any = queryset.values_list(*(lookups.get(name, name) for name in named._fields))
    rows._iterable_class = NamedRows
    return rows  # type: ignore[no-any-return]


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Make a function that builds a queryset give its rows instead, without building it again.

    The queryset is of models, of `as_rows` or of one flat column. Positional arguments are integers or
    strings, which `build` may only pass to lookups as they are. Keyword arguments may shape the query: it
    is compiled once for each combination of them.
    """

    @cache
    def compiled(*types: type, **shape: Any) -> _Query:
        # Stand-ins, by which the arguments are found again among the statement's parameters.
        marks = [kind(FIRST_MARK + number) for number, kind in enumerate(types)]
        return _Query(build(*marks, **shape), marks)

    @wraps(build)
    def rows(*values: Any, **shape: Any) -> list[Row]:
        return compiled(*map(type, values), **shape).rows(values)

    return rows


class _Query:
    def __init__(self, queryset: Any, marks: list[Any]) -> None:
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        if any(mark not in parameters for mark in marks):
            raise TypeError("A prepared query must pass each positional argument to a lookup.")
        # By name, because Django rewrites a statement with unnamed parameters slowly, on every use.
        names = [
            f"a{marks.index(value)}" if value in marks else f"c{place}"
            for place, value in enumerate(parameters)
        ]
        self.sql = sql.replace("%%", "%%%%") % tuple(f"%({name})s" for name in names)
        self.constants = {
            name: value for name, value in zip(names, parameters, strict=True) if value not in marks
        }
        self.converters = [
            (column, convert, expression)
            for column, (steps, expression) in compiler.get_converters(
                [each[0] for each in compiler.select]
            ).items()
            for convert in steps
            # Both databases' drivers already give a column of booleans as booleans.
            if not isinstance(getattr(expression, "target", None), BooleanField)
        ]
        self.shape: Callable[[Sequence[Any]], Any]
        if queryset._iterable_class is FlatValuesListIterable:
            self.shape = lambda row: row[0]
        elif queryset._iterable_class is ModelIterable:
            self.shape = _model_maker(compiler)
        else:
            self.shape = queryset._iterable_class.make

    def rows(self, values: Sequence[Any]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        with connection.cursor() as cursor:
            cursor.execute(
                self.sql, self.constants | {f"a{place}": value for place, value in enumerate(values)}
            )
            rows = cursor.fetchall()
        if self.converters:
            rows = list(map(list, rows))
            for row in rows:
                for column, convert, expression in self.converters:
                    row[column] = convert(row[column], expression, connection)
        return list(map(self.shape, rows))


def _model_maker(compiler: Any) -> Callable[[Sequence[Any]], Model]:
    """Return a function that turns a row into a model, with its related models and its annotations."""
    make = _instance_maker(compiler.klass_info, compiler.select)

    def annotated(row: Sequence[Any]) -> Model:
        made = make(row)
        for name, column in compiler.annotation_col_map.items():
            setattr(made, name, row[column])
        return made

    return annotated


def _instance_maker(selected: Any, columns: Sequence[Any]) -> Callable[[Sequence[Any]], Model]:
    """Return a function that makes a model as unpickling does, since `Model.__init__` is slow."""
    model, places = selected["model"], selected["select_fields"]
    own = slice(places[0], places[-1] + 1)
    names = [column[0].target.attname for column in columns[own]]
    related = selected.get("related_klass_infos", ())
    if any(each["reverse"] or each["field"].null for each in related):
        raise TypeError("A prepared query can follow only foreign keys that are never null.")
    makers = [(each["field"].cache_name, _instance_maker(each, columns)) for each in related]

    def make(row: Sequence[Any]) -> Model:
        made: Model = model.__new__(model)
        vars(made).update(zip(names, row[own], strict=True), _state=ModelState())
        made._state.adding, made._state.db = False, DEFAULT_DB_ALIAS
        made._state.fields_cache = {name: make_related(row) for name, make_related in makers}
        return made

    return make


def insert(rows: list[Stored]) -> list[Stored]:
    """Insert a few rows of one model, as `bulk_create` would. Their fields must hold plain values."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields, sql = _insertion(type(rows[0]), len(rows))
    values = [
        getattr(row, field.attname)
        if is_plain
        else field.get_db_prep_save(field.pre_save(row, True), connection)
        for row in rows
        for field, is_plain in fields
    ]
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        for row, (key,) in zip(rows, sorted(cursor.fetchall()), strict=True):
            row.pk, row._state.adding, row._state.db = key, False, DEFAULT_DB_ALIAS
    return rows


@cache
def _insertion(model: type[Model], count: int) -> tuple[list[tuple[Any, bool]], str]:
    """Return the fields, each with whether the database takes its values as they are, and the statement."""
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    values = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * count)
    are_plain = [(field, not isinstance(field, JSONField | DateField)) for field in fields]
    return are_plain, f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES {values} RETURNING "id"'


def update(row: Model, *names: str) -> None:
    """Save the named fields of a row, which must hold plain values."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    execute(f'UPDATE "{row._meta.db_table}" SET {changes} WHERE "id" = %s', *values, row.pk)


def execute(sql: str, *values: Any) -> int:
    """Run a statement, and return how many rows it changed."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return int(cursor.rowcount)
