"""Keeps the server and its page to this machine, and to its user."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pages.desktop.running import only_its_user

MultiPartParser.spool_max_size = 0  # no limit, or an upload above 1 MB would pass through a temporary file

LOOPBACK = ("localhost", "127.0.0.1")
CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"


def _same_origin_only(app: ASGIApp) -> ASGIApp:
    """Refuses other sites' requests before Streamlit, which would answer one by looking up this
    machine's public address; and tells the browser to load nothing from elsewhere."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = CONTENT_POLICY
            await send(message)

        headers = Headers(raw=scope.get("headers", []))
        if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
            await PlainTextResponse("Forbidden", status_code=403)(scope, receive, send)
        else:
            await app(scope, receive, send_with_policy)

    return guarded


MIDDLEWARE = [
    Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK, www_redirect=False),
    Middleware(_same_origin_only),
    Middleware(only_its_user),
]
