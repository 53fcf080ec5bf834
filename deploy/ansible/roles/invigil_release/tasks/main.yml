---
- name: Look for this release on the box
  ansible.builtin.stat:
    path: "{{ invigil_release_path }}"
  register: invigil_release_folder

- name: Unpack it
  ansible.builtin.include_tasks: unpack.yml
  when: not invigil_release_folder.stat.exists

- name: Read what it is
  ansible.builtin.slurp:
    src: "{{ invigil_release_path }}/bundle.json"
  register: invigil_release_manifest_file

- name: Check that it was built for this box
  ansible.builtin.assert:
    that: invigil_release_manifest.arch == invigil_release_arch
    fail_msg: This bundle is for {{ invigil_release_manifest.arch }}, and the box is {{ invigil_release_arch }}.
    quiet: true
