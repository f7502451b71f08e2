"""One module per job, from revisions to a report. The commands and the Python API call these."""
