# Gates semverguard's own pull requests and release tags with the Action in this checkout.
name: API

on:
  pull_request:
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
          persist-credentials: false
      # actionlint does not know the newer `$/` yet, and nothing here can alter the checkout.
      - uses: ./ # zizmor: ignore[self-repository]
        with:
          goldens: api/golden
