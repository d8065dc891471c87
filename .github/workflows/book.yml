name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.12"]
    # A Debian image, because Ubuntu's chromium package is only a pointer to a snap.
    container: python:${{ matrix.python }}-bookworm
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
      # Binder runs the notebooks on this Python, so its site is the one that is published.
      - if: matrix.python == '3.12'
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - if: matrix.python == '3.12'
        run: make colab
      - if: matrix.python == '3.12'
        uses: actions/upload-artifact@v4
        with:
          name: colab
          path: _build/colab

  newest:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    container: python:3-bookworm
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory '*'
      - run: truncate --size 0 constraints.txt
      # make takes any Python that is already in .venv.
      - run: python -m venv .venv
      - run: bash .ci/run

  # A job of its own, so that nothing that the tests install can write to the repository.
  colab:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: colab
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v4
        with:
          name: colab
          path: _build/colab
      - run: |
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
          bash .github/publish-notebooks _build/colab

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
