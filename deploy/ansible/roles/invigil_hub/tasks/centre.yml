---
- name: Create the centre's authority, keys and first admin
  ansible.builtin.shell:
    cmd: >-
      umask 077 && runuser -u invigil-hub -- {{ invigil_release_path }}/bin/invigil init
      --host {{ invigil_hub_address | quote }} --public-name {{ invigil_hub_name | quote }}
      {{ '--key-file ' ~ invigil_hub_settings.keyFile | quote if 'keyFile' in invigil_hub_settings else '' }}
      > {{ invigil_hub_first_words }}
    creates: "{{ invigil_hub_directory }}/hub.sqlite"

# They wait on the hub until the controller has them, so a run that fails here loses nothing.
- name: Look for a passphrase and recovery key to hand over
  ansible.builtin.stat:
    path: "{{ invigil_hub_first_words }}"
    get_checksum: false
  register: invigil_hub_waiting

- name: Hand them over
  when: invigil_hub_waiting.stat.size | default(0) > 0
  block:
    - name: Read them
      ansible.builtin.slurp:
        src: "{{ invigil_hub_first_words }}"
      register: invigil_hub_secrets
      no_log: true

    - name: Save them on the controller
      ansible.builtin.copy:
        content: "{{ invigil_hub_secrets.content | b64decode }}"
        dest: "{{ invigil_hub_sign_in_file }}"
        mode: "0600"
        # An earlier centre's key may be all that opens its backups.
        backup: true
      delegate_to: localhost
      become: false
      no_log: true

    - name: Remove them from the hub
      ansible.builtin.file:
        path: "{{ invigil_hub_first_words }}"
        state: absent

    - name: Say where they are
      ansible.builtin.debug:
        msg: The admin's passphrase and the recovery key are in {{ invigil_hub_sign_in_file }}. Print it, then delete it.
