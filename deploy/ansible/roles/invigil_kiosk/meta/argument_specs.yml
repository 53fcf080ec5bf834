---
argument_specs:
  main:
    short_description: Boot a seat into a locked-down Chromium under cage
    description: It follows the role invigil_seat in the same play.
    options:
      invigil_kiosk_browser_package:
        description: A Chromium that is a .deb. Ubuntu's own is a snap, which cannot be used.
        type: str
        default: chromium
      invigil_kiosk_browser:
        description: That package's program.
        type: path
        default: /usr/bin/chromium
      invigil_kiosk_browser_settings:
        description: The folder under which it reads policies and native messaging hosts.
        type: path
        default: /etc/chromium
      invigil_kiosk_browser_flags:
        description: Further flags for it.
        type: list
        elements: str
        default: []
      invigil_kiosk_fonts:
        description: Packages of fonts for the exams' scripts.
        type: list
        elements: str
        default: [fonts-noto-core]
      invigil_kiosk_keyboard:
        description: An XKB layout, such as gb or fr.
        type: str
        default: us
      invigil_kiosk_policy:
        description: Chromium policies to add or overrule, such as ProxySettings.
        type: dict
        default: {}
