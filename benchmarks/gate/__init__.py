"""How often the gate stops a release for nothing, and how often it lets a break through."""
