"""Address filters, so that the roles need nothing beyond ansible-core."""

from ipaddress import ip_address, ip_network

from ansible.errors import AnsibleFilterError


def network_of(text):
    try:
        return ip_network(str(text), strict=False)
    except ValueError as error:
        raise AnsibleFilterError(f'"{text}" is not an address or a network such as 10.0.1.0/24.') from error


def is_within(address, networks):
    parsed = [network_of(network) for network in networks]
    return any(ip_address(address) in network for network in parsed)


def nft_family(text):
    return "ip6" if network_of(text).version == 6 else "ip"


class FilterModule:
    def filters(self):
        return {"invigil_is_within": is_within, "invigil_nft_family": nft_family}
