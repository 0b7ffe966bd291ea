# Builds the program for each platform, tries it, and drafts a release for the tag.
name: Release

on:
  push:
    tags: ["v*"]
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
        include:
          - { runner: ubuntu-22.04, name: linux-x86-64 }
          - { runner: ubuntu-22.04-arm, name: linux-arm64 }
          - { runner: macos-15, name: macos-arm64 }
          - { runner: macos-15-intel, name: macos-x86-64 }
          # So that it needs no Visual C++ runtime.
          - { runner: windows-2022, name: windows-x86-64, flags: -Ctarget-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: sortilege-${{ matrix.name }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable install --locked --path . --root installed
      - name: Run a study in an empty folder
        run: |
          mkdir empty && cd empty
          ../installed/bin/sortilege examples
          ../installed/bin/sortilege run scenarios/preparation.toml
          cmp reports/preparation/summary.csv ../reports/samples/summary.csv
      - name: Pack it with its licences
        run: |
          mkdir "$NAME" packed
          cp installed/bin/* LICENSE "$NAME"
          cp assets/fonts/LICENSE.txt "$NAME/LICENSE-fonts.txt"
          cp web/page/vendor/LICENSES.txt "$NAME/LICENSE-editor.txt"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "packed/$NAME.zip" "$NAME"; else tar -czf "packed/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: packed/*

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sha256sum sortilege-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes "" sortilege-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
