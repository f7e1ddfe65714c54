"""The use cases: they find the two sides and their versions, and run the pipeline."""
