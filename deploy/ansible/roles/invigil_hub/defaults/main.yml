---
invigil_hub_name: "{{ invigil_hub_address }}"
invigil_hub_staff_port: 8443
invigil_hub_seat_port: 8883
invigil_hub_certificate: ""
invigil_hub_key: ""
invigil_hub_proctor_address: "{{ invigil_hub_address }}"
invigil_hub_proctor_name: "{{ invigil_hub_name if invigil_hub_proctor_address == invigil_hub_address else invigil_hub_proctor_address }}"
invigil_hub_proctor_port: 8444
invigil_hub_feed_port: 8884
invigil_hub_proctor_certificate: "{{ invigil_hub_certificate }}"
invigil_hub_proctor_key: "{{ invigil_hub_key }}"
invigil_hub_proctor_networks: [0.0.0.0/0, "::/0"]
invigil_hub_time_servers: []
invigil_hub_settings: {}
invigil_hub_sign_in_file: "{{ inventory_dir }}/first-sign-in.txt"
