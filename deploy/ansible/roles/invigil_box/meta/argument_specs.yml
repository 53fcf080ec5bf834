---
argument_specs:
  preflight:
    short_description: Check that a box can be provisioned, changing nothing
    options:
      invigil_box_admin_networks:
        description: Networks that may reach SSH and the hub's metrics. They must include the machine that runs Ansible.
        type: list
        elements: str
        required: true
      invigil_box_free_gib:
        description: The room that /opt must have.
        type: int
        default: 3
  refuse_sitting:
    short_description: Stop if a sitting is under way on this box
    options:
      invigil_box_status_arguments:
        description: What follows "invigil status". The calling role sets it.
        type: str
        required: true
      invigil_box_despite_sitting:
        description: Go on even so. Candidates' browsers may restart.
        type: bool
        default: false
  main:
    short_description: Set a box's clock, packages and firewall
    options:
      invigil_box_apt_sources:
        description: Lines of sources.list for the centre's mirror. If there are any, apt uses no other source.
        type: list
        elements: str
        default: []
      invigil_box_upgrade_packages:
        description: Also install the distribution's updates, Chromium's among them.
        type: bool
        default: false
      invigil_box_packages:
        description: What the calling role needs.
        type: list
        elements: str
      invigil_box_openings:
        description: What the firewall lets in beside SSH. The calling role sets it.
        type: list
        elements: dict
        options:
          port: { description: The port., type: int, required: true }
          protocol: { description: TCP unless given., type: str, choices: [tcp, udp] }
          networks: { description: Who may connect., type: list, elements: str, required: true }
          address: { description: The box's own address. Any unless given., type: str }
      invigil_box_time_servers:
        description: Where chrony takes the time from. The calling role sets it.
        type: list
        elements: str
      invigil_box_time_clients:
        description: Networks that take the time from this box. The calling role sets it.
        type: list
        elements: str
