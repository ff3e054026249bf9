"""Tested around a stand-in app, since Streamlit answers a foreign origin by contacting another machine."""

import asyncio
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.applications import Starlette
from starlette.datastructures import Headers

from pages.desktop import guard
from pages.desktop.guard import MIDDLEWARE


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


def test_a_large_upload_stays_off_the_disk(monkeypatch):
    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n'
        yield bytes(3_000_000) + b"\r\n--x--\r\n"

    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("The upload reached the disk"))
    parser = guard.MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=x"}), body())
    with ThreadPoolExecutor() as pool:  # Playwright keeps an event loop running in this thread
        assert pool.submit(asyncio.run, parser.parse()).result()["f"].size == 3_000_000
