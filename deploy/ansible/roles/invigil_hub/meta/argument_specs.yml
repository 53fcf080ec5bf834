---
argument_specs:
  main:
    short_description: Make a box the centre's hub and time source
    options:
      invigil_hub_address:
        description: The hub's own IP address on the centre's network.
        type: str
        required: true
      invigil_hub_name:
        description: The name by which staff reach it. Seats get it in /etc/hosts. By default, the address.
        type: str
      invigil_hub_seat_networks:
        description: Where the seats are.
        type: list
        elements: str
        required: true
      invigil_hub_staff_networks:
        description: Where the staff's browsers are.
        type: list
        elements: str
        required: true
      invigil_hub_staff_port: { description: The staff console. It may be 443., type: int, default: 8443 }
      invigil_hub_seat_port: { description: The seats' MQTT., type: int, default: 8883 }
      invigil_hub_certificate:
        description: The institution's certificate and its chain, as a PEM file on the controller.
        type: str
      invigil_hub_key:
        description: That certificate's key, as a PEM file on the controller. It may be encrypted with ansible-vault.
        type: str
      invigil_hub_proctor_address: { description: A second address of the hub for proctors., type: str }
      invigil_hub_proctor_name: { description: The name in proctors' links., type: str }
      invigil_hub_proctor_port: { description: The proctor page. It may be 443., type: int, default: 8444 }
      invigil_hub_feed_port: { description: The feed's MQTT., type: int, default: 8884 }
      invigil_hub_proctor_certificate: { description: A certificate for proctors if it is not the staff's., type: str }
      invigil_hub_proctor_key: { description: That certificate's key., type: str }
      invigil_hub_proctor_networks:
        description: Where the proctors are. By default, anywhere.
        type: list
        elements: str
      invigil_hub_time_servers:
        description: NTP servers. With none, the room follows the hub's own clock.
        type: list
        elements: str
        default: []
      invigil_hub_settings:
        description: Further keys of hub.json, such as feed.uplink.
        type: dict
        default: {}
      invigil_hub_sign_in_file:
        description: Where the controller saves the first passphrase and the recovery key. By default, beside the inventory.
        type: str
