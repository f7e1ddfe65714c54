"""One file per format. Renderers only format: every judgement is already in the report."""
