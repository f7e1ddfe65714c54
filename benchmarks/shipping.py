"""Whether we find in a project's sdist the modules that its wheel has.

python -m benchmarks.shipping [NAME...]     It reads the newest releases from the package index.
"""

import sys
from concurrent.futures import ThreadPoolExecutor

from semverguard.errors import SemverguardError
from semverguard.project.files import Project
from semverguard.project.layout import find_modules
from semverguard.releases.index import Index
from semverguard.releases.readers import Readers
from semverguard.trees.tree import Tree
from semverguard.wording import some

POPULAR = """
aiofiles aiohttp aiosignal alembic annotated-types anyio arrow asgiref attrs babel bcrypt
beautifulsoup4 black boto3 build cachetools celery cattrs cffi charset-normalizer click cloudpickle
colorama coverage cryptography decorator distlib distro django dnspython docker docutils fastapi
filelock flake8 flask frozenlist fsspec gitpython google-api-core google-auth greenlet gunicorn h11
hatchling httpcore httpx isodate idna importlib-metadata iniconfig isort itsdangerous jinja2
jmespath joblib jsonschema kombu loguru markdown markdown-it-py markupsafe more-itertools multidict
networkx oauthlib openai opentelemetry-api opentelemetry-sdk packaging pathspec platformdirs pluggy
poetry-core prompt-toolkit psutil pyasn1 pydantic pydantic-core pygments pyjwt pyparsing pytest
python-dateutil python-dotenv pyyaml redis requests rich setuptools six sqlalchemy starlette
tenacity tomlkit tqdm typer urllib3 virtualenv werkzeug
"""


def modules(tree: Tree) -> dict[str, bool]:
    """Each module that is not private, and whether it is only compiled."""
    return {
        name: not (files.source or files.stub)
        for name, files in find_modules(Project(tree)).items()
        if "._" not in f".{name}" and (files.source or files.stub or files.is_compiled)
    }


def differences(name: str) -> str:
    try:
        index = Index(name, Readers())
        wheel = index.newest(None)
        files = (each for each in index.releases if each.version == wheel.version)
        sdist = next((each for each in files if not each.link.is_wheel), None)
        if not (sdist and wheel.link.is_wheel):
            return f"{name} {wheel.version}: has no wheel, or no sdist"
        built, source = modules(index.read(wheel)), modules(index.read(sdist))
    except SemverguardError as error:
        return f"{name}: {error}"
    parts = {
        "compiled by the build": [each for each in built.keys() - source if built[each]],
        "only in the wheel": [each for each in built.keys() - source if not built[each]],
        "only in the sdist": list(source.keys() - built),
    }
    told = "; ".join(f"{how}: {some(sorted(names))}" for how, names in parts.items() if names)
    return told and f"{name} {wheel.version}: {told}"


def main() -> None:
    names = sys.argv[1:] or POPULAR.split()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(differences, names))
    print(*filter(None, results), sep="\n")
    print(f"{results.count('')} of {len(names)} have the same modules in both")


if __name__ == "__main__":
    main()
