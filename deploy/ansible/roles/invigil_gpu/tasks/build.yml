---
- name: Check that this is a Jetson with JetPack's compiler, Node and CMake
  ansible.builtin.shell: test -e /etc/nv_tegra_release && /usr/local/cuda/bin/nvcc --version && node --version && cmake --version
  changed_when: false

- name: Read which ONNX Runtime the checkout uses
  ansible.builtin.slurp:
    src: "{{ invigil_gpu_checkout }}/package.json"
  register: invigil_gpu_package

- name: Build that version
  vars:
    invigil_gpu_version: "{{ (invigil_gpu_package.content | b64decode | from_json).devDependencies['onnxruntime-node'] }}"
    invigil_gpu_source: "{{ invigil_gpu_build_folder }}/onnxruntime-{{ invigil_gpu_version }}"
    invigil_gpu_built: "{{ invigil_gpu_source }}-providers"
  block:
    - name: Fetch its source
      ansible.builtin.git:
        repo: "{{ invigil_gpu_onnxruntime_repository }}"
        version: v{{ invigil_gpu_version }}
        dest: "{{ invigil_gpu_source }}"
        depth: 1
        update: false

    # The stock binding switches off the ORT_TENSORRT_* variables, by which the agent turns on the engine cache.
    - name: Let TensorRT read its settings from the environment
      ansible.builtin.replace:
        path: "{{ invigil_gpu_source }}/js/node/src/session_options_helper.cc"
        regexp: sessionOptions\.AppendExecutionProvider_TensorRT_V2\(\*options\);
        replace: Ort::ThrowOnError(OrtSessionOptionsAppendExecutionProvider_Tensorrt(sessionOptions, deviceId));

    - name: Compile it, which takes hours
      ansible.builtin.command:
        cmd: >-
          ./build.sh --config Release --update --build --parallel {{ invigil_gpu_build_jobs }} --skip_tests
          --build_shared_lib --build_nodejs
          --use_cuda --cuda_home /usr/local/cuda --cudnn_home /usr/lib/aarch64-linux-gnu
          --use_tensorrt --tensorrt_home /usr/lib/aarch64-linux-gnu
          --cmake_extra_defines CMAKE_CUDA_ARCHITECTURES={{ invigil_gpu_cuda_architectures | quote }} onnxruntime_BUILD_UNIT_TESTS=OFF
        chdir: "{{ invigil_gpu_source }}"
        creates: "{{ invigil_gpu_built }}"
      async: 86400
      poll: 60

    - name: Gather the binding and its libraries
      ansible.builtin.shell:
        cmd: >-
          install -d {{ invigil_gpu_built }}.part
          && cp -L js/node/bin/*/linux/arm64/onnxruntime_binding.node build/Linux/Release/libonnxruntime.so.1
          build/Linux/Release/libonnxruntime_providers_*.so {{ invigil_gpu_built }}.part
          && mv {{ invigil_gpu_built }}.part {{ invigil_gpu_built }}
        chdir: "{{ invigil_gpu_source }}"
        creates: "{{ invigil_gpu_built }}"

    - name: Build the bundle with them
      ansible.builtin.command:
        cmd: npm run bundle -- --providers {{ invigil_gpu_built }}
        chdir: "{{ invigil_gpu_checkout }}"
      async: 7200
      poll: 30
      changed_when: true

- name: Fetch the bundle and its checksum, to lie beside the inventory
  ansible.builtin.fetch:
    src: "{{ invigil_gpu_checkout }}/build/release/invigil-{{ (invigil_gpu_package.content | b64decode | from_json).version }}-linux-arm64.{{ item }}"
    dest: "{{ inventory_dir }}/"
    flat: true
  loop: [tar.gz, tar.gz.sha256]
