---
- name: Read the service's last words
  ansible.builtin.command: journalctl --unit {{ invigil_release_service }} --lines 12 --output cat --no-pager
  register: invigil_release_log
  changed_when: false

# tar answers 0 when nothing has changed, and 2 when nothing has ever been healthy.
- name: Go back to what was last healthy
  when: invigil_release_comparison.rc == 1
  block:
    - name: Put back the unit and settings # noqa: command-instead-of-module
      ansible.builtin.command: tar --extract --absolute-names --file {{ invigil_release_last_good }}
      changed_when: true

    - name: Restart the former release
      ansible.builtin.systemd:
        name: "{{ invigil_release_service }}"
        state: restarted
        daemon_reload: true
  rescue:
    # Only as a last resort, since it forgets whatever the new release has accepted.
    - name: Put back the database, which the former release can no longer open # noqa: command-instead-of-module
      ansible.builtin.shell: >-
        systemctl stop {{ invigil_release_service }}
        && rm -f {{ invigil_release_database | join(' ') }}
        && tar --extract --absolute-names --file {{ invigil_release_database_copy }}
        && systemctl start {{ invigil_release_service }}
      when: invigil_release_database_copied | default({}) is changed
      register: invigil_release_database_restored
      changed_when: true
      failed_when: false

- name: Wait until the former release is healthy
  ansible.builtin.command: runuser -u {{ invigil_release_service }} -- /opt/invigil/current/{{ invigil_release_health_check }}
  when: invigil_release_comparison.rc == 1
  register: invigil_release_recovery
  changed_when: false
  failed_when: false

- name: Drop the database's copy
  ansible.builtin.file:
    path: "{{ invigil_release_database_copy }}"
    state: absent
  when: invigil_release_recovery.rc | default(1) == 0

- name: Say what happened
  ansible.builtin.fail:
    msg:
      - >-
        {{ invigil_release_service }} failed its health check.
        {{ 'There is nothing to roll back to.' if invigil_release_recovery is skipped
           else 'It was rolled back, and is healthy again.' if invigil_release_recovery.rc == 0
           else 'It was rolled back, and is still not healthy.' }}
      - "{{ invigil_release_log.stdout_lines }}"
