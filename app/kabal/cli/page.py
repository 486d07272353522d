"""Plain `kabal`, which serves the page."""

import ipaddress
import time
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress

import click

from kabal.cli import terminal
from kabal.wording.language import words
from kabal_engine.errors import KabalError


def serve(port: int | None, lan_address: str | None, *, browser: bool, lan: bool) -> None:
    try:
        import kabal_vision  # noqa: F401  # first, as it explains a missing libGL
        from kabal.page.server import Server

        with suppress(KeyboardInterrupt), closing(Server(port, _checked(lan_address))) as server:
            if lan:
                _invite(server.open_to_phone)
            terminal.say(words("server.serving"), bold=True)
            click.echo(server.address)
            if browser:
                webbrowser.open(server.address)
            while True:
                time.sleep(1)
    except KabalError as error:
        terminal.fail(error, as_json=False)
        click.get_current_context().exit(1)


def _checked(address: str | None) -> str | None:
    try:
        is_usable = address is None or not ipaddress.IPv4Address(address.strip()).is_unspecified
    except ValueError:
        is_usable = False
    if not is_usable:
        raise KabalError("--lan-address takes one of this computer's own, such as 192.168.1.20.")
    return address and address.strip()


def _invite(open_to_phone: Callable[[], str]) -> None:
    import segno

    for warning in ("phone_firewall", "phone_certificate", "phone_private"):
        terminal.say(words(f"page.{warning}"))
    address = open_to_phone()
    terminal.say(words("page.phone_scan"), bold=True)
    segno.make(address, error="l").terminal(compact=terminal.has_symbols(), border=2)
    click.echo(address)
