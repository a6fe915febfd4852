# Runs every test, and then publishes dist/site: the playground, the embed and the manual.
# In the repository's settings, set Pages to GitHub Actions.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    # The tests install Debian's packages.
    container: debian:12
    timeout-minutes: 60
    steps:
      - run: apt-get update -q && apt-get install -y -q --no-install-recommends bzip2 ca-certificates git
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: actions/cache@v4
        with:
          path: ~/.cache/passlens
          key: toolchain-${{ runner.os }}-${{ hashFiles('build-scripts/toolchain.mjs') }}
      - run: git config --global --add safe.directory "$PWD" && .ci/run
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/site

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
