"""Which names a project tells its users about, read from its docs without building them."""
