# Gates semverguard's own pull requests and release tags with the Action in this checkout.
name: API

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  push:
    tags: ["v*"]

permissions: {}

concurrency:
  group: api-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    name: Version against API
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
      pull-requests: write # For the comment.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          fetch-depth: 0
          persist-credentials: false
      - name: Until there is a release tag, compare with the base
        id: baseline
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        run: |
          if [ -z "$(git tag --list 'v*')" ]; then echo "from=$BASE" >> "$GITHUB_OUTPUT"; fi
      # actionlint does not know the newer `$/` yet, and nothing here can alter the checkout.
      - uses: ./ # zizmor: ignore[self-repository]
        with:
          from: ${{ steps.baseline.outputs.from }}
          goldens: api/golden
