"""Repositories in each layout that git can make."""

import subprocess

import pytest

from support.scratch import Scratch

LAYOUTS = [
    "plain",
    "sha256",
    "reftable",
    "blobless",
    "treeless",
    "partial by hand",
    "linked worktree",
    "submodule",
    "sparse checkout",
    "sparse index",
    "split index",
    "many files",
]


def git_version():
    printed = subprocess.run(["git", "--version"], capture_output=True, text=True, check=True).stdout
    return tuple(int(number) for number in printed.split()[2].split(".")[:2])


def clone(source, name, *options):
    source.git("config", "uploadpack.allowFilter", "true")
    source.git("clone", *options, source.path.as_uri(), str(source.path.parent / name))
    return Scratch(source.path.parent / name)


def laid_out(layout, folder, fill):
    """A checkout in a layout, with the commits that `fill(repo)` makes. Sparse ones keep `server/`."""
    if layout == "reftable" and git_version() < (2, 45):
        pytest.skip("git is too old for reftable")
    formats = {"sha256": ["--object-format=sha256"], "reftable": ["--ref-format=reftable"]}
    folder.git("init", "--initial-branch=main", *formats.get(layout, []))
    fill(folder)
    match layout:
        case "blobless" | "treeless":
            return clone(folder, "clone", "--filter=" + ("blob:none" if layout == "blobless" else "tree:0"))
        case "partial by hand":
            folder = clone(folder, "clone", "--filter=blob:none")
            folder.git("config", "extensions.partialClone", "origin")
        case "linked worktree":
            folder.git("worktree", "add", "-b", "linked", "../linked")
            return Scratch(folder.path.parent / "linked")
        case "submodule":
            return Scratch(superproject(folder).path / "inner")
        case "sparse checkout" | "sparse index":
            sparse_index = "--sparse-index" if layout == "sparse index" else "--no-sparse-index"
            folder.git("sparse-checkout", "set", "--cone", sparse_index, "server")
        case "split index":
            folder.git("update-index", "--split-index")
        case "many files":
            folder.git("config", "feature.manyFiles", "true")
            folder.git("update-index", "--index-version=4")
    return folder


def superproject(inner):
    """A repository that has another as its submodule `inner`."""
    outer = Scratch(inner.path.parent / "outer")
    outer.git("init", "--initial-branch=main")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", inner.path.as_uri(), "inner")
    outer.commit(message="Add the submodule")
    return outer
