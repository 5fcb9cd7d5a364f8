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
    # Imports go one way: see docs/architecture.md. A rule covers its folders whole, with packages yet to come.
    # One that denies the module allows all that its folders may import of it.
    depguard:
      rules:
        leaves:
          list-mode: lax
          files: ["${config-path}/{jev,internal/stats,internal/loop}/**", "!$test"]
          deny: &module [{pkg: github.com/jevprobe/probe, desc: imports go one way}]
        ground-floor:
          list-mode: lax
          files: ["${config-path}/{internal,record,cases,client,transport}/**", "!$test"]
          deny: *module
          allow: [&jev github.com/jevprobe/probe/jev, &internal github.com/jevprobe/probe/internal]
        mock:
          list-mode: lax
          files: ["${config-path}/mockgateway/**", "!$test"]
          deny: *module
          allow: [*jev, *internal, github.com/jevprobe/probe/mockgateway]
        scenarios:
          list-mode: lax
          files: ["${config-path}/scenarios/**", "!$test"]
          deny: *module
          allow: [*jev, *internal, &record github.com/jevprobe/probe/record, github.com/jevprobe/probe/cases, github.com/jevprobe/probe/scenarios]
        reports:
          list-mode: lax
          files: ["${config-path}/reports/**", "!$test"]
          deny: *module
          allow: [*jev, *internal, *record, github.com/jevprobe/probe/reports]
        figures:
          files: ["${config-path}/reports/internal/{summary,fold,gate,evidence}/**", "!$test"]
          deny:
            - {pkg: github.com/jevprobe/probe/reports/internal/wording, desc: figures come before words}
            - {pkg: github.com/jevprobe/probe/reports/internal/chart, desc: figures come before plots}
        harness:
          files: ["${config-path}/harness/**", "!$test"]
          deny: [{pkg: github.com/jevprobe/probe/tools, desc: the tools import the harness}]
        below-the-harness:
          files: ["${config-path}/harness/internal/**", "!$test"]
          deny:
            - {pkg: github.com/jevprobe/probe/harness$, desc: the harness imports these packages}
            - {pkg: github.com/jevprobe/probe/harness/otlp, desc: a caller plugs it in}
            - {pkg: github.com/jevprobe/probe/harness/prometheus, desc: a caller plugs it in}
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
