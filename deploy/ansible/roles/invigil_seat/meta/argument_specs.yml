---
argument_specs:
  main:
    short_description: Make a box a seat of the inventory's hub
    options:
      invigil_seat_name:
        description: The seat's name in the staff console. By default, the host's name in the inventory.
        type: str
      invigil_seat_camera:
        description: A link under /dev/v4l/by-id or /dev/v4l/by-path. Needed only where there are several cameras.
        type: str
      invigil_seat_gpu:
        description: Also apply the role invigil_gpu.
        type: bool
        default: false
      invigil_seat_opencv:
        description: Install OpenCV's libraries, where the bundle was built on the same distribution. Otherwise ffmpeg reads the camera.
        type: bool
        default: true
      invigil_seat_block_usb_storage:
        description: Turn this off for a box that boots from a USB disk.
        type: bool
        default: true
      invigil_seat_settings:
        description: Further keys of the agent's config, such as language, screen, provider or input.
        type: dict
        default: {}
