---
argument_specs:
  main:
    short_description: Run a provider's relay broker and its proctor page
    options:
      invigil_relay_name:
        description: The name in its certificate. By default, the host's name in the inventory.
        type: str
      invigil_relay_certificate:
        description: Its certificate and chain, as a PEM file on the controller.
        type: path
        required: true
      invigil_relay_key:
        description: That certificate's key. It may be encrypted with ansible-vault.
        type: path
        required: true
      invigil_relay_centres:
        description: Each hub's account, as its centre's id and a password.
        type: list
        elements: dict
        required: true
      invigil_relay_proctors:
        description: Each proctor's name, password and sittings. A sitting is CENTRE/SITTING, the two ids in their link.
        type: list
        elements: dict
        default: []
      invigil_relay_networks:
        description: Where hubs and proctors are. By default, anywhere.
        type: list
        elements: str
      invigil_relay_time_servers:
        description: NTP servers. By default, the public pool's.
        type: list
        elements: str
