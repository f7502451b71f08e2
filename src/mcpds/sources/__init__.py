"""Where the text of a spec comes from: files, git revisions and live servers."""
