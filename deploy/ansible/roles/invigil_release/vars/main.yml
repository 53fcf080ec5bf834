---
invigil_release_arch: "{{ 'arm64' if ansible_facts.architecture == 'aarch64' else 'x64' }}"
# By checksum, since two builds can share a version.
invigil_release_path: /opt/invigil/releases/{{ invigil_release_sha256[:12] }}
invigil_release_manifest: "{{ invigil_release_manifest_file.content | b64decode | from_json }}"
invigil_release_unit: /etc/systemd/system/{{ invigil_release_service }}.service
# The unit and settings that last passed the health check. The unit names its release, so this is all of a rollback.
invigil_release_last_good: /var/lib/invigil/last-good.tar
invigil_release_database_copy: /var/lib/invigil/database-before-upgrade.tar
invigil_release_health_check: >-
  bin/invigil status {{ invigil_release_status_arguments }} --wait {{ invigil_release_health_seconds }}
