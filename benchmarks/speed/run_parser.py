"""The floor for any reader on one core: parse each distinct module of two tags, and no more."""

import ast
import gc
import io
import subprocess
import sys
import tarfile

gc.disable()
sources = set()
for tag in sys.argv[1:]:
    packed = subprocess.run(["git", "archive", tag], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        files = (archive.extractfile(each) for each in archive if each.name.endswith(".py"))
        sources |= {file.read() for file in files if file}
print(sum(len(ast.parse(source).body) for source in sources))
