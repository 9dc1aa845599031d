"""The order of the steps, which the API and the command line share."""
