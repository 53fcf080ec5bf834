---
- name: Reload the login manager's settings
  ansible.builtin.systemd:
    name: systemd-logind
    state: restarted

- name: Restart the kiosk
  ansible.builtin.systemd:
    name: invigil-kiosk
    state: restarted
    daemon_reload: true
