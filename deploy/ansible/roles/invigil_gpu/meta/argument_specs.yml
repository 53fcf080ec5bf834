---
argument_specs:
  main:
    short_description: Give a seat's release the CUDA and TensorRT providers
    description: The role invigil_seat applies it where invigil_seat_gpu is true. NVIDIA's driver must be working.
    options:
      invigil_gpu_packages:
        description: The mirror's packages of CUDA, cuDNN and TensorRT. JetPack's are named nvidia-jetpack-runtime.
        type: list
        elements: str
        default: []
      invigil_gpu_library_folders:
        description: Folders of those libraries that the loader does not already search.
        type: list
        elements: path
        default: []
      invigil_gpu_providers:
        description: >-
          For x64, a tar or zip archive on the controller that holds the providers of the bundle's version of ONNX Runtime.
          Leave it out if the bundle has them.
        type: str
      invigil_gpu_providers_sha256:
        description: That archive's SHA-256.
        type: str
  build:
    short_description: On one Jetson with internet access, build the GPU binding and a bundle that holds it
    options:
      invigil_gpu_checkout:
        description: A checkout of Invigil on that box, which needs Node and a CMake new enough for ONNX Runtime.
        type: path
        required: true
      invigil_gpu_build_folder:
        { description: Where ONNX Runtime is built., type: path, default: /var/tmp/invigil-build }
      invigil_gpu_build_jobs: { description: Compilers at once. Each can take gigabytes., type: int, default: 2 }
      invigil_gpu_cuda_architectures: { description: 87 is Orin's., type: str, default: "87" }
      invigil_gpu_onnxruntime_repository:
        description: ONNX Runtime's source.
        type: str
        default: https://github.com/microsoft/onnxruntime.git
