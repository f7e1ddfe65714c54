# Started by hand. It tags the version in semverguard/about.py, if the checks and our own gate pass.
name: Release

on:
  workflow_dispatch:
    inputs:
      baseline:
        description: The commit of the last release. Leave it empty if that has a tag.
        required: false

permissions: {}

concurrency:
  group: release

jobs:
  checks:
    name: Checks
    if: github.ref == 'refs/heads/main'
    uses: ./.github/workflows/ci.yml # zizmor: ignore[self-repository]
    permissions:
      contents: read

  gate:
    name: Version against API
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./ # zizmor: ignore[self-repository]
        with:
          from: ${{ inputs.baseline }}
          goldens: api/golden
      - name: A release with no tag has taken its version too
        if: inputs.baseline != ''
        env:
          BASELINE: ${{ inputs.baseline }}
        run: |
          if git diff --quiet --end-of-options "$BASELINE" HEAD -- semverguard/about.py; then
            echo "::error::Set a new version in semverguard/about.py."
            exit 1
          fi

  tag:
    name: Tag
    needs: [checks, gate]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write # For the tag.
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: true
      # git refuses the push if that version has a tag already.
      - name: Tag this commit
        run: |
          version=$(sed -n 's/^__version__ = "\(.*\)"$/\1/p' semverguard/about.py)
          git tag "v${version:?}"
          git push origin "refs/tags/v$version"
