---
invigil_relay_name: "{{ inventory_hostname }}"
invigil_relay_proctors: []
invigil_relay_networks: [0.0.0.0/0, "::/0"]
invigil_relay_time_servers: [0.pool.ntp.org, 1.pool.ntp.org, 2.pool.ntp.org]
