---
invigil_seat_name: "{{ inventory_hostname }}"
invigil_seat_camera: ""
invigil_seat_gpu: false
invigil_seat_opencv: true
invigil_seat_block_usb_storage: true
invigil_seat_settings: {}
