import ifaddr
import pytest

from kabal.page.lan import home_addresses


@pytest.fixture
def with_addresses(monkeypatch):
    def give(*addresses):
        ips = [ifaddr.IP(address, 24, "net") for address in addresses]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: [ifaddr.Adapter("net", "net", ips)])

    return give


def test_the_home_network_goes_before_a_container_or_a_tunnel(with_addresses):
    with_addresses("127.0.0.1", "172.17.0.1", "10.8.0.2", ("fe80::1", 0, 0), "192.168.1.20")
    assert home_addresses() == ["192.168.1.20", "10.8.0.2", "172.17.0.1"]


def test_a_public_address_is_never_offered(with_addresses):
    with_addresses("127.0.0.1", "203.0.113.5")
    assert home_addresses() == []
