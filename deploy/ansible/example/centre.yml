---
# Copy this file to a folder of your own. docs/provisioning.md explains it.
all:
  vars:
    ansible_user: technician
    # Change the version here to upgrade.
    invigil_release_bundle: "{{ inventory_dir }}/invigil-0.1.0-linux-{{ invigil_release_arch }}.tar.gz"
    invigil_box_admin_networks: [10.0.9.0/24]
    invigil_box_apt_sources:
      - deb http://mirror.centre.example/debian bookworm main
      - deb http://mirror.centre.example/debian-security bookworm-security main
  children:
    hub:
      hosts:
        exam-hub:
          ansible_host: 10.0.0.2
          invigil_hub_address: 10.0.0.2
          invigil_hub_name: hub.centre.example
          invigil_hub_seat_networks: [10.0.1.0/24]
          invigil_hub_staff_networks: [10.0.2.0/24]
          invigil_hub_time_servers: [time.centre.example]
          # With the institution's own certificate, browsers need no extra authority.
          # invigil_hub_certificate: "{{ inventory_dir }}/hub.pem"
          # invigil_hub_key: "{{ inventory_dir }}/hub-key.pem"
          # invigil_hub_staff_port: 443
    seats:
      # A host's name here is its seat's name in the staff console.
      hosts:
        A01:
          ansible_host: 10.0.1.1
        A02:
          ansible_host: 10.0.1.2
          # Needed only where a box has more than one camera.
          invigil_seat_camera: /dev/v4l/by-id/usb-046d_C270_HD_WEBCAM_1A2B3C4D-video-index0
        # A seat with an NVIDIA GPU also needs NVIDIA's packages on the mirror.
        # A03:
        #   ansible_host: 10.0.1.3
        #   invigil_seat_gpu: true
        #   invigil_gpu_providers: "{{ inventory_dir }}/onnxruntime-gpu.tgz"
        #   invigil_gpu_providers_sha256: the archive's SHA-256
        #   invigil_gpu_packages: [the CUDA and cuDNN packages that the archive was built for]
    relay:
      hosts: {}
