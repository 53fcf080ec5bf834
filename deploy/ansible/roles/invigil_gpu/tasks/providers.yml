---
- name: Check the archive on the controller
  ansible.builtin.stat:
    path: "{{ invigil_gpu_providers }}"
    checksum_algorithm: sha256
  delegate_to: localhost
  become: false
  register: invigil_gpu_archive

- name: Refuse a damaged archive
  ansible.builtin.assert:
    that: invigil_gpu_archive.stat.checksum == invigil_gpu_providers_sha256
    fail_msg: "{{ invigil_gpu_providers }} does not match invigil_gpu_providers_sha256."
    quiet: true

- name: Unpack it and take the providers
  vars:
    invigil_gpu_scratch: "{{ invigil_release_path }}.providers"
  block:
    - name: Make a folder for it
      ansible.builtin.file:
        path: "{{ invigil_gpu_scratch }}"
        state: directory
        mode: "0700"

    - name: Unpack it
      ansible.builtin.unarchive:
        src: "{{ invigil_gpu_providers }}"
        dest: "{{ invigil_gpu_scratch }}"

    - name: Find its libraries
      ansible.builtin.find:
        paths: "{{ invigil_gpu_scratch }}"
        patterns: libonnxruntime_providers_*.so
        recurse: true
      register: invigil_gpu_found

    # The release archive has the version in a library's name, and the NuGet package in its manifest.
    - name: Look for the bundle's version of ONNX Runtime
      ansible.builtin.command: >-
        find {{ invigil_gpu_scratch }} -name libonnxruntime.so.{{ invigil_release_manifest.onnxruntime }} -print
        -o -name *.nuspec -exec grep -lF <version>{{ invigil_release_manifest.onnxruntime }}</version> {} +
      register: invigil_gpu_version
      changed_when: false
      failed_when: false

    - name: Refuse providers of another version, which would crash the agent
      ansible.builtin.assert:
        that:
          - invigil_gpu_version.stdout != ''
          - invigil_gpu_found.files | selectattr('path', 'search', 'providers_cuda') | list | length == 1
        fail_msg: "{{ invigil_gpu_providers }} must hold the CUDA provider of ONNX Runtime {{ invigil_release_manifest.onnxruntime }}."
        quiet: true

    # CUDA's goes last, since its presence means that all are there.
    - name: Put them beside the runtime
      ansible.builtin.copy:
        src: "{{ item }}"
        remote_src: true
        dest: "{{ invigil_release_path }}/providers/"
        mode: "0755"
      loop: "{{ invigil_gpu_found.files | map(attribute='path') | sort(reverse=true) }}"
      register: invigil_gpu_installed
  always:
    - name: Remove the rest
      ansible.builtin.file:
        path: "{{ invigil_gpu_scratch }}"
        state: absent
