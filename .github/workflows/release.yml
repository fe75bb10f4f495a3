# Builds a binary and a wheel for each platform, tries each binary, and attaches them to a draft release of the tag.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The musl binaries are static, and so run whatever C library a machine has.
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-musl, libc: musllinux_1_2 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl, libc: musllinux_1_2 }
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, libc: "2_28" }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, libc: "2_28" }
          - { runner: macos-15, target: aarch64-apple-darwin, libc: auto }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, libc: auto }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, libc: auto }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: ${{ matrix.libc }}
          rust-toolchain: stable
          args: --release --out wheels
      - name: Take the binary from the wheel, and ask it a question
        run: |
          python -m zipfile --extract wheels/*.whl unpacked
          mkdir -p dist "quorum-$TARGET"
          cp unpacked/*.data/scripts/quorum* README.md src/web/vendor/LICENSES.txt "quorum-$TARGET/"
          chmod +x "quorum-$TARGET"/quorum*
          "quorum-$TARGET/quorum" search "how does lend reach days_late" --repo fixtures/lending | grep "reaches Loan.days_late"
          "quorum-$TARGET/quorum" man "quorum-$TARGET/man1"
          tar -czf "dist/quorum-$TARGET.tar.gz" "quorum-$TARGET"
          cp wheels/*.whl dist/
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum -- * > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
