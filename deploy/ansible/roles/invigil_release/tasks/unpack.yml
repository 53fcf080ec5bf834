---
- name: Unpack under another name, so that an interrupted run leaves no half release
  block:
    - name: Make the folder
      ansible.builtin.file:
        path: "{{ invigil_release_path }}.part"
        state: directory
        mode: "0755"

    - name: Copy the bundle
      ansible.builtin.copy:
        src: "{{ invigil_release_bundle }}"
        dest: "{{ invigil_release_path }}.part/bundle.tar.gz"
        mode: "0600"

    - name: Take its checksum
      ansible.builtin.command: sha256sum {{ invigil_release_path }}.part/bundle.tar.gz
      register: invigil_release_sum
      changed_when: false

    - name: Refuse a damaged bundle
      ansible.builtin.assert:
        that: invigil_release_sum.stdout.split()[0] == invigil_release_sha256
        fail_msg: "{{ invigil_release_bundle }} does not match its checksum. Fetch or build it again."
        quiet: true

    # The unarchive module would decompress it three times.
    - name: Extract it and move it into place # noqa: command-instead-of-module
      ansible.builtin.shell:
        cmd: >-
          tar --extract --file bundle.tar.gz --no-same-owner --same-permissions
          && sync --file-system . && mv invigil {{ invigil_release_path }}
        chdir: "{{ invigil_release_path }}.part"
        creates: "{{ invigil_release_path }}"
  always:
    - name: Remove the copy
      ansible.builtin.file:
        path: "{{ invigil_release_path }}.part"
        state: absent
