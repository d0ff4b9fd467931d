name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests compare the output with the released commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      # A newer clippy has new lints, so the version moves only on purpose.
      - run: rustup toolchain install 1.95.0 --profile minimal --component clippy,rustfmt
      - uses: actions/cache@v4
        with:
          path: ~/.cache/cubind
          key: cubind-${{ hashFiles('cuda-headers-manifest.toml') }}
      - run: bash .ci/run
        env:
          RUSTUP_TOOLCHAIN: 1.95.0
