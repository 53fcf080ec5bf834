---
invigil_box_apt_sources: []
invigil_box_upgrade_packages: false
invigil_box_despite_sitting: false
invigil_box_free_gib: 3
invigil_box_packages: []
invigil_box_openings: []
invigil_box_time_servers: []
invigil_box_time_clients: []
