---
# The hub goes first. If it refuses or rolls back, the run ends there and no seat is touched.
- name: Provision the hub
  hosts: hub
  become: true
  gather_facts: false
  roles:
    - invigil_hub

- name: Provision the seats
  hosts: seats
  become: true
  gather_facts: false
  roles:
    - invigil_seat
    - invigil_kiosk

- name: Provision the provider's relay
  hosts: relay
  become: true
  gather_facts: false
  roles:
    - invigil_relay
