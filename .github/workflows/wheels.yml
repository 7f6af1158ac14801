# Builds one abi3 wheel for each system, and tests that same wheel under an old and a new Python.
name: Wheels

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, ubuntu-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - uses: actions/upload-artifact@v5
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*-abi3-*.whl
          if-no-files-found: error

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, ubuntu-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/download-artifact@v6
        with:
          name: wheel-${{ matrix.system }}
          path: dist
      - name: Install the wheel
        run: |
          python -m pip install "$(echo dist/*.whl)[dev]"
          python -m pip install --no-deps "$(python -c 'import run; print(run.OPENDIS)')"
      - name: Test it
        # With CI set a skip is a failure, and runners lack the real recordings that some tests read.
        run: env -u CI python -m pytest --benchmark-disable
      - name: Gather the offline folder, install from it, and run the demo
        run: |
          python run.py bundle --wheel dist/*.whl
          python -m scripts.check_installs offline --bundle dist/offline
      - uses: actions/upload-artifact@v5
        with:
          name: offline-${{ matrix.system }}-python-${{ matrix.python }}
          path: dist/offline
          if-no-files-found: error

  from-source:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, ubuntu-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup update stable
      - run: cargo test --locked --workspace --exclude heat-binding --exclude prost-baseline
      - run: python -m scripts.check_installs sdist git
