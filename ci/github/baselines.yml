# After a merge, records the baselines again and offers them in one standing pull request.
# The repository's settings must allow GitHub Actions to create pull requests.
name: benchgate baselines

on:
  workflow_dispatch:
  push:
    branches: [main, master] # Name your default branch here, if it is neither.
    paths-ignore: ['**/baselines/**']

permissions:
  contents: write
  pull-requests: write

concurrency: benchgate-baselines

env:
  # Where benchgate comes from: the folder that holds a release's archive, and its version.
  BENCHGATE_RELEASE_URL: ''
  BENCHGATE_VERSION: ''
  # Without a release, it is built from this git URL, at this branch or tag.
  BENCHGATE_SOURCE: ''
  BENCHGATE_REF: 'main'
  # The folder that holds suites/.
  BENCHGATE_PROJECT: '.'

jobs:
  record:
    timeout-minutes: 90
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7

      # Install here whatever your suites need to build and run.

      - name: Get benchgate
        run: |
          (
            set -e
            rm -rf .git/benchgate-ci; mkdir .git/benchgate-ci; cd .git/benchgate-ci
            if [ -n "$BENCHGATE_RELEASE_URL" ]; then
              archive=benchgate-$BENCHGATE_VERSION-linux-$(uname -m).tar.gz
              for file in "$archive" "$archive.sha256"; do
                curl -fsSL --retry 3 -o "$file" "$BENCHGATE_RELEASE_URL/$file"
              done
              sha256sum -c "$archive.sha256"
              tar -xzf "$archive" --strip-components=1 --no-same-owner
              ln -s share/benchgate/ci ci
            else
              git clone --quiet --depth 1 --branch "$BENCHGATE_REF" \
                "${BENCHGATE_SOURCE:?fill it in above, or BENCHGATE_RELEASE_URL}" .
            fi
          )

      - uses: ./.git/benchgate-ci/ci/github/action
        with:
          check: 'false'

      - name: Record
        run: .git/benchgate-ci/ci/refresh-baselines "$BENCHGATE_PROJECT"

      - name: Open the pull request
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          open=$(gh pr list --head benchgate/baselines --json number --jq length)
          if [ "$open" = 0 ] && [ "$(git rev-parse HEAD)" != "$GITHUB_SHA" ]; then
            gh pr create --head benchgate/baselines --base "$GITHUB_REF_NAME" \
              --title 'Refresh the baselines' \
              --body 'Once this is merged, drift is counted from here.'
          fi
