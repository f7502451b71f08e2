"""A scratch folder in which tests write files and run real git and the real command."""

import json
import os
import subprocess
import sys

import yaml


class Scratch:
    def __init__(self, path):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        """Write bytes or text as they are, and anything else as the JSON or YAML that the name asks for."""
        if not isinstance(content, str | bytes):
            as_json = name.endswith(".json")
            content = json.dumps(content, indent=2) if as_json else yaml.safe_dump(content, sort_keys=False)
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, files=None, message="Edit", tag=None):
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        if tag:
            self.git("tag", tag)
        return self.git("rev-parse", "HEAD")

    def mcpds(self, *arguments, stdin="", cwd=".", env=None):
        done = subprocess.run(
            [sys.executable, "-m", "mcpds", *map(str, arguments)],
            cwd=self.path / cwd,
            input=stdin,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            check=False,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def report(self, *arguments, **options):
        """The exit code and the JSON report of a command."""
        done = self.mcpds(*arguments, "--format", "json", **options)
        assert done.stdout, done.stderr
        return done.returncode, json.loads(done.stdout)
