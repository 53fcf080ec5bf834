---
- name: Build the bundle for Jetsons, on one of them
  hosts: jetson_builder
  gather_facts: false
  tasks:
    - name: Build the GPU binding and the bundle
      ansible.builtin.import_role:
        name: invigil_gpu
        tasks_from: build
