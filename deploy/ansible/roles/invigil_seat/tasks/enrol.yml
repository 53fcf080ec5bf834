---
- name: Ask the box about its certificate
  ansible.builtin.command: "{{ invigil_seat_status_command }}"
  register: invigil_seat_first_answer
  changed_when: false

- name: Decide whether the certificate is of any use
  ansible.builtin.set_fact:
    invigil_seat_is_certified: >-
      {{ invigil_seat_status.certificate == 'valid' and invigil_seat_status.seat == invigil_seat_name | string
         and invigil_seat_status.seat in invigil_seat_hub_status.boxes | selectattr('valid') | map(attribute='seat') | list }}
  vars:
    invigil_seat_status: "{{ invigil_seat_first_answer.stdout | from_json }}"

# If it does not come back, the hub has a new name or port, or was restored from a backup older than the certificate.
- name: Give a running agent time to find a hub that has just restarted
  ansible.builtin.command: "{{ invigil_seat_status_command }} --wait 45"
  when:
    - invigil_seat_is_certified | bool
    - (invigil_seat_first_answer.stdout | from_json).running
    - not (invigil_seat_first_answer.stdout | from_json).connected
  register: invigil_seat_second_answer
  changed_when: false
  failed_when: false

- name: Enrol
  when: not invigil_seat_is_certified | bool or invigil_seat_second_answer.rc | default(0) != 0
  block:
    - name: Get a one-time token from the hub
      ansible.builtin.command: /usr/local/bin/invigil token {{ invigil_seat_name }}
      delegate_to: "{{ invigil_seat_hub }}"
      throttle: 5
      register: invigil_seat_token
      changed_when: true
      failed_when: false
      no_log: true

    # On standard input, so that it is in no list of processes.
    - name: Trade it for a certificate
      ansible.builtin.command:
        cmd: runuser -u invigil-seat -- {{ invigil_release_path }}/bin/invigil enrol --out {{ invigil_seat_credentials }}
        stdin: "{{ invigil_seat_token.stdout }}"
      when: invigil_seat_token.rc == 0
      register: invigil_seat_enrolment
      changed_when: true
      failed_when: false
      no_log: true

    - name: Say why that failed, which the steps above must not
      ansible.builtin.fail:
        msg: "{{ invigil_seat_enrolment.stderr | default(invigil_seat_token.stderr) }}"
      when: invigil_seat_enrolment.rc | default(1) != 0
