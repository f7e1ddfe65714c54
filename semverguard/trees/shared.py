"""Trees that are read one after another, and have most of their files in common."""

from collections.abc import Iterable, Iterator

from semverguard.trees.tree import Tree


class SharedTree(Tree):
    """`tree`, with `blobs` to spare it what the trees before it have read.

    Blobs that `tree` lacks are dropped, so they never add up to much more than one tree.
    """

    def __init__(self, tree: Tree, blobs: dict[str, bytes]) -> None:
        self.label, self.prefix, self.paths = tree.label, tree.prefix, tree.paths
        self.unread, self.submodules = tree.unread, tree.submodules
        self._tree = tree
        self._blobs = blobs
        for content_id in blobs.keys() - map(tree.content_id, tree.paths):
            del blobs[content_id]

    def content_id(self, path: str) -> str:
        return self._tree.content_id(path)

    def is_ignored_above(self, path: str) -> bool:
        return self._tree.is_ignored_above(path)

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        wanted = [(path, self.content_id(path)) for path in paths]
        unread = {blob: path for path, blob in wanted if blob not in self._blobs}
        contents = self._tree.read_many(unread.values())
        for path, blob in wanted:
            while blob not in self._blobs:
                read, content = next(contents)
                self._blobs[self.content_id(read)] = content
            yield path, self._blobs[blob]
