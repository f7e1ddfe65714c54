"""A project's scripts from the cache, so that an unchanged tree is not followed twice."""

import hashlib
from collections.abc import Mapping

from msgspec import msgpack

from semverguard.model.scripts import Command
from semverguard.project.layout import ModuleFiles
from semverguard.source.cache import extractor_id
from semverguard.trees.cache import Cache
from semverguard.trees.tree import Tree


def scripts_of(
    tree: Tree, files: Mapping[str, ModuleFiles], targets: Mapping[str, str], cache: Cache | None
) -> dict[str, Command]:
    if not targets:
        return {}
    contents = [each.source and tree.content_id(each.source) for each in files.values()]
    key = hashlib.sha256(ascii((tree.prefix, targets, files, contents)).encode()).hexdigest()
    if cache and (found := cache.get_many(extractor_id(), [key])):
        return msgpack.decode(found[key], type=dict[str, Command])
    from semverguard.source.scripts.reading import read_scripts

    scripts = read_scripts(tree, files, targets)
    if cache:
        cache.put_many(extractor_id(), {key: msgpack.encode(scripts)})
    return scripts
