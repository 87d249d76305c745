# Builds and tests a compiled wheel for each system and Python. The settings are in .github/cibuildwheel.toml.
name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [".github/**", "reactor_build/**", "setup.py", "pyproject.toml", "MANIFEST.in"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    name: ${{ matrix.python }} on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest, macos-15-intel, ubuntu-latest, ubuntu-24.04-arm]
        python: [cp311, cp312, cp313, cp314]
    steps:
      - name: Check files out as they are committed, since the digests depend on the demos' files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: python -m pip install "cibuildwheel>=4.4,<5"
      - run: python -m cibuildwheel --config-file .github/cibuildwheel.toml --output-dir dist
        env:
          CIBW_BUILD: ${{ matrix.python }}-*
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.python }}-${{ matrix.system }}
          path: dist/*.whl
          if-no-files-found: error
