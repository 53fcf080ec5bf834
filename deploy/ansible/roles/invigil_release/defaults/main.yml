---
invigil_release_sha256: "{{ lookup('ansible.builtin.file', invigil_release_bundle ~ '.sha256').split()[0] }}"
invigil_release_health_seconds: 120
invigil_release_restart: false
invigil_release_database: []
