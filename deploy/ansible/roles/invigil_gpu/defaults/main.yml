---
invigil_gpu_packages: []
invigil_gpu_library_folders: []
invigil_gpu_providers: ""
invigil_gpu_providers_sha256: ""
invigil_gpu_build_folder: /var/tmp/invigil-build
invigil_gpu_build_jobs: 2
invigil_gpu_cuda_architectures: "87"
invigil_gpu_onnxruntime_repository: https://github.com/microsoft/onnxruntime.git
