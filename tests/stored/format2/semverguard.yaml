extends: scientific
rules:
  default-changed: minor
overrides:
  - symbols: ["shop.beta"]
    max: patch
ignore: ["shop.internal"]
versioning: {zero: strict, overbump: warn, prerelease: frozen}
deprecation: {notice: 0}
undocumented: major
