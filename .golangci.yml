version: "2"

run:
  build-tags: [faults, firefox, presets]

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
    # Imports run one way: cli → web → handlers → operations → journal → db.
    depguard:
      rules:
        leaves:
          files: ["**/wire/*.go", "**/internal/fault/*.go", "**/internal/ident/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        board:
          files: ["**/internal/board/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/planboard-dev/planboard/internal/calendar
            - github.com/planboard-dev/planboard/internal/fault
            - github.com/planboard-dev/planboard/internal/ident
            - github.com/planboard-dev/planboard/internal/input
            - github.com/planboard-dev/planboard/internal/text/hint
            - github.com/planboard-dev/planboard/internal/text/naming
            - github.com/planboard-dev/planboard/internal/text/pathpattern
            - github.com/planboard-dev/planboard/internal/text/say
            - github.com/planboard-dev/planboard/internal/text/threeway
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
        plain:
          files: ["**/internal/text/**/*.go", "**/internal/input/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/internal/fault
            - github.com/planboard-dev/planboard/internal/text
            - github.com/planboard-dev/planboard/wire
          deny:
            - {pkg: github.com/planboard-dev/planboard/, desc: plain values know nothing of boards}
        pure:
          files: ["**/internal/documents/{outline,proposal,merge}/*.go", "**/internal/planner/{allocate,outlook,schedule}/*.go", "**/internal/calendar/*.go", "**/internal/intake/reports/*.go", "**/internal/recurring/when/*.go", "**/internal/portability/{formats,planfile}/*.go", "**/internal/review/patch/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/internal/board
            - github.com/planboard-dev/planboard/internal/calendar
            - github.com/planboard-dev/planboard/internal/documents/outline
            - github.com/planboard-dev/planboard/internal/documents/proposal
            - github.com/planboard-dev/planboard/internal/fault
            - github.com/planboard-dev/planboard/internal/ident
            - github.com/planboard-dev/planboard/internal/input
            - github.com/planboard-dev/planboard/internal/planner/schedule
            - github.com/planboard-dev/planboard/internal/portability/planfile
            - github.com/planboard-dev/planboard/internal/text
            - github.com/planboard-dev/planboard/wire
          deny:
            - {pkg: github.com/planboard-dev/planboard/, desc: these rules are pure}
        log:
          files: ["**/internal/journal/*.go", "**/internal/feed/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/db
            - github.com/planboard-dev/planboard/internal/access/auth
            - github.com/planboard-dev/planboard/internal/board
            - github.com/planboard-dev/planboard/internal/fault
            - github.com/planboard-dev/planboard/internal/ident
            - github.com/planboard-dev/planboard/internal/input
            - github.com/planboard-dev/planboard/internal/journal
            - github.com/planboard-dev/planboard/internal/queries/pager
            - github.com/planboard-dev/planboard/wire
          deny:
            - {pkg: github.com/planboard-dev/planboard/, desc: operations call the log}
        writes:
          files: ["**/internal/tasks/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/planboard-dev/planboard/internal/queries, desc: reads for pages are not for writes}
            - {pkg: github.com/planboard-dev/planboard/internal/plans, desc: they call tasks}
            - {pkg: github.com/planboard-dev/planboard/internal/runs, desc: they call tasks}
        reads:
          files: ["**/internal/queries/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/planboard-dev/planboard/internal/tasks$, desc: a read changes nothing}
        kit:
          files: ["**/views/kit/**/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/views/kit
          deny:
            - {pkg: github.com/planboard-dev/planboard/views/, desc: the areas use the kit}
        views:
          files: ["**/views/**/*.go", "!$test"]
          deny:
            - {pkg: github.com/planboard-dev/planboard/handlers, desc: handlers call views}
            - {pkg: github.com/planboard-dev/planboard/internal/app$, desc: handlers call views}
        commands:
          files: ["**/internal/cli/*/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/internal/cli/command
          deny:
            - {pkg: github.com/planboard-dev/planboard/internal/cli, desc: what areas share goes in command}
        main:
          files: ["**/cmd/planboard/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/internal/cli$
          deny:
            - {pkg: github.com/planboard-dev/planboard/, desc: main holds nothing else}
        operations:
          files: ["**/internal/**/*.go", "!**/internal/cli/**", "!$test"]
          deny:
            - {pkg: github.com/planboard-dev/planboard/handlers, desc: doors call operations}
            - {pkg: github.com/planboard-dev/planboard/views, desc: doors call operations}
            - {pkg: github.com/planboard-dev/planboard/web, desc: doors call operations}
            - {pkg: github.com/planboard-dev/planboard/internal/cli, desc: doors call operations}
        outside:
          files: ["**/client/*.go", "**/internal/runner/**/*.go", "**/internal/runner/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/planboard-dev/planboard/client
            - github.com/planboard-dev/planboard/internal/internet
            - github.com/planboard-dev/planboard/internal/runner
            - github.com/planboard-dev/planboard/internal/text/branchname
            - github.com/planboard-dev/planboard/internal/text/hint
            - github.com/planboard-dev/planboard/internal/text/naming
            - github.com/planboard-dev/planboard/internal/text/pathpattern
            - github.com/planboard-dev/planboard/internal/text/remote
            - github.com/planboard-dev/planboard/internal/text/terminal
            - github.com/planboard-dev/planboard/internal/text/say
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
            - {pkg: github.com/planboard-dev/planboard/internal/tasks/store, desc: a door holds no SQL}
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
