"""The services that the window, the worker and the command line share."""
