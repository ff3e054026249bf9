"""The use of threads."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_libraries = cache(ThreadpoolController)
_lock, _limit, _holders = threading.Lock(), ExitStack(), 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Holds BLAS to one thread: on a busy machine, waiting for a second makes small products 30× slower.

    The limit is the whole process's, so the first caller sets it and the last to leave lifts it.
    """
    global _holders
    with _lock:
        if not _holders:
            _limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


@contextmanager
def thread_pool(threads: int | None = None) -> Iterator[ThreadPoolExecutor]:
    """A pool of at most four, since more would wait for Python's lock. An error drops the work not begun."""
    with one_blas_thread():
        pool = ThreadPoolExecutor(threads or min(os.cpu_count() or 1, 4))
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
