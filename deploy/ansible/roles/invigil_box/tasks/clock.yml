---
- name: Compare the box's clock with the controller's
  ansible.builtin.shell: echo $(($(date +%s) - {{ '%s' | strftime }}))
  register: invigil_box_clock_error
  changed_when: false

- name: Set a clock that is far out
  when: invigil_box_clock_error.stdout | int | abs > invigil_box_clock_tolerance_seconds
  block:
    - name: Ask whether the hub has its time from a server
      ansible.builtin.command: chronyc -c sources
      when: invigil_box_time_clients | length > 0
      register: invigil_box_sources
      changed_when: false
      failed_when: false

    # A hub that is set years ahead deletes evidence as expired.
    - name: Refuse to overrule that server
      ansible.builtin.assert:
        that: invigil_box_sources.stdout | default('') is not search('(?m)^.,[*],')
        fail_msg: The hub agrees with its time server, so it is the clock of the machine running Ansible that is wrong. Set it.
        quiet: true

    - name: Set the clock
      ansible.builtin.command: date --set @{{ '%s' | strftime }}
      register: invigil_box_clock_set
      changed_when: true
