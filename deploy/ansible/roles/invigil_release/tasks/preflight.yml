---
- name: Check that the controller has the bundle
  ansible.builtin.assert:
    that:
      - invigil_release_bundle is file
      - invigil_release_sha256 is match('[0-9a-f]{64}$')
    fail_msg: Put {{ invigil_release_bundle }} and its .sha256 file there, as "npm run bundle" made them.
    quiet: true
