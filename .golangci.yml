version: "2"

run:
  build-tags: [faults, presets]

linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usestdlibvars
    - usetesting
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way: cmd → web → handlers → operations → journal → db.
    depguard:
      rules:
        leaves:
          files: ["**/wire/*.go", "**/internal/fault/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        board:
          files: ["**/internal/board/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/planboard-dev/planboard/internal/fault
            - github.com/planboard-dev/planboard/wire
          deny:
            - {pkg: database/sql, desc: the rules are pure}
        db:
          files: ["**/db/*.go", "**/db/embedded/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/db/
            - github.com/planboard-dev/planboard/internal/fault
          deny:
            - {pkg: github.com/planboard-dev/planboard/, desc: db knows nothing of the product}
        log:
          files: ["**/internal/journal/*.go", "**/internal/feed/*.go", "!$test"]
          deny:
            - {pkg: github.com/planboard-dev/planboard/internal/plans, desc: operations call the log}
            - {pkg: github.com/planboard-dev/planboard/internal/tasks, desc: operations call the log}
            - {pkg: github.com/planboard-dev/planboard/internal/app, desc: operations call the log}
        operations:
          files: ["**/internal/**/*.go", "!**/internal/cli/**", "!$test"]
          deny:
            - {pkg: github.com/planboard-dev/planboard/handlers, desc: doors call operations}
            - {pkg: github.com/planboard-dev/planboard/views, desc: doors call operations}
            - {pkg: github.com/planboard-dev/planboard/web, desc: doors call operations}
        outside:
          files: ["**/client/*.go", "**/internal/runner/**/*.go", "**/internal/runner/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/client
            - github.com/planboard-dev/planboard/internal/runner
            - github.com/planboard-dev/planboard/wire
          deny:
            - {pkg: github.com/planboard-dev/planboard/, desc: it reaches the server through the API alone}
        doors:
          files: ["**/handlers/**/*.go", "**/views/**/*.go", "!$test"]
          deny:
            - {pkg: database/sql, desc: a door holds no SQL}
            - {pkg: github.com/jmoiron/sqlx, desc: a door holds no SQL}
            - {pkg: github.com/lib/pq, desc: a door holds no SQL}
            - {pkg: github.com/planboard-dev/planboard/db, desc: a door holds no SQL}
            - {pkg: github.com/planboard-dev/planboard/web, desc: web mounts the doors}
  exclusions:
    generated: strict
    presets: [comments, std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/planboard-dev/planboard]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
