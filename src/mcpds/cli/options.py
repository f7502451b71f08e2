"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import typer

Revisions: TypeAlias = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="REVISIONS",
        help="A..B, A...B, A or two commits; or two of FILE, REV:PATH and - for standard input.",
        show_default=False,
    ),
]
Specs: TypeAlias = Annotated[
    list[Path] | None,
    typer.Option(
        "--spec", metavar="PATH", help="Only this spec, or those in this folder. May be given several times."
    ),
]
Staged: TypeAlias = Annotated[
    bool, typer.Option("--staged", "--cached", help="Take the index for the new revision.")
]
SinceRelease: TypeAlias = Annotated[
    bool, typer.Option("--since-release", help="Take the last release for the old revision.")
]
FailOn: TypeAlias = Annotated[
    list[str] | None,
    typer.Option(
        "--fail-on",
        metavar="WHAT",
        help="The mildest class that fails: breaking (the default), additive, cosmetic or never. "
        "Or a flag that fails too: model-facing, security, unproven or portability. "
        "May be given several times.",
    ),
]
Calls: TypeAlias = Annotated[
    Path | None,
    typer.Option("--calls", metavar="FILE", help="Count the recorded calls, one per line, that would break."),
]
Format: TypeAlias = Annotated[
    Literal["text", "json", "markdown", "github", "sarif", "gitlab", "junit", "html"],
    typer.Option(
        "--format", metavar="FORMAT", help="text, json, markdown, github, sarif, gitlab, junit or html."
    ),
]
Verbose: TypeAlias = Annotated[
    bool, typer.Option("--verbose", "-v", help="List cosmetic changes too, with every id and remedy.")
]
