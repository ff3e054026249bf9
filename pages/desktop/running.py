"""The server that `dif-review` started: who may come in, and when it ends."""

import hmac
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from starlette.datastructures import URL
from starlette.requests import HTTPConnection
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

TOKEN = "token"
LOG = "log.txt"
A_YEAR = 365 * 24 * 3600
ICON = Path(__file__).with_name("icon.png")
ROUTES = [Route("/favicon.png", lambda request: FileResponse(ICON))]
LOCKED = """<!DOCTYPE html><html lang="en"><meta charset="utf-8"><title>DIF Review</title>
<link rel="icon" href="data:,">
<body style="max-width: 34em; margin: 15vh auto; padding: 1em; font: 18px/1.5 system-ui, sans-serif">
<h1>DIF Review is private</h1>
<p>It opens only for the person who started it. To get in, choose DIF Review in your system's menu, or run
<code>dif-review</code> in a terminal. That opens its window, and prints an address for any other browser.</p>
"""


@dataclass
class Launch:
    """`ready` is called once the port is ours. With `patience`, so many seconds without a window end it."""

    secret: str
    ready: Callable[[], None]
    patience: float | None = None
    windows: int = 0
    quitting: bool = False
    failure: Exception | None = None

    @property
    def cookie(self) -> str:
        """Its name. All ports share their cookies, so each secret has its own."""
        return f"dif-review-{sha256(self.secret.encode()).hexdigest()[:8]}"

    def is_secret(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), self.secret.encode())

    def quit(self) -> None:
        """As Ctrl-C does."""
        self.quitting = True
        signal.raise_signal(signal.SIGINT)

    def attend(self) -> None:
        """Runs beside the server, and ends one that nobody can reach or that has been left."""
        try:
            self.ready()
        except Exception as error:
            self.failure = error
            self.quit()
        else:
            if self.patience:
                self._wait_until_alone(self.patience)
                self.quit()

    def _wait_until_alone(self, seconds: float) -> None:
        """Counts its own naps and not the clock, so that a computer's sleep ends nothing."""
        alone = 0.0
        while alone < seconds:
            time.sleep(0.5)
            alone = 0 if self.windows else alone + 0.5


launch: Launch | None = None  # there is none under `streamlit run`


def only_its_user(app: ASGIApp) -> ASGIApp:
    """Serves nothing without the secret, which comes once in the address and from then on as a cookie."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if launch is None:
            await app(scope, receive, send)
        elif scope["type"] == "lifespan":
            threading.Thread(target=launch.attend, daemon=True).start()
            await app(scope, receive, send)
        elif answer := _instead(HTTPConnection(scope), launch):
            await answer(scope, receive, send)
        elif scope["type"] == "websocket":
            launch.windows += 1
            try:
                await app(scope, receive, send)
            finally:
                launch.windows -= 1
        else:
            await app(scope, receive, send)

    return guarded


def _instead(request: HTTPConnection, launch: Launch) -> Response | None:
    """The answer to a request that is not to reach the app."""
    if request.scope["type"] == "http" and launch.is_secret(request.query_params.get(TOKEN, "")):
        without = request.url.remove_query_params(TOKEN)
        answer = RedirectResponse(URL(path="/" + without.path.lstrip("/"), query=without.query), 303)
        answer.set_cookie(launch.cookie, launch.secret, A_YEAR, httponly=True)
        return answer
    if launch.is_secret(request.cookies.get(launch.cookie, "")):
        return None
    return HTMLResponse(LOCKED, 403, {"Cache-Control": "no-store"})
