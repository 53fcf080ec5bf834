---
- name: Check the box
  ansible.builtin.import_role:
    name: invigil_box
    tasks_from: preflight

- name: Check the bundle
  ansible.builtin.import_role:
    name: invigil_release
    tasks_from: preflight

- name: Refuse during a sitting
  ansible.builtin.import_role:
    name: invigil_box
    tasks_from: refuse_sitting
  vars:
    invigil_box_status_arguments: seat --config {{ invigil_seat_config }}

# A camera has several device files, and the first is the one that gives pictures.
- name: List the cameras by their stable ids
  ansible.builtin.find:
    paths: /dev/v4l/by-id
    patterns: "*-video-index0"
    file_type: link
  when: "'input' not in invigil_seat_settings and not invigil_seat_camera"
  register: invigil_seat_camera_links

- name: Ask how the system's disk is attached
  ansible.builtin.shell: lsblk --inverse --noheadings --output TRAN "$(findmnt --nofsroot --noheadings --output SOURCE /)"
  register: invigil_seat_system_disk
  changed_when: false
  failed_when: false
  check_mode: false

- name: Look for NVIDIA's driver
  ansible.builtin.shell: test -e /etc/nv_tegra_release || nvidia-smi --list-gpus
  register: invigil_seat_gpu_driver
  when: invigil_seat_gpu | bool
  changed_when: false
  failed_when: false
  check_mode: false

- name: Check the seat's settings
  ansible.builtin.assert:
    that: item.holds | bool
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop_control:
    label: "{{ item.name }}"
  loop:
    - name: a hub
      holds: "{{ groups.hub | default([]) | length == 1 }}"
      otherwise: The inventory needs exactly one host in the group "hub".
    - name: name
      holds: "{{ invigil_seat_name is match('[A-Za-z0-9][A-Za-z0-9_-]{0,31}$') }}"
      otherwise: Set invigil_seat_name to at most 32 letters, digits, hyphens and underscores.
    - name: its own name
      holds: "{{ invigil_seat_names.count(invigil_seat_name | string) == 1 }}"
      otherwise: Two hosts are named {{ invigil_seat_name }}, and enrolling either would revoke the other.
    - name: one camera
      holds: "{{ 'files' not in invigil_seat_camera_links or invigil_seat_cameras | length == 1 }}"
      otherwise: Plug in one camera, or choose one with invigil_seat_camera. Found {{ invigil_seat_cameras | join(', ') or 'none' }}.
    - name: a stable id
      holds: "{{ not invigil_seat_camera or invigil_seat_camera is match('/dev/v4l/by-(id|path)/') }}"
      otherwise: invigil_seat_camera must be under /dev/v4l/by-id or /dev/v4l/by-path, since a camera's number can change.
    - name: GPU driver
      holds: "{{ invigil_seat_gpu_driver.rc | default(0) == 0 }}"
      otherwise: No NVIDIA GPU answers. Install its driver and reboot, or set invigil_seat_gpu to false.
    - name: a browser
      holds: >-
        {{ ansible_facts.distribution != 'Ubuntu'
           or invigil_kiosk_browser_package | default('chromium') not in ['chromium', 'chromium-browser'] }}
      otherwise: Ubuntu's Chromium is a snap. Put a .deb of it on the mirror, and name that in invigil_kiosk_browser_package.
    - name: system disk
      holds: "{{ not invigil_seat_block_usb_storage | bool or 'usb' not in invigil_seat_system_disk.stdout }}"
      otherwise: This box runs from a USB disk. Set invigil_seat_block_usb_storage to false.
  vars:
    invigil_seat_hosts: "{{ groups.seats | map('extract', hostvars) | list }}"
    invigil_seat_names: >-
      {{ (invigil_seat_hosts | selectattr('invigil_seat_name', 'defined') | map(attribute='invigil_seat_name') | map('string') | list)
         + (invigil_seat_hosts | rejectattr('invigil_seat_name', 'defined') | map(attribute='inventory_hostname') | list) }}
