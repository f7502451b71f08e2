"""From text to a validated, format-neutral contract."""
