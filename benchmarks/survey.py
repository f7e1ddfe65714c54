"""List what the rarer major rules find in published releases, for someone to read and label.

python -m benchmarks.survey [NAME...]     It reads wheels from the package index.

The accuracy benchmark holds too few of these findings to judge the rules by. This compares the
first release of each of a project's last eight minor versions with the next, and installs nothing.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from typing import Any

from benchmarks import workshop
from semverguard.releases.index import Index
from semverguard.releases.request import Readers

RULES = """
import-broken submodule-unloaded member-disabled hook-changed result-changed extra-removed
entry-point-removed
"""
PROJECTS = """
aiobotocore aiocache aiokafka aio-pika aiomysql aiosqlite altair amqp apispec argcomplete
astor asttokens asyncssh authlib autopep8 bandit billiard blessed bottle cachecontrol channels
cherrypy cleo cloup cmd2 colorlog configargparse connexion cookiecutter copier croniter cssselect
cyclopts dacite databases dataclasses-json dateparser deepdiff dill diskcache django-allauth
django-filter django-environ django-storages dnslib dulwich dynaconf ecdsa elastic-transport
environs eventlet execnet fabric fakeredis fastapi-pagination feedparser fire flasgger flask-admin
flask-caching flask-cors flask-login flask-restx flask-wtf flit fonttools freezegun funcy furl
geopy gql graphene graphql-core h2 hatch html5lib httpie humanize hvac hydra-core hypercorn imageio
importlib-resources inflect ipykernel ipython ipywidgets jedi jsonpickle jupyter-core
jupyter-server jwcrypto kafka-python keyring ldap3 limits luigi mako mashumaro mongoengine mpmath
myst-parser narwhals nbclient nbconvert netaddr omegaconf optuna paho-mqtt papermill parsel parso
pdfminer-six pdfplumber pexpect pip-tools pkginfo plumbum pooch praw prettytable prometheus-client
pycodestyle pycparser pydash pydocstyle pyflakes pygithub pymodbus pymysql pynamodb pyopenssl
pyserial pytest-asyncio pytest-cov pytest-xdist python-docx python-engineio python-multipart
python-socketio questionary rdflib referencing requests-cache responses respx rope s3transfer
semver sentry-sdk sh smart-open sqlparse stevedore tablib tabulate tinydb toolz trimesh tweepy
twine typeguard urwid validators voluptuous waitress webob websocket-client xmlschema zeep
"""
_MINORS = 8


def _versions(name: str) -> list[str]:
    firsts: dict[tuple[int, int], str] = {}
    for version, link in Index(name, Readers()).releases:
        if link.is_wheel and not (link.is_yanked or version.is_prerelease):
            firsts.setdefault((version.major, version.minor), str(version))
    return list(firsts.values())[-_MINORS:]


def _compared(name: str, old: str, new: str) -> dict[str, Any]:
    sides = [f"{name}=={old}", f"{name}=={new}"]
    command = [*workshop.product(), "diff", *sides, "--format", "json"]
    run = subprocess.run(command, cwd=workshop.WORK, capture_output=True, text=True)
    return {"error": run.stderr.strip()} if run.returncode else json.loads(run.stdout)


def _reports(name: str) -> dict[str, Any]:
    product = workshop.digest(workshop.product())
    return {
        f"{name} {old}..{new}": workshop.remembered(
            f"survey/{product}/{name}-{old}-{new}", partial(_compared, name, old, new)
        )
        for old, new in pairwise(_versions(name))
    }


def main() -> None:
    names, pairs = sys.argv[1:] or PROJECTS.split(), 0
    with ThreadPoolExecutor(3) as pool:
        for reports in pool.map(_reports, names):
            for pair, report in reports.items():
                if "error" in report:
                    print(f"{pair} no report: {report['error']}", flush=True)
                    continue
                pairs += 1
                for change in report["changes"]:
                    if change["rule"] in RULES.split() and change["level"] == "major":
                        print(pair, change["rule"], change["symbol"], change["message"], flush=True)
    print(f"{pairs} pairs of {len(names)} projects")


if __name__ == "__main__":
    main()
