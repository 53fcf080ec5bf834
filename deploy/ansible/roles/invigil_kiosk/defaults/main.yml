---
invigil_kiosk_browser_package: chromium
invigil_kiosk_browser: /usr/bin/chromium
invigil_kiosk_browser_settings: /etc/chromium
invigil_kiosk_browser_flags: []
invigil_kiosk_fonts: [fonts-noto-core]
invigil_kiosk_keyboard: us
invigil_kiosk_policy: {}
