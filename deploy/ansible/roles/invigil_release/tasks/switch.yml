---
- name: Look at the release that was running
  ansible.builtin.stat:
    path: /opt/invigil/current
  register: invigil_release_former

- name: Restart, and roll back unless healthy
  vars:
    invigil_release_is_upgrade: "{{ invigil_release_former.stat.lnk_target | default(invigil_release_path) != invigil_release_path }}"
  block:
    - name: Stop the service
      ansible.builtin.systemd:
        name: "{{ invigil_release_service }}"
        state: stopped
        daemon_reload: true

    - name: Copy the database, which the new release may migrate
      ansible.builtin.shell: >-
        umask 077 && tar --create --absolute-names --ignore-failed-read
        --file {{ invigil_release_database_copy }} {{ invigil_release_database | join(' ') }}
      when: invigil_release_is_upgrade | bool and invigil_release_database | length > 0
      register: invigil_release_database_copied
      changed_when: true

    - name: Start the service
      ansible.builtin.systemd:
        name: "{{ invigil_release_service }}"
        state: started

    - name: Wait until it is healthy
      ansible.builtin.command: runuser -u {{ invigil_release_service }} -- {{ invigil_release_path }}/{{ invigil_release_health_check }}
      changed_when: false
  rescue:
    - name: Roll back
      ansible.builtin.include_tasks: roll_back.yml

- name: Make this the current release
  ansible.builtin.file:
    path: /opt/invigil/current
    src: "{{ invigil_release_path }}"
    state: link

- name: Remember the healthy unit and settings, and drop the database's copy
  ansible.builtin.shell: >-
    umask 077 && tar --create --absolute-names --file {{ invigil_release_last_good }}.part
    {{ invigil_release_unit }} {{ invigil_release_settings | join(' ') }}
    && mv {{ invigil_release_last_good }}.part {{ invigil_release_last_good }}
    && rm -f {{ invigil_release_database_copy }}
  changed_when: true

- name: Remove all releases but this one and the one before
  ansible.builtin.command: >-
    find /opt/invigil/releases -mindepth 1 -maxdepth 1
    -not -path {{ invigil_release_path }} -not -path {{ invigil_release_former.stat.lnk_target }}
    -print -exec rm -r {} +
  when: invigil_release_former.stat.lnk_target | default(invigil_release_path) != invigil_release_path
  register: invigil_release_removed
  changed_when: invigil_release_removed.stdout != ''
