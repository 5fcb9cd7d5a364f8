version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - gocyclo
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # Imports go one way: see docs/architecture.md. Each rule lists all that its packages may import from this module.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files: ["**/jev/*", "**/stats/*", "**/internal/luck/*", "**/internal/nowait/*", "**/internal/spool/*", "**/internal/textfile/*", "!$test"]
          deny: &module [{pkg: github.com/jevprobe/probe, desc: imports go one way}]
        helpers:
          list-mode: lax
          files: ["**/loop/*", "**/internal/arrivals/*", "**/internal/document/*", "!$test"]
          deny: *module
          allow:
            - github.com/jevprobe/probe/internal/luck
            - github.com/jevprobe/probe/internal/nowait
            - github.com/jevprobe/probe/internal/textfile
        data:
          list-mode: lax
          files: ["**/record/*", "**/cases/*", "!$test"]
          deny: *module
          allow:
            - github.com/jevprobe/probe/internal/document
            - github.com/jevprobe/probe/internal/spool
            - github.com/jevprobe/probe/internal/textfile
            - github.com/jevprobe/probe/jev
        gateways:
          list-mode: lax
          files: ["**/transport/*", "**/mockgateway/*", "!$test"]
          deny: *module
          allow:
            - github.com/jevprobe/probe/internal/document
            - github.com/jevprobe/probe/internal/luck
            - github.com/jevprobe/probe/internal/nowait
            - github.com/jevprobe/probe/internal/textfile
            - github.com/jevprobe/probe/jev
            - github.com/jevprobe/probe/internal/loop
        client:
          list-mode: lax
          files: ["**/client/*", "!$test"]
          deny: *module
          allow:
            - github.com/jevprobe/probe/internal/luck
            - github.com/jevprobe/probe/jev
            - github.com/jevprobe/probe/internal/loop
            - github.com/jevprobe/probe/record
        scenarios:
          list-mode: lax
          files: ["**/scenarios/**", "!$test"]
          deny: *module
          allow:
            - github.com/jevprobe/probe/internal/document
            - github.com/jevprobe/probe/internal/luck
            - github.com/jevprobe/probe/internal/textfile
            - github.com/jevprobe/probe/cases
            - github.com/jevprobe/probe/client
            - github.com/jevprobe/probe/jev
            - github.com/jevprobe/probe/internal/loop
            - github.com/jevprobe/probe/record
            - github.com/jevprobe/probe/scenarios
        reports:
          list-mode: lax
          files: ["**/reports/**", "!$test"]
          deny: *module
          allow:
            - github.com/jevprobe/probe/internal/document
            - github.com/jevprobe/probe/internal/luck
            - github.com/jevprobe/probe/jev
            - github.com/jevprobe/probe/record
            - github.com/jevprobe/probe/reports
            - github.com/jevprobe/probe/internal/stats
        beside-the-harness:
          list-mode: lax
          files: ["**/internal/**", "!**/internal/canned/*", "!$test"]
          deny: [{pkg: github.com/jevprobe/probe/harness, desc: the harness imports these packages}]
    gocyclo:
      min-complexity: 20
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/jevprobe/probe

run:
  allow-parallel-runners: true
