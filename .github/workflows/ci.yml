name: CI

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  checks:
    name: Every check
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11" # The oldest that we support. The script installs the newest.
      - uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
        with:
          init-shell: none
      - run: .ci/run

  # The other tests need bash, symbolic links, file modes or file names that only Linux has.
  systems:
    name: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line ends of the case files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
        with:
          python-version: "3.11"
      - name: Install
        run: python -m pip install --requirement requirements/dev.lock --editable .
      - name: Run the command
        run: |
          python examples/demo.py
          semverguard snapshot --check
      - name: Test
        env:
          PYTHONUTF8: "1" # The tests read their own files with the default encoding.
        run: >-
          python -m pytest --quiet --numprocesses auto
          tests/rules tests/compare tests/source/test_cases.py tests/impact/test_cases.py
          tests/policy/test_classify.py tests/policy/test_gate.py tests/releases/test_tags.py
      # The commit against itself, so that this needs no tag and fails only if the Action cannot run.
      - name: Run the Action
        uses: ./ # zizmor: ignore[self-repository]
        with:
          from: HEAD
          comment: false
