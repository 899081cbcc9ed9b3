name: ci

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/cache@v4
        with:
          path: ~/.cache/planboard-ci
          key: tools-${{ hashFiles('.ci/run', '.ci/scripts/package-lock.json') }}
      - run: .ci/run

  compile:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        os: [darwin, windows]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go build ./cmd/planboard
        env:
          GOOS: ${{ matrix.os }}
