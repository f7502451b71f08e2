"""The GitHub Action: `python -m mcpds.action`, set up by the environment that action.yml gives it."""
