"""Keeps out other web sites, and on the home network, whoever lacks the secret."""

import secrets
from collections.abc import Callable, Container
from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kabal.wording.language import ENGLISH, nearest, speaking, words

COOKIE = "kabal_key"
COOKIE_OPTIONS = f"Max-Age={30 * 24 * 3600}; Path=/; HttpOnly; Secure; SameSite=Lax"
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
    "frame-ancestors 'none'; form-action 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


def language_of(request: Request) -> str:
    wishes = request.headers.get("accept-language", "").split(",")[:20]
    return nearest([request.query_params.get("language", ""), *wishes]) or ENGLISH


@dataclass
class Guard:
    """It also sets the language in which the request is answered."""

    app: ASGIApp
    hosts: Container[str] = ("localhost", "127.0.0.1", "[::1]")
    secret: str | None = None
    when_admitted: Callable[[], None] = lambda: None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        is_visit = request.method == "GET" and scope["path"] == "/"
        refusal = self._refusal(request, is_visit)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if self.secret and is_visit and not refusal:
                    headers["set-cookie"] = f"{COOKIE}={self.secret}; {COOKIE_OPTIONS}"
            await send(message)

        with speaking(language_of(request)):
            app = self.app
            if refusal:
                text = words(f"server.{refusal}")
                app = (
                    PlainTextResponse(text, 403) if is_visit else JSONResponse({"error": text}, 403)
                )
            else:
                self.when_admitted()
            await app(scope, receive, send_guarded)

    def _refusal(self, request: Request, is_visit: bool) -> str | None:
        headers = request.headers
        host = headers.get("host", "")
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if name.lower() not in self.hosts:
            return "other_host"
        own = f"{request.scope['scheme']}://{host}"
        is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        # No form or link can send a header of its own, and another site's script must ask first.
        is_plain_post = request.method != "GET" and "x-kabal" not in headers
        if headers.get("origin", own) != own or is_plain_post or (is_foreign and not is_visit):
            return "other_site"
        keys = request.cookies.get(COOKIE, ""), request.query_params.get("key", "")
        if self.secret and not any(
            secrets.compare_digest(key.encode(), self.secret.encode()) for key in keys
        ):
            return "no_secret"
        return None
