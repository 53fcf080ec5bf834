---
invigil_relay_centre_ids: "{{ invigil_relay_centres | map(attribute='id', default='') | list }}"
invigil_relay_proctor_names: "{{ invigil_relay_proctors | map(attribute='name', default='') | list }}"
invigil_relay_broker: wss://{{ invigil_relay_name }}:8884
