import dataclasses

from core.storage import Strings


def contents(table, without=()):
    """Any table as plain lists, so that two can be compared."""
    if isinstance(table, list):
        return [contents(one, without) for one in table]
    if not dataclasses.is_dataclass(table):
        return table.tolist() if isinstance(table, Strings) else (table.shape, table.tolist())
    names = (field.name for field in dataclasses.fields(table) if field.name not in without)
    return {name: contents(getattr(table, name), without) for name in names}
