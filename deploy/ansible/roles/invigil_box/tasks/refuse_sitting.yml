---
- name: Ask the installed release about a sitting
  ansible.builtin.command:
    cmd: /usr/local/bin/invigil status {{ invigil_box_status_arguments }}
    removes: /usr/local/bin/invigil
  register: invigil_box_status
  changed_when: false
  failed_when: false
  check_mode: false

# A release too broken to answer is monitoring nobody, and must not stand in the way of its repair.
- name: Refuse during a sitting
  ansible.builtin.assert:
    that: not (invigil_box_status.stdout is match('[{]') and (invigil_box_status.stdout | from_json).busy)
    fail_msg: A sitting is under way. End it and close its boxes in the staff console, then run this again.
    quiet: true
  when: not invigil_box_despite_sitting | bool
