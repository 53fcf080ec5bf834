---
# The systemd module takes one unit at a time, and most of these exist on some boxes only.
- name: Mask swap, sleep, crash reports and unattended updates # noqa: command-instead-of-module
  ansible.builtin.shell: systemctl stop apt-daily-upgrade.timer; systemctl mask {{ invigil_seat_masked_units | join(' ') }}
  environment:
    LC_ALL: C
  register: invigil_seat_masking
  changed_when: "'Created symlink' in invigil_seat_masking.stderr"

- name: Take swap out of fstab
  ansible.builtin.replace:
    path: /etc/fstab
    regexp: '^([ \t]*[^#\s]\S*[ \t]+\S+[ \t]+swap[ \t].*)$'
    replace: '# \1'

- name: Turn off core dumps and the SysRq keys
  ansible.builtin.copy:
    src: sysctl.conf
    dest: /etc/sysctl.d/99-zz-invigil.conf
    mode: "0644"
  register: invigil_seat_sysctl

- name: Refuse USB storage
  ansible.builtin.template:
    src: usb-storage.rules.j2
    dest: /etc/udev/rules.d/10-invigil-usb-storage.rules
    mode: "0644"
  register: invigil_seat_usb_rule

# A container's kernel is its host's.
- name: Apply these to the running kernel
  when: "'container' not in ansible_facts.virtualization_tech_guest"
  block:
    - name: Stop swapping
      ansible.builtin.command: swapoff --all --verbose
      register: invigil_seat_swapoff
      changed_when: invigil_seat_swapoff.stdout != ''

    - name: Load the kernel's settings
      ansible.builtin.systemd:
        name: systemd-sysctl
        state: "{{ 'restarted' if invigil_seat_sysctl.changed else 'started' }}"

    - name: Apply the USB rule to what is plugged in # noqa: no-handler
      ansible.builtin.shell: udevadm control --reload && udevadm trigger --subsystem-match=usb --attr-match=bInterfaceClass=08
      when: invigil_seat_usb_rule is changed
      changed_when: true
