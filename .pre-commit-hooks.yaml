# Both always run, because pre-commit's file filters do not see a deleted module.
- id: semverguard-snapshot
  name: semverguard goldens
  description: Fail if the committed goldens no longer match the source.
  entry: semverguard snapshot --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"

- id: semverguard-check
  name: semverguard gate
  description: Fail if the version bump does not cover the API changes since the last release.
  entry: semverguard check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
