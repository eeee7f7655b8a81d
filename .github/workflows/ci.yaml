name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    name: Test on kind
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: helm/kind-action@v1
        with:
          install_only: true
          version: v0.30.0
      - name: Install what the harness installs only as root
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends lua5.1 nghttp2-client promtool
      - run: .ci/run

  package:
    name: Build the wheel, image and chart
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - uses: azure/setup-helm@v4
      - run: make wheel
      - name: Build the image
        run: |
          docker build --tag modelseal .
          docker run --rm --read-only modelseal
          docker save --output dist/modelseal-image.tar modelseal
      - name: Build the chart
        run: |
          helm lint charts/modelseal --set image.repository=modelseal,image.tag=lint
          helm package charts/modelseal --destination dist
      - uses: actions/upload-artifact@v4
        with:
          name: modelseal
          path: dist/
