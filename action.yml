name: semverguard
description: Check a Python library's version bump against the changes to its public API.
branding:
  icon: shield
  color: green

inputs:
  from:
    description: The old side, a git ref, wheel, sdist, NAME==VERSION or pypi. By default, the last release tag.
  to:
    description: The new side. By default, what is checked out.
  proposed:
    description: >-
      A version, or major, minor or patch. By default, the tag or the declared version.
      On a pull request that leaves the version alone, minor means "no breaking changes".
  policy:
    description: A preset or a policy file. By default, the project's semverguard.yaml.
  packages:
    description: The import names to check, separated by spaces, commas or lines.
  goldens:
    description: The folder of goldens, if it is not found.
  working-directory:
    description: The project's folder, from the workspace.
    default: "."
  first-release:
    description: Pass where there is no earlier release to compare with.
    default: "false"
  comment:
    description: Keep a comment for each project on the pull request.
    default: "true"
  fail:
    description: Fail the job when the verdict is fail or incomplete. An error always fails it.
    default: "true"
  confirm:
    description: >-
      Also import both sides, with the job's own Python and packages. This runs their code, so it
      is refused under pull_request_target.
    default: "false"
  token:
    description: For fetching tags, for the comment, and for the labels in a merge queue.
    default: ${{ github.token }}
  python:
    description: >-
      The name or path of Python 3.11 or later, to run semverguard in place of setup-python's.
      For runners on which setup-python fails.

outputs:
  verdict:
    description: pass, fail or incomplete, or error if there is no report.
    value: ${{ steps.check.outputs.verdict }}
  required:
    description: The highest level of change since the release, one of none, patch, minor and major.
    value: ${{ steps.check.outputs.required }}
  next-version:
    description: The lowest version that covers the certain changes. Empty if there is none, and for a monorepo.
    value: ${{ steps.check.outputs.next-version }}
  safe-version:
    description: The same, if every open doubt were a break. It differs only where there is one.
    value: ${{ steps.check.outputs.safe-version }}
  changelog:
    description: The API changes as a Markdown section.
    value: ${{ steps.check.outputs.changelog }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    # Source is parsed by the Python that runs semverguard, so the newer it is, the better.
    - name: Find a recent Python
      id: python
      if: ${{ inputs.python == '' }}
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: ">=3.14 <3.16"
        update-environment: false

    # With -I, no module in the workspace or on the job's PYTHONPATH can stand in for ours.
    # In a container the interpreter is not where it was built, and needs its library path.
    - name: Install semverguard
      id: install
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        GIVEN_PYTHON: ${{ inputs.python }}
      run: |
        if [ -n "$BASE_PYTHON" ]; then
          export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        elif ! "$GIVEN_PYTHON" -I -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
          echo "::error title=semverguard::The input python is no Python 3.11 or later. Give the name or path of one."
          exit 2
        fi
        "${BASE_PYTHON:-$GIVEN_PYTHON}" -I "$GITHUB_ACTION_PATH/semverguard/action/install.py"

    - name: Restore the cache
      id: restore
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/semverguard/cache
        key: semverguard-${{ runner.os }}-
        restore-keys: semverguard-${{ runner.os }}-

    - name: Check the API
      id: check
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHON: ${{ steps.install.outputs.python }}
        SEMVERGUARD_CACHE_DIR: ${{ runner.temp }}/semverguard/cache
        SEMVERGUARD_INPUT_FROM: ${{ inputs.from }}
        SEMVERGUARD_INPUT_TO: ${{ inputs.to }}
        SEMVERGUARD_INPUT_PROPOSED: ${{ inputs.proposed }}
        SEMVERGUARD_INPUT_POLICY: ${{ inputs.policy }}
        SEMVERGUARD_INPUT_PACKAGES: ${{ inputs.packages }}
        SEMVERGUARD_INPUT_GOLDENS: ${{ inputs.goldens }}
        SEMVERGUARD_INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        SEMVERGUARD_INPUT_FIRST_RELEASE: ${{ inputs.first-release }}
        SEMVERGUARD_INPUT_COMMENT: ${{ inputs.comment }}
        SEMVERGUARD_INPUT_FAIL: ${{ inputs.fail }}
        SEMVERGUARD_INPUT_CONFIRM: ${{ inputs.confirm }}
        SEMVERGUARD_INPUT_PYTHON: ${{ inputs.python }}
        SEMVERGUARD_INPUT_TOKEN: ${{ inputs.token }}
        RESTORED_CACHE_KEY: ${{ steps.restore.outputs.cache-matched-key }}
      run: |
        if [ -n "$BASE_PYTHON" ]; then
          export JOB_LIBRARY_PATH="${LD_LIBRARY_PATH:-}"
          export LD_LIBRARY_PATH="${BASE_PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        "$PYTHON" -I -X utf8 -m semverguard.action

    # Also after a failing gate, since the next push will try again.
    - name: Save the cache
      if: ${{ !cancelled() && steps.check.outputs.new-cache-key }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/semverguard/cache
        key: ${{ steps.check.outputs.new-cache-key }}
