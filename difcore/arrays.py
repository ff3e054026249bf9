"""Array types, division for tables with empty cells, and the use of threads."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def divide(top: Any, bottom: Any, otherwise: float = 0.0) -> Floats:
    """top / bottom, and `otherwise` where bottom is 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient: Floats = np.asarray(np.true_divide(top, bottom))
    np.copyto(quotient, otherwise, where=bottom == 0)
    return quotient


_thread_pools = cache(ThreadpoolController)


def one_blas_thread() -> AbstractContextManager[Any]:
    """Our matrix products are small. On a busy machine, waiting for a second thread makes them 30× slower."""
    limit: AbstractContextManager[Any] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


@contextmanager
def thread_pool(threads: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """At most four, since more would wait for Python's lock. Work not yet begun is dropped on an error."""
    with one_blas_thread():
        pool = ThreadPoolExecutor(threads or min(os.cpu_count() or 1, 4))
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
