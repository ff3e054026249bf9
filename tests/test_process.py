"""Using difcore leaves the caller's process as it was."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from threadpoolctl import threadpool_info, threadpool_limits

from difcore.stats.threads import one_blas_thread
from tests.browser.driver import CHECKOUT
from tests.simulated import analysis, responses


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_overlapping_analyses_give_blas_its_threads_back():
    frame = responses()
    analysis(frame)
    with threadpool_limits(2, "blas"):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(analysis, [frame] * 20))
        assert blas_threads() == {2}


SCRIPT = """
import gc, os, random, sys, warnings
import numpy as np, pandas as pd, scipy.special
from tests.simulated import analysis, responses
def process():
    state = dict(os.environ), list(sys.path), list(warnings.filters), gc.isenabled(), gc.get_freeze_count()
    return repr((state, np.geterr(), random.getstate(), np.random.get_state()))
before = process()
analysis(responses(harder={1: 1})).items
assert process() == before
assert not {"streamlit", "plotly", "pages"} & set(sys.modules)
"""


def test_an_analysis_changes_no_global_setting():
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=CHECKOUT, check=True)
