"""API goldens: TensorFlow's text format for a public API, one file for each module or class."""
