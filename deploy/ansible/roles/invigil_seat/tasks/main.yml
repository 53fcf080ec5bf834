---
- name: Check before changing anything
  ansible.builtin.import_tasks: preflight.yml

- name: Leave it at that with --check
  ansible.builtin.meta: end_host
  when: ansible_check_mode

- name: Ask the hub for its version and its boxes
  ansible.builtin.command: /usr/local/bin/invigil status hub
  delegate_to: "{{ invigil_seat_hub }}"
  # sshd takes ten sessions on one connection.
  throttle: 5
  register: invigil_seat_hub_answer
  changed_when: false

- name: Set the clock, packages and firewall
  ansible.builtin.import_role:
    name: invigil_box
  vars:
    invigil_box_packages: [ffmpeg, util-linux, libstdc++6, fswebcam, udev, kmod]
    invigil_box_time_servers: ["{{ invigil_seat_hub_address }}"]

- name: Unpack the release
  ansible.builtin.import_role:
    name: invigil_release

- name: Refuse a version that the hub does not run
  ansible.builtin.assert:
    that: invigil_release_manifest.version == invigil_seat_hub_status.version
    fail_msg: The hub runs {{ invigil_seat_hub_status.version }}, and this is {{ invigil_release_manifest.version }}. Upgrade the hub first.
    quiet: true

- name: Install OpenCV's libraries
  ansible.builtin.apt:
    name: "{{ invigil_release_manifest.packages }}"
    install_recommends: false
  when:
    - invigil_seat_opencv | bool
    - invigil_release_manifest.builtOn.split('.')[0] == ansible_facts.distribution | lower ~ ' ' ~ ansible_facts.distribution_major_version

- name: Lock the box down
  ansible.builtin.import_tasks: lock_down.yml

- name: Create the agent's user
  ansible.builtin.user:
    name: invigil-seat
    system: true
    home: "{{ invigil_seat_credentials | dirname }}"
    create_home: false
    shell: /usr/sbin/nologin
    groups: [video, render]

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
    - { path: "{{ invigil_seat_credentials | dirname }}", owner: invigil-seat, mode: "0700" }

- name: Install the GPU's providers
  ansible.builtin.include_role:
    name: invigil_gpu
  when: invigil_seat_gpu | bool

- name: Refuse if a sitting has begun meanwhile
  ansible.builtin.import_role:
    name: invigil_box
    tasks_from: refuse_sitting
  vars:
    invigil_box_status_arguments: seat --config {{ invigil_seat_config }}

- name: Write the agent's settings
  ansible.builtin.template:
    src: seat.json.j2
    dest: "{{ invigil_seat_config }}"
    group: invigil-seat
    mode: "0640"
    validate: "{{ invigil_release_path }}/bin/invigil check-config seat %s"
  diff: false

- name: Find the hub without DNS
  ansible.builtin.lineinfile:
    path: /etc/hosts
    regexp: "# Invigil's hub$"
    line: "{{ invigil_seat_hub_address }} {{ invigil_seat_hub_name }} # Invigil's hub"
  when: invigil_seat_hub_name != invigil_seat_hub_address

- name: Enrol the box if it needs it
  ansible.builtin.import_tasks: enrol.yml

- name: Run the agent
  ansible.builtin.import_role:
    name: invigil_release
    tasks_from: activate
  vars:
    invigil_release_service: invigil-seat
    invigil_release_status_arguments: seat --config {{ invigil_seat_config }}
    invigil_release_settings: ["{{ invigil_seat_config }}"]
    invigil_release_restart: "{{ invigil_seat_enrolment.changed or invigil_gpu_installed.changed | default(false) }}"
