name: harnesses

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  harnesses:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v2
      - run: ci/bootstrap harnesses
        env:
          # Here a harness that cannot be installed is a failure, and is not skipped.
          REQUIRE_HARNESSES: "1"
