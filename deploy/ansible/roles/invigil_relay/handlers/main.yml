---
- name: Restart the broker
  ansible.builtin.systemd:
    name: invigil-relay
    state: restarted
    daemon_reload: true

# Nobody is disconnected but those whose account has gone.
- name: Reload the accounts
  ansible.builtin.systemd:
    name: invigil-relay
    state: reloaded

- name: Reload the page's server
  ansible.builtin.systemd:
    name: nginx
    state: reloaded
