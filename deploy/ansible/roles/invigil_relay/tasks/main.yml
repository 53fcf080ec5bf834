---
- name: Check the box
  ansible.builtin.import_role:
    name: invigil_box
    tasks_from: preflight

- name: Check the bundle
  ansible.builtin.import_role:
    name: invigil_release
    tasks_from: preflight

- name: Check the accounts
  ansible.builtin.assert:
    that: item.holds | bool
    fail_msg: "{{ item.otherwise }}"
    quiet: true
  loop_control:
    label: "{{ item.name }}"
  loop:
    - name: centres
      holds: "{{ invigil_relay_centre_ids | reject('string') | list == [] and invigil_relay_centre_ids | reject('match', '[0-9a-f]{12}$') | list == [] }}"
      otherwise: A centre's id is 12 hexadecimal digits. Put it in quotes.
    - name: proctors
      holds: "{{ invigil_relay_proctor_names | reject('match', '(?![0-9a-f]{12}$)[A-Za-z0-9._@-]+$') | list == [] }}"
      otherwise: A proctor's name is made of letters, digits and ._@-, and must not look like a centre's id, whose feed it could write.
    - name: sittings
      holds: "{{ invigil_relay_proctors | map(attribute='sittings', default=[]) | flatten | reject('match', '[0-9a-f]{12}/[0-9a-f-]+$') | list == [] }}"
      otherwise: Give each sitting as CENTRE/SITTING, the two ids in the proctor's link.
    - name: passwords
      holds: "{{ (invigil_relay_centres + invigil_relay_proctors) | map(attribute='password', default='') | reject('match', '.{16}') | list == [] }}"
      otherwise: Give each account a random password of at least 16 characters.

- name: Leave it at that with --check
  ansible.builtin.meta: end_host
  when: ansible_check_mode

- name: Set the clock, packages and firewall
  ansible.builtin.import_role:
    name: invigil_box
  vars:
    invigil_box_packages: [mosquitto, nginx-light]
    invigil_box_time_servers: "{{ invigil_relay_time_servers }}"
    invigil_box_openings:
      - { port: 443, networks: "{{ invigil_relay_networks }}" }
      - { port: 8883, networks: "{{ invigil_relay_networks }}" }
      - { port: 8884, networks: "{{ invigil_relay_networks }}" }

- name: Unpack the release, for its page and its broker's settings
  ansible.builtin.import_role:
    name: invigil_release

- name: Keep the stock broker off
  ansible.builtin.systemd:
    name: mosquitto
    state: stopped
    masked: true

- name: Remove the stock site
  ansible.builtin.file:
    path: /etc/nginx/sites-enabled/default
    state: absent
  notify: Reload the page's server

- name: Create the relay's folder
  ansible.builtin.file:
    path: /etc/invigil-relay
    state: directory
    group: mosquitto
    mode: "0750"

# A reload does not give the WebSocket listener a new certificate.
- name: Install the certificate and the broker's settings
  ansible.builtin.copy:
    src: "{{ item.src }}"
    remote_src: "{{ item.remote }}"
    dest: /etc/invigil-relay/{{ item.name }}
    group: mosquitto
    mode: "0640"
  loop:
    - { name: cert.pem, src: "{{ invigil_relay_certificate }}", remote: false }
    - { name: key.pem, src: "{{ invigil_relay_key }}", remote: false }
    - { name: mosquitto.conf, src: "{{ invigil_release_path }}/app/deploy/relay/mosquitto.conf", remote: true }
  diff: false
  notify: [Restart the broker, Reload the page's server]

- name: Read the release's access rules
  ansible.builtin.slurp:
    src: "{{ invigil_release_path }}/app/deploy/relay/acl"
  register: invigil_relay_rules

- name: Write the accounts and what each may do
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: /etc/invigil-relay/{{ item }}
    owner: mosquitto
    group: mosquitto
    mode: "0600"
  loop: [passwords, acl]
  diff: false
  notify: Reload the accounts

- name: Install the broker's unit
  ansible.builtin.copy:
    src: invigil-relay.service
    dest: /etc/systemd/system/
    mode: "0644"
  notify: Restart the broker

- name: Serve the proctor page
  ansible.builtin.template:
    src: nginx.conf.j2
    dest: /etc/nginx/conf.d/invigil-relay.conf
    mode: "0644"
  notify: Reload the page's server

- name: Apply the changes
  ansible.builtin.meta: flush_handlers

- name: Run the broker and the page's server
  ansible.builtin.systemd:
    name: "{{ item }}"
    state: started
    enabled: true
  loop: [invigil-relay, nginx]
