---
invigil_seat_config: /etc/invigil/seat.json
invigil_seat_credentials: /var/lib/invigil/seat/credentials.json
invigil_seat_kiosk_port: 8470
invigil_seat_hub: "{{ groups.hub[0] }}"
invigil_seat_hub_address: "{{ hostvars[invigil_seat_hub].invigil_hub_address }}"
invigil_seat_hub_name: "{{ hostvars[invigil_seat_hub].invigil_hub_name | default(invigil_seat_hub_address) }}"
invigil_seat_hub_status: "{{ invigil_seat_hub_answer.stdout | from_json }}"
invigil_seat_cameras: "{{ invigil_seat_camera_links.files | default([]) | map(attribute='path') | sort }}"
invigil_seat_status_command: >-
  runuser -u invigil-seat -- {{ invigil_release_path }}/bin/invigil status seat --config {{ invigil_seat_config }}
invigil_seat_masked_units:
  # Swap, hibernation and crash reports would put camera frames on the disk.
  - swap.target
  - sleep.target
  - apport.service
  - nvzramconfig.service
  # An update of the browser must not arrive in the middle of an exam.
  - apt-daily-upgrade.timer
