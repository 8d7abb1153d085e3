# On a tag such as v0.2.0, builds an archive and a wheel for each system, and drafts a release of them.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # An older Linux makes a program that runs on more of them.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, windows-2022, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      # The program then needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup update stable && rustup default stable
      - run: scripts/release native wheel
      - name: Try the program and the wheel
        run: |
          target/release/landwright generate --size 256 --out "$RUNNER_TEMP/program"
          python -m pip install target/dist/*.whl
          cd "$RUNNER_TEMP"
          python -m landwright generate --size 256 --out wheel
          cmp program/height.tif wheel/height.tif
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/dist/*

  draft:
    needs: build
    runs-on: ubuntu-22.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
