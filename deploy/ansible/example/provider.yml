---
# A proctoring provider's relay. Keep the passwords in a file encrypted with ansible-vault.
all:
  vars:
    ansible_user: technician
    invigil_release_bundle: "{{ inventory_dir }}/invigil-0.1.0-linux-{{ invigil_release_arch }}.tar.gz"
    invigil_box_admin_networks: [192.0.2.0/24]
  children:
    hub:
      hosts: {}
    seats:
      hosts: {}
    relay:
      hosts:
        relay.example.org:
          invigil_relay_certificate: "{{ inventory_dir }}/relay.pem"
          invigil_relay_key: "{{ inventory_dir }}/relay-key.pem"
          invigil_relay_centres:
            - id: 3f9a1c0b77de
              password: "{{ vault_centre_password }}"
          invigil_relay_proctors:
            - name: proctor-1
              password: "{{ vault_proctor_password }}"
              sittings: [3f9a1c0b77de/5b0e4c1e-8f43-4a57-9d0a-2f6c1b7e9a10]
