"""Sets of files to read an API from: a git ref, a folder or an archive."""
