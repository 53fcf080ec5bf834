---
invigil_hub_directory: /var/lib/invigil/hub
invigil_hub_metrics_port: 9464
# In memory, so that the recovery key never reaches the hub's disk.
invigil_hub_first_words: /run/invigil-first-sign-in
invigil_hub_ports:
  seats: "{{ invigil_hub_seat_port }}"
  staff: "{{ invigil_hub_staff_port }}"
  feed: "{{ invigil_hub_feed_port }}"
  proctors: "{{ invigil_hub_proctor_port }}"
invigil_hub_tls_choices:
  - { src: "{{ invigil_hub_certificate }}", dest: /etc/invigil/staff.pem }
  - { src: "{{ invigil_hub_key }}", dest: /etc/invigil/staff-key.pem }
  - { src: "{{ invigil_hub_proctor_certificate }}", dest: /etc/invigil/proctors.pem }
  - { src: "{{ invigil_hub_proctor_key }}", dest: /etc/invigil/proctors-key.pem }
invigil_hub_tls_files: "{{ invigil_hub_tls_choices | selectattr('src') | list }}"
# With an uplink, the hub dials out and takes no proctor's connection.
invigil_hub_open_to: "{{ [] if invigil_hub_settings.feed.uplink is defined else invigil_hub_proctor_networks }}"
invigil_hub_openings:
  - address: "{{ invigil_hub_address }}"
    port: "{{ invigil_hub_seat_port }}"
    networks: "{{ invigil_hub_seat_networks }}"
  - { address: "{{ invigil_hub_address }}", port: 123, protocol: udp, networks: "{{ invigil_hub_seat_networks }}" }
  # Seats enrol through the staff's port.
  - address: "{{ invigil_hub_address }}"
    port: "{{ invigil_hub_staff_port }}"
    networks: "{{ (invigil_hub_staff_networks + invigil_hub_seat_networks + invigil_box_admin_networks) | unique }}"
  - address: "{{ invigil_hub_address }}"
    port: "{{ invigil_hub_metrics_port }}"
    networks: "{{ invigil_box_admin_networks }}"
  - address: "{{ invigil_hub_proctor_address }}"
    port: "{{ invigil_hub_proctor_port }}"
    networks: "{{ invigil_hub_open_to }}"
  - address: "{{ invigil_hub_proctor_address }}"
    port: "{{ invigil_hub_feed_port }}"
    networks: "{{ invigil_hub_open_to }}"
