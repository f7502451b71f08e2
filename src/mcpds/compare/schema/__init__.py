"""The schema engine: walk names each edit, prove decides it, witness shows it."""
