# The default policy: Semantic Versioning, judged by what breaks running code.
#
# To change it, put a semverguard.yaml in your project's root that holds only what differs.
# `semverguard explain RULE` gives each rule's reason and an example.

# The level of each rule: major, minor, patch or ignore.
rules:
  # Code that worked now fails, or does something else.
  member-removed: major
  deprecated-member-removed: major
  kind-changed: major
  type-changed: major
  parameter-removed: major
  parameter-renamed: major
  parameter-moved: major
  parameter-added-required: major
  parameter-made-required: major
  parameter-kind-narrowed: major
  parameter-absorbed: major
  variadic-removed: major
  default-changed: major
  base-removed: major
  abstract-added: major
  attribute-made-readonly: major
  call-style-changed: major
  overload-removed: major
  record-changed: major
  capability-lost: major
  enum-value-changed: major
  proto-field-changed: major
  import-broken: major
  submodule-unloaded: major
  member-disabled: major
  hook-changed: major
  slots-added: major
  subclassing-broken: major
  result-changed: major
  extra-removed: major
  entry-point-removed: major
  command-removed: major
  option-removed: major
  option-made-required: major
  option-value-refused: major

  # Old code still runs, and users have something to take note of.
  member-added: minor
  parameter-added-optional: minor
  parameter-made-optional: minor
  parameter-kind-widened: minor
  variadic-added: minor
  base-added: minor
  attribute-made-writable: minor
  call-style-widened: minor
  overload-added: minor
  deprecated: minor
  exception-changed: minor
  member-unlisted: minor
  annotation-incompatible: minor
  python-requirement-raised: minor
  typing-marker-removed: minor
  made-final: minor
  command-line-extended: minor

  # Harmless, or impossible to tell. What cannot be told raises a warning too.
  distribution-extended: patch
  requirement-changed: patch
  default-deferred: patch
  value-changed: patch
  annotation-changed: patch
  signature-hidden: patch
  signature-revealed: patch
  coverage-lost: patch

  # A break that may or may not be one. incomplete: where it would fail the gate, say so, and exit
  # with 2. With a level in its place, it counts at that level.
  unverifiable: incomplete

# The highest level of a change to a name that the project's docs do not have.
undocumented: major

versioning:
  # semantic, or calendar: then the number promises nothing, and a break needs notice or a waiver.
  scheme: semantic
  # Below 1.0. shifted: a break needs 0.(y+1), and an addition passes as a patch.
  # strict: as above 1.0. free: anything goes.
  zero: shifted
  # A larger bump than the changes need: allow, warn or fail.
  overbump: allow
  # open: the API may change between pre-releases. frozen: not after a release candidate.
  prerelease: open

deprecation:
  # How many minor releases a name must spend deprecated before it is removed.
  notice: 0

# Names that are not checked at all, each with whatever is beneath it:
#
# ignore: ["pkg.vendored"]

# Other levels for some names. The last match wins:
#
# overrides:
#   - symbols: ["pkg.beta.*"]
#     max: minor

# Single changes that you accept. They stay in the report and the changelog:
#
# waivers:
#   - symbol: pkg.old_helper
#     rule: member-removed
#     reason: It has raised on import since 1.2.
#     release: 1.4.0  # Only for this release and its pre-releases.
#     also: true      # Also under its aliases, and in subclasses.
