name: Contract

on:
  pull_request:
  merge_group:

permissions:
  contents: read
  pull-requests: write

jobs:
  examples:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./
        with:
          specs: examples
