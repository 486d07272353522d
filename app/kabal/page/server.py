"""Listens on loopback, and when a phone is wanted, on the home network too."""

import mimetypes
import secrets
import socket
import threading
import time
from typing import Any

import uvicorn

from kabal.page.guard import Access
from kabal.page.room import Room
from kabal.page.routes import application
from kabal_engine.errors import KabalError

LOOPBACK = "127.0.0.1"
USUAL_PORT, PORTS_TRIED = 8752, 20
PATIENCE = 5.0  # seconds


class Server:
    def __init__(self, port: int | None = None, lan_address: str | None = None) -> None:
        """With no `port`, the usual one or the next that is free. With 0, any."""
        mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
        listener = _listening(
            LOOPBACK, USUAL_PORT if port is None else port, is_exact=port is not None
        )
        self.port: int = listener.getsockname()[1]
        self.room, self.access = Room(), Access()
        self._app = application(self.room, self.access, self.open_to_phone)
        self._lan_address, self._phone_address = lan_address, ""
        self._opening = threading.Lock()
        self._servers: list[tuple[uvicorn.Server, threading.Thread]] = []
        self._serve(listener)

    @property
    def address(self) -> str:
        key = f"?key={self.access.secret}" if self.access.secret else ""
        return f"http://localhost:{self.port}/{key}"

    def open_to_phone(self) -> str:
        """The address for the phone. From now on every request needs the secret in it."""
        from kabal.page import lan

        with self._opening:
            if not self._phone_address:
                host = self._lan_address or lan.home_address()
                certificate = lan.certificate(host)
                listener = _listening(host, (self.port + 1) % 2**16, is_exact=False)
                self.access.secret = secrets.token_urlsafe(16)
                self.access.hosts.add(host)
                port = listener.getsockname()[1]
                self._serve(listener, ssl_certfile=str(certificate))
                self._phone_address = f"https://{host}:{port}/?key={self.access.secret}"
        return self._phone_address

    def _serve(self, listener: socket.socket, **options: Any) -> None:
        config = uvicorn.Config(
            self._app,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            log_level="error",
            timeout_graceful_shutdown=1,
            **options,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        self._servers.append((server, thread))
        while thread.is_alive() and not server.started:
            time.sleep(0.01)

    def close(self) -> None:
        self.room.close()
        for server, _ in self._servers:
            server.should_exit = True
        for _, thread in self._servers:
            thread.join(PATIENCE)


def _listening(host: str, port: int, *, is_exact: bool) -> socket.socket:
    for offset in range(1 if is_exact else PORTS_TRIED):
        try:
            listener = socket.create_server((host, min(port + offset, 2**16 - 1)))
        except OSError as error:
            cause = (error.strerror or str(error)).split(" (")[0]
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise KabalError(f"Cannot listen on {host}, port {port}: {cause}. Try another with --port.")
