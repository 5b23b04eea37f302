"""The worker process: its queue, progress and cancel."""
