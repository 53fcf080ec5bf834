---
# The room that ./room boots. The check names the bundle.
all:
  vars:
    room: "{{ lookup('env', 'INVIGIL_ROOM') }}"
    ansible_user: technician
    invigil_box_admin_networks: [10.77.0.1/32]
    invigil_box_apt_sources: ["deb [trusted=yes] http://10.77.0.1:3142/ ./"]
  children:
    hub:
      hosts:
        exam-hub:
          ansible_host: 10.77.0.2
          invigil_hub_address: 10.77.0.2
          invigil_hub_name: hub.centre.test
          invigil_hub_seat_networks: [10.77.0.3/32]
          invigil_hub_staff_networks: [10.77.0.1/32]
          invigil_hub_staff_port: 443
          invigil_hub_certificate: "{{ room }}/institution.pem"
          invigil_hub_key: "{{ room }}/institution-key.pem"
          invigil_hub_sign_in_file: "{{ room }}/first-sign-in.txt"
    seats:
      hosts:
        A01:
          ansible_host: 10.77.0.3
          # OpenCV's libraries would add a minute.
          invigil_seat_opencv: false
          # The policy must overrule this.
          invigil_kiosk_browser_flags: [--remote-debugging-port=9222]
          invigil_seat_settings:
            input: { kind: rehearsal, part: honest }
    relay:
      hosts:
        relay.provider.test:
          ansible_host: 10.77.0.4
          invigil_relay_certificate: "{{ room }}/institution.pem"
          invigil_relay_key: "{{ room }}/institution-key.pem"
          invigil_relay_centres:
            - { id: "0123456789ab", password: the-centre's-own-password }
          invigil_relay_proctors:
            - { name: proctor-1, password: the-proctor's-own-password, sittings: [0123456789ab/aaaa] }
