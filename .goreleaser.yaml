version: 2
project_name: planboard

builds:
  - main: ./cmd/planboard
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s] # the Go tool stamps the tag into the binary itself
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, docs/*.*, docs/**/*, deploy/**/*, static/libraries/*/LICENSE*]

checksum:
  name_template: checksums.txt

release:
  draft: true
