---
- name: Check before changing anything
  ansible.builtin.import_tasks: preflight.yml

- name: Leave it at that with --check
  ansible.builtin.meta: end_host
  when: ansible_check_mode

- name: Set the clock, packages and firewall
  ansible.builtin.import_role:
    name: invigil_box
  vars:
    invigil_box_packages: [util-linux, libstdc++6]
    invigil_box_openings: "{{ invigil_hub_openings }}"
    invigil_box_time_servers: "{{ invigil_hub_time_servers }}"
    invigil_box_time_clients: "{{ invigil_hub_seat_networks }}"

- name: Unpack the release
  ansible.builtin.import_role:
    name: invigil_release

- name: Create the hub's user
  ansible.builtin.user:
    name: invigil-hub
    system: true
    home: "{{ invigil_hub_directory }}"
    create_home: false
    shell: /usr/sbin/nologin

- name: Create its folders
  ansible.builtin.file:
    path: "{{ item.path }}"
    state: directory
    owner: "{{ item.owner }}"
    group: "{{ item.owner }}"
    mode: "{{ item.mode }}"
  loop:
    - { path: /var/lib/invigil, owner: root, mode: "0755" }
    - { path: /etc/invigil, owner: root, mode: "0755" }
    - { path: "{{ invigil_hub_directory }}", owner: invigil-hub, mode: "0700" }
    - { path: /var/backups/invigil, owner: invigil-hub, mode: "0700" }

- name: Create the centre
  ansible.builtin.import_tasks: centre.yml

- name: Refuse if a sitting has begun meanwhile
  ansible.builtin.import_role:
    name: invigil_box
    tasks_from: refuse_sitting
  vars:
    invigil_box_status_arguments: hub

- name: Install the institution's certificates
  ansible.builtin.copy:
    src: "{{ item.src }}"
    dest: "{{ item.dest }}"
    group: invigil-hub
    mode: "0640"
  loop: "{{ invigil_hub_tls_files }}"
  diff: false

- name: Write the hub's settings
  ansible.builtin.template:
    src: hub.json.j2
    dest: "{{ invigil_hub_directory }}/hub.json"
    owner: invigil-hub
    group: invigil-hub
    mode: "0600"
    validate: "{{ invigil_release_path }}/bin/invigil check-config hub %s"
  diff: false

- name: Run the hub
  ansible.builtin.import_role:
    name: invigil_release
    tasks_from: activate
  vars:
    invigil_release_service: invigil-hub
    invigil_release_status_arguments: hub
    invigil_release_settings: "{{ [invigil_hub_directory ~ '/hub.json'] + invigil_hub_tls_files | map(attribute='dest') | list }}"
    invigil_release_database:
      - "{{ invigil_hub_directory }}/hub.sqlite"
      - "{{ invigil_hub_directory }}/hub.sqlite-wal"
      - "{{ invigil_hub_directory }}/audit-head"
    # The hub issues its own certificate as it starts, by the clock of that moment.
    invigil_release_restart: "{{ invigil_box_clock_set.changed }}"

- name: Fetch the centre's certificate, for staff browsers
  ansible.builtin.fetch:
    src: "{{ invigil_hub_directory }}/ca.pem"
    dest: "{{ invigil_hub_sign_in_file | dirname }}/ca.pem"
    flat: true
