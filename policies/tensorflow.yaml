# The exemptions that TensorFlow publishes in its guide "TensorFlow version compatibility".

extends: default

# Not checked at all. A pattern covers the names that it matches and all that is beneath them.
# `*` stands for any characters, dots included. Quote patterns, since `*` means something to YAML.
ignore:
  - "*.__internal__"

# Checked, but with other levels. The last override that matches and has a say wins.
overrides:
  # `parameters` picks changes by the name of the parameter, in any function.
  - parameters: ["*experimental*", "*Experimental*"]
    max: minor

  # A parameter that must be passed breaks every caller, whatever it is called.
  - parameters: ["*experimental*", "*Experimental*"]
    rules:
      parameter-added-required: major
      parameter-made-required: major

  # `max` caps every rule: these names may break in a minor release.
  - symbols: ["*experimental*", "*Experimental*", "tensorflow.contrib"]
    max: minor

  # `rules` sets single rules. Raw ops take keywords only, which their goldens do not say,
  # so no caller depends on the order of their parameters.
  - symbols: ["*.raw_ops.*"]
    rules:
      parameter-moved: ignore
