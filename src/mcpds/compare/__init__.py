"""From two contracts to findings: a rule id and facts for each edit."""
