"""Keeps out other web sites, and once the page is on the network, whoever lacks its secret."""

import secrets
from dataclasses import dataclass, field

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "kabal_key"
MONTH = 30 * 24 * 3600
HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; "
    "frame-ancestors 'none'; form-action 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}


@dataclass
class Access:
    hosts: set[str] = field(default_factory=lambda: {"localhost", "127.0.0.1", "[::1]"})
    secret: str | None = None

    def is_secret(self, key: str | None) -> bool:
        return bool(
            self.secret and key and secrets.compare_digest(key.encode(), self.secret.encode())
        )

    def remember(self, response: Response) -> None:
        response.set_cookie(COOKIE, self.secret or "", MONTH, httponly=True, samesite="lax")


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(Request(scope))
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> str | None:
        access, headers = self._access, request.headers
        host = headers.get("host", "")
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if name.lower() not in access.hosts:
            return "Kabal does not answer to that name."
        own = f"{request.scope['scheme']}://{host}"
        is_visit = request.method == "GET" and request.scope["path"] == "/"
        is_foreign = headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        # No form or link can send a header of its own, and another site's script must ask first.
        is_plain_post = request.method != "GET" and "x-kabal" not in headers
        if headers.get("origin", own) != own or is_plain_post or (is_foreign and not is_visit):
            return "Only Kabal's own page may do that."
        keys = request.cookies.get(COOKIE), request.query_params.get("key")
        if access.secret and not any(map(access.is_secret, keys)):
            return (
                "Scan the code on the computer that runs Kabal, or open the link that it printed."
            )
        return None
