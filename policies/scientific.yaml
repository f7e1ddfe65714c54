# The custom of much of scientific Python: a name may go in a minor release, after fair warning.

extends: default

rules:
  # The level of a removal that gave the notice below.
  deprecated-member-removed: minor

deprecation:
  # A name deprecated in 1.2.0 may go in 1.4.0. An earlier removal fails whatever the version,
  # unless it is waived or an override puts it below major.
  notice: 2
