"""The sizes past which a file is refused. docs/data.md states them."""

from difcore.errors import InputError

FILE_BYTES = 2_000_000_000
EXAMINEES = 10_000_000
PARQUET_ROWS = 50_000_000
COLUMNS = 20_000
ITEMS = 5_000
CELLS = 2_000_000_000
WORKBOOK_CELLS = 150_000_000
SPARSE_CELLS = 20_000_000
GROUPS = 1_000
ITEM_RANGE = 50


def check(found: int, limit: int, what: str, **where: str) -> None:
    """`where` is a `file` or a `column`."""
    if found > limit:
        raise InputError("over_limit", found=found, limit=limit, what=what, **where)
