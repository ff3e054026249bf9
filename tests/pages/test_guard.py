"""Tested around a stand-in app, since Streamlit answers a foreign origin by contacting another machine."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.applications import Starlette

from pages.components.guard import MIDDLEWARE


def answer(kind, origin):
    sent = []

    async def send(message):
        sent.append(message)

    headers = [(b"host", b"127.0.0.1:8501"), (b"origin", origin.encode())]
    scope = {"type": kind, "method": "GET", "path": "/", "headers": headers}
    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop
        pool.submit(asyncio.run, Starlette(middleware=MIDDLEWARE)(scope, None, send)).result()
    return sent[0]


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize("origin", ["http://foreign.test", "http://127.0.0.1:9000", "null"])
def test_another_origin_never_reaches_the_app(kind, origin):
    assert answer(kind, origin)["status"] == 403


def test_the_page_may_load_only_from_its_own_server():
    response = answer("http", "http://127.0.0.1:8501")
    assert response["status"] == 404
    assert dict(response["headers"])[b"content-security-policy"].startswith(b"default-src 'self'")
