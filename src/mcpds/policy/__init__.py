"""From findings to a report: the catalog, configuration, waivers, versions and the gate."""
