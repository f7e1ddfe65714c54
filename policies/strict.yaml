# For libraries whose users rely on their types, and that would rather look twice than miss a break.

# A policy starts from a preset, or from a file given relative to this one.
extends: default

# Only the rules named here change their level.
rules:
  # What might be a break counts as one. Waive it once you have looked.
  default-deferred: major
  signature-hidden: major
  signature-revealed: major
  unverifiable: major
  coverage-lost: major

  # So does what fails a type check or a star import.
  annotation-incompatible: major
  member-unlisted: major
