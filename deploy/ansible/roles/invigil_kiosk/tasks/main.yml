---
- name: Install cage and the browser
  block:
    # cage does not start without Xwayland, though the browser never uses it.
    - name: Install the packages
      ansible.builtin.apt:
        name: "{{ ['cage', 'seatd', 'xwayland', 'openssl', 'iproute2', invigil_kiosk_browser_package] + invigil_kiosk_fonts }}"
        install_recommends: false
  rescue:
    - name: Say what is needed
      ansible.builtin.fail:
        msg: >-
          {{ ansible_failed_result.msg }} The mirror must carry cage, seatd and a Chromium that is a .deb.
          Ubuntu's own is a snap, so there name another in invigil_kiosk_browser_package.

- name: Create the browser's user
  ansible.builtin.user:
    name: invigil-kiosk
    system: true
    home: /run/invigil-kiosk/home
    create_home: false
    shell: /usr/sbin/nologin
    groups: [video, render, audio, invigil-seat]

- name: Create the folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop:
    - "{{ invigil_kiosk_browser_settings }}/policies/managed"
    - "{{ invigil_kiosk_browser_settings }}/native-messaging-hosts"
    - /etc/systemd/logind.conf.d
    - "{{ invigil_kiosk_programs }}"

- name: Pack the exam bar, so that a policy can install it from this box
  ansible.builtin.script: pack-extension {{ invigil_kiosk_browser }} {{ invigil_release_path }}/app/build/extension {{ invigil_kiosk_extension }}
  register: invigil_kiosk_packing
  changed_when: "'packed' in invigil_kiosk_packing.stdout_lines"
  notify: Restart the kiosk

- name: Install the browser's policy and programs
  ansible.builtin.template:
    src: "{{ item.dest | basename }}.j2"
    dest: "{{ item.dest }}"
    mode: "{{ item.mode }}"
  loop:
    - { dest: "{{ invigil_kiosk_browser_settings }}/policies/managed/invigil.json", mode: "0644" }
    - { dest: "{{ invigil_kiosk_browser_settings }}/native-messaging-hosts/invigil.kiosk_link.json", mode: "0644" }
    - { dest: "{{ invigil_kiosk_programs }}/link-host", mode: "0755" }
    - { dest: "{{ invigil_kiosk_programs }}/allow-sites", mode: "0755" }
    - { dest: "{{ invigil_kiosk_programs }}/browser", mode: "0755" }
    - { dest: /etc/systemd/system/invigil-kiosk.service, mode: "0644" }
    - { dest: /etc/systemd/system/invigil-sites.service, mode: "0644" }
  loop_control:
    label: "{{ item.dest }}"
  notify: Restart the kiosk

- name: Install the units that follow the agent
  ansible.builtin.copy:
    src: units/
    dest: /etc/systemd/system/
    mode: "0644"
  notify: Restart the kiosk

- name: Take away the text consoles and the power keys
  ansible.builtin.copy:
    src: logind.conf
    dest: /etc/systemd/logind.conf.d/invigil.conf
    mode: "0644"
  notify: Reload the login manager's settings

# The systemd module takes one unit at a time, and cannot set the default target.
- name: Boot into the kiosk, with no desktop or login prompt # noqa: command-instead-of-module
  ansible.builtin.shell: >-
    systemctl mask getty@tty1.service getty-static.service
    && { [ "$(systemctl is-enabled ctrl-alt-del.target)" = masked ] || systemctl mask --force ctrl-alt-del.target; }
    && { [ "$(systemctl get-default)" = multi-user.target ] || systemctl set-default multi-user.target; }
    && systemctl enable invigil-kiosk.service
  environment:
    LC_ALL: C
  register: invigil_kiosk_boot
  changed_when: "'Created symlink' in invigil_kiosk_boot.stderr"

- name: Restart the browser after an update
  ansible.builtin.debug:
    msg: Packages were updated.
  when: invigil_box_updates is not skipped
  changed_when: invigil_box_updates is changed
  notify: Restart the kiosk

- name: Apply the changes
  ansible.builtin.meta: flush_handlers

- name: Run the kiosk
  ansible.builtin.systemd:
    name: invigil-kiosk
    state: started

- name: Check that the kiosk's page comes up
  block:
    # The page, and the extension that opens it, each keep a stream from the agent.
    - name: Wait for the browser to connect to the agent
      ansible.builtin.command: ss --no-header --tcp --numeric state established dport = :{{ invigil_seat_kiosk_port }}
      register: invigil_kiosk_streams
      until: invigil_kiosk_streams.stdout_lines | length >= 2
      retries: 30
      delay: 3
      changed_when: false
  rescue:
    - name: Read the kiosk's last words
      ansible.builtin.command: journalctl --unit invigil-kiosk --lines 12 --output cat --no-pager
      register: invigil_kiosk_log
      changed_when: false

    - name: Say that it did not
      ansible.builtin.fail:
        msg:
          - The browser did not reach the kiosk's page. Check that a screen is plugged in and has its graphics driver.
          - "{{ invigil_kiosk_log.stdout_lines }}"
