---
- name: Check the GPU's settings
  ansible.builtin.assert:
    that: item.holds | bool
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop_control:
    label: "{{ item.name }}"
  loop:
    - name: providers
      holds: "{{ 'cuda' in invigil_release_manifest.providers or (invigil_release_arch == 'x64' and invigil_gpu_providers is file) }}"
      otherwise: >-
        This bundle has no GPU providers.
        {{ 'Give their archive as invigil_gpu_providers.' if invigil_release_arch == 'x64' else 'Build one with jetson.yml.' }}

- name: Install NVIDIA's libraries
  ansible.builtin.apt:
    name: "{{ invigil_gpu_packages + ['unzip'] if invigil_gpu_providers is search('[.](zip|nupkg)$') else invigil_gpu_packages }}"
    install_recommends: false

- name: Tell the loader where they are
  ansible.builtin.copy:
    dest: /etc/ld.so.conf.d/invigil-gpu.conf
    content: "{{ invigil_gpu_library_folders | join('\n') }}\n"
    mode: "0644"
  register: invigil_gpu_loader

- name: Refresh the loader's cache # noqa: no-handler
  ansible.builtin.command: ldconfig
  when: invigil_gpu_loader is changed
  changed_when: true

- name: Look for the providers in this release
  ansible.builtin.stat:
    path: "{{ invigil_release_path }}/providers/libonnxruntime_providers_cuda.so"
    get_checksum: false
  register: invigil_gpu_present

- name: Install them
  ansible.builtin.include_tasks: providers.yml
  when: not invigil_gpu_present.stat.exists

# Otherwise the agent would settle for the CPU, and only its speed would tell. TensorRT is optional.
- name: List the libraries that the CUDA provider needs
  ansible.builtin.command: ldd {{ invigil_release_path }}/providers/libonnxruntime_providers_cuda.so
  register: invigil_gpu_libraries
  changed_when: false

- name: Check that it has them all
  ansible.builtin.assert:
    that: "'not found' not in invigil_gpu_libraries.stdout"
    fail_msg: >-
      CUDA lacks {{ invigil_gpu_libraries.stdout | regex_findall('(\S+) => not found') | join(', ') }}.
      Add their packages to invigil_gpu_packages, or their folders to invigil_gpu_library_folders.
    quiet: true
