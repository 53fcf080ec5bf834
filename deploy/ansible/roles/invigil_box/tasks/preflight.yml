---
- name: Learn what the box is
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution, platform, service_mgr, virtual]

- name: Read the controller's address, as the box sees it
  ansible.builtin.command: printenv SSH_CONNECTION
  become: false
  register: invigil_box_ssh
  changed_when: false
  failed_when: false
  check_mode: false

- name: Measure the free disk
  ansible.builtin.command: df --output=avail --block-size=1G /opt
  register: invigil_box_disk
  changed_when: false
  check_mode: false

- name: Check the box
  ansible.builtin.assert:
    that: item.holds | bool
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop_control:
    label: "{{ item.name }}"
  loop:
    - name: Ansible
      holds: "{{ ansible_version.full is version('2.14', '>=') }}"
      otherwise: These roles need ansible-core 2.14 or later.
    - name: one job
      holds: "{{ group_names | intersect(['hub', 'seats', 'relay']) | length <= 1 }}"
      otherwise: A box is a hub, a seat or a relay. Put it in one of those groups only.
    - name: system
      holds: "{{ ansible_facts.distribution_major_version | int >= invigil_box_oldest.get(ansible_facts.distribution, 9999) }}"
      otherwise: Install Debian 12, Ubuntu 22.04 or a later release of either.
    - name: systemd
      holds: "{{ ansible_facts.service_mgr == 'systemd' }}"
      otherwise: The box must be running systemd.
    - name: processor
      holds: "{{ ansible_facts.architecture in ['x86_64', 'aarch64'] }}"
      otherwise: There are bundles for x64 and arm64 only.
    - name: disk
      holds: "{{ invigil_box_disk.stdout_lines[-1] | int >= invigil_box_free_gib | int }}"
      otherwise: /opt needs {{ invigil_box_free_gib }} GiB free.
    - name: way back in
      holds: "{{ not invigil_box_ssh.stdout or invigil_box_ssh.stdout.split()[0] | invigil_is_within(invigil_box_admin_networks) }}"
      otherwise: The firewall would lock you out. Add {{ invigil_box_ssh.stdout.split(' ')[0] }} to invigil_box_admin_networks.
