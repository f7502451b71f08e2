"""Running servers. Only `target` and `secrets` can be imported without the `live` extra."""
