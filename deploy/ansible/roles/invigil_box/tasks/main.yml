---
# First, because apt and every certificate depend on it.
- name: Correct the clock
  ansible.builtin.import_tasks: clock.yml

- name: List the centre's mirror
  ansible.builtin.copy:
    dest: /etc/apt/invigil.list
    content: "{{ invigil_box_apt_sources | join('\n') }}\n"
    mode: "0644"
  when: invigil_box_apt_sources | length > 0
  register: invigil_box_mirror

- name: Choose between that mirror and the box's own sources
  ansible.builtin.template:
    src: apt.conf.j2
    dest: /etc/apt/apt.conf.d/90invigil
    mode: "0644"
  register: invigil_box_apt

- name: Install packages
  ansible.builtin.apt:
    name: "{{ ['chrony', 'nftables'] + invigil_box_packages }}"
    install_recommends: false
    update_cache: true
    cache_valid_time: "{{ 0 if invigil_box_mirror.changed or invigil_box_apt.changed or invigil_box_clock_set.changed else 3600 }}"
    # A server must not start on its stock settings.
    policy_rc_d: 101

- name: Install the distribution's updates
  ansible.builtin.apt:
    upgrade: safe
    update_cache: true
  when: invigil_box_upgrade_packages | bool
  register: invigil_box_updates

- name: Set the time sources
  ansible.builtin.template:
    src: chrony.conf.j2
    dest: /etc/chrony/chrony.conf
    mode: "0644"
    validate: /usr/sbin/chronyd -p -f %s
  register: invigil_box_chrony

- name: Run chrony
  ansible.builtin.systemd:
    name: chrony
    enabled: true
    state: "{{ 'restarted' if invigil_box_chrony.changed or invigil_box_clock_set.changed else 'started' }}"

- name: Write the firewall's rules
  ansible.builtin.template:
    src: firewall.nft.j2
    dest: /etc/invigil-firewall.nft
    mode: "0644"
    validate: /usr/sbin/nft --check --file %s
  register: invigil_box_rules

- name: Install the firewall's unit
  ansible.builtin.copy:
    src: invigil-firewall.service
    dest: /etc/systemd/system/
    mode: "0644"
  register: invigil_box_firewall_unit

- name: Run the firewall
  ansible.builtin.systemd:
    name: invigil-firewall
    enabled: true
    daemon_reload: "{{ invigil_box_firewall_unit.changed }}"
    state: "{{ 'reloaded' if invigil_box_rules.changed else 'started' }}"
