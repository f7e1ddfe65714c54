"""What is allowed: policies, the levels that they give to changes, and the version gate."""
