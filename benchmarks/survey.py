"""List what the rarer major rules find in published releases, for someone to read and label.

python -m benchmarks.survey [NAME...]     It reads wheels from the package index.

The accuracy benchmark holds too few of these findings to judge the rules by. This compares the
first release of each of a project's last eight minor versions with the next, and installs nothing.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

from benchmarks import workshop
from semverguard.releases.index import Index
from semverguard.releases.readers import Readers

RULES = """
import-broken submodule-unloaded member-disabled hook-changed result-changed extra-removed
entry-point-removed
"""
# The rules have been narrowed on these, so an independent figure needs a new list.
PROJECTS = """
accelerate aiodns aioquic aiosmtplib aiortc aiomqtt aioredis albumentations ansible-lint
ansible-runner anytree apprise ariadne arviz asdf astral asyncpraw atlassian-python-api auth0-python
autobahn awkward azure-core azure-identity beartype behave betterproto bidict bqplot cachelib
catalogue cbor2 cerberus certbot chardet chromadb click-repl cloudpathlib commitizen confection
construct cyclonedx-python-lib datasets dbt-core delta-spark dependency-injector diffusers
discord-py distributed django-axes django-celery-beat django-debug-toolbar django-extensions
django-import-export django-ninja django-oauth-toolkit django-redis django-simple-history
django-tables2 drf-spectacular drf-yasg duckduckgo-search dvc-data elasticsearch-dsl emoji
eth-account eth-utils evaluate exchangelib faststream firebase-admin flask-appbuilder
flask-jwt-extended flask-limiter flask-migrate flask-security flask-smorest flask-socketio flax
folium fpdf2 geoalchemy2 geopandas gidgethub google-cloud-storage google-cloud-pubsub gradio-client
graphviz gspread gymnasium hishel holidays hupper ibis-framework icalendar imapclient injector
instructor intake ipympl jira jsonargparse jupyterhub jupytext kazoo kedro kopf langgraph libcst
libtmux lightning-utilities linkify-it-py livereload llama-index-core logbook mastodon-py mdformat
mdit-py-plugins mido mimesis mitmproxy mkdocs-autorefs mlxtend moviepy msal nats-py nbdime neo4j
netmiko nibabel nicegui nipype numpydoc odmantic openapi-core opensearch-py osmnx pandera param
patsy pdm peft pelican piccolo pipdeptree pipx plotnine poetry polyfactory prance pre-commit psygnal
pulp pyathena pybtex pydicom pydot pyee pyftpdlib pygls pyhanko pymongo-inmemory pyotp pypika pyro5
pyscaffold pysnmp pytest-bdd pytest-django pytest-html python-can python-jose python-pptx pyvisa
qrcode rich-click robotframework rocketry scapy schemathesis scikit-optimize sentence-transformers
simpy skl2onnx slack-bolt sphinx-autoapi sphinx-gallery sqlalchemy-utils sqlfluff sqlglot
sqlite-utils strawberry-graphql streamlink taskiq telethon testcontainers tifffile timm tldextract
torchmetrics transitions trino txtai vine watchfiles weasyprint web3 webauthn wsproto xdoctest
yamllint zarr
"""
_MINORS = 8


def _versions(name: str) -> list[str]:
    firsts: dict[tuple[int, int], str] = {}
    for version, link, _ in Index(name, Readers()).releases:
        if link.is_wheel and not (link.is_yanked or version.is_prerelease):
            firsts.setdefault((version.major, version.minor), str(version))
    return list(firsts.values())[-_MINORS:]


def _compared(name: str, old: str, new: str) -> dict[str, Any]:
    sides = [f"{name}=={old}", f"{name}=={new}"]
    command = [*workshop.product(), "diff", *sides, "--format", "json"]
    run = subprocess.run(command, cwd=workshop.WORK, capture_output=True, text=True)
    return {"error": run.stderr.strip()} if run.returncode else json.loads(run.stdout)


def _reports(name: str) -> dict[str, Any]:
    pairs = pairwise(_versions(name))
    return {f"{name} {old}..{new}": _compared(name, old, new) for old, new in pairs}


def main() -> None:
    workshop.WORK.mkdir(exist_ok=True)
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
