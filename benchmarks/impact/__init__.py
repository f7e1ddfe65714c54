"""Whether the lines that `impact` reports truly break."""
