---
- name: Check the box
  ansible.builtin.import_role:
    name: invigil_box
    tasks_from: preflight

- name: Check the bundle
  ansible.builtin.import_role:
    name: invigil_release
    tasks_from: preflight

- name: List the box's addresses
  ansible.builtin.command: hostname --all-ip-addresses
  register: invigil_hub_own_addresses
  changed_when: false
  check_mode: false

- name: Check the hub's settings
  ansible.builtin.assert:
    that: item.holds | bool
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop_control:
    label: "{{ item.name }}"
  loop:
    - name: one hub
      holds: "{{ groups.hub | length == 1 }}"
      otherwise: A centre has one hub. Give each centre its own inventory.
    - name: addresses
      holds: "{{ [invigil_hub_address, invigil_hub_proctor_address] is subset(invigil_hub_own_addresses.stdout.split()) }}"
      otherwise: invigil_hub_address and invigil_hub_proctor_address must be among {{ invigil_hub_own_addresses.stdout }}
    - name: ports
      holds: "{{ invigil_hub_address != invigil_hub_proctor_address or invigil_hub_ports.values() | map('int') | unique | length == 4 }}"
      otherwise: Two listeners share a port. For staff and proctors both on 443, set invigil_hub_proctor_address.
    - name: certificates
      holds: >-
        {{ (not invigil_hub_certificate) == (not invigil_hub_key)
           and (not invigil_hub_proctor_certificate) == (not invigil_hub_proctor_key)
           and invigil_hub_tls_files | map(attribute='src') | reject('file') | list == [] }}
      otherwise: Give each certificate with its key, as files on the machine that runs Ansible.

- name: Refuse during a sitting
  ansible.builtin.import_role:
    name: invigil_box
    tasks_from: refuse_sitting
  vars:
    invigil_box_status_arguments: hub
