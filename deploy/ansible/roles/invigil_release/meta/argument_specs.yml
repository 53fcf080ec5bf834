---
argument_specs:
  preflight:
    short_description: Check that the controller has the box's bundle
    options:
      invigil_release_bundle:
        description: The bundle on the controller. The variable invigil_release_arch is x64 or arm64.
        type: path
        required: true
  main:
    short_description: Unpack the bundle beside the running release
    options:
      invigil_release_sha256:
        description: The bundle's SHA-256. By default it is read from the .sha256 file beside the bundle.
        type: str
  activate:
    short_description: Start a service on the unpacked release, and roll back if it is not healthy
    options:
      invigil_release_health_seconds:
        description: How long a started service has to become healthy.
        type: int
        default: 120
      invigil_release_service:
        description: The unit and its user. The calling role sets this and all that follow.
        type: str
        required: true
      invigil_release_status_arguments:
        description: What follows "invigil status".
        type: str
        required: true
      invigil_release_settings:
        description: Files that the service reads when it starts, which are rolled back with it.
        type: list
        elements: path
        required: true
      invigil_release_database:
        description: Files that a new release may migrate.
        type: list
        elements: path
        default: []
      invigil_release_restart:
        description: Restart even if neither release nor settings have changed.
        type: bool
        default: false
