---
- name: Write the unit
  ansible.builtin.template:
    src: "{{ invigil_release_service }}.service.j2"
    dest: "{{ invigil_release_unit }}"
    mode: "0644"
  register: invigil_release_unit_file

# Unlike a handler, this also notices what an interrupted run has written and not started.
- name: Compare the unit and settings with the last that were healthy # noqa: command-instead-of-module
  ansible.builtin.command: tar --compare --absolute-names --file {{ invigil_release_last_good }}
  register: invigil_release_comparison
  changed_when: false
  failed_when: false

- name: Ask whether the service is healthy
  ansible.builtin.command: /usr/local/bin/invigil status {{ invigil_release_status_arguments }} --wait 15
  when: invigil_release_comparison.rc == 0 and not invigil_release_restart | bool
  register: invigil_release_health
  changed_when: false
  failed_when: false

- name: Start the release
  ansible.builtin.include_tasks: switch.yml
  when: invigil_release_health.rc | default(1) != 0

- name: Start the service at boot
  ansible.builtin.systemd:
    name: "{{ invigil_release_service }}"
    enabled: true

- name: Install the invigil command
  ansible.builtin.template:
    src: invigil.j2
    dest: /usr/local/bin/invigil
    mode: "0755"
