"""Releases: tags, the version in a spec, and changelogs."""
