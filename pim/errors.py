"""One family of errors. The text of each is written for the user and names the cause."""


class PimError(Exception):
    """Something that the user can act on. Clients show its text, never a traceback."""


class LibraryError(PimError):
    """The library can't be opened or written."""


class DamagedLibraryError(LibraryError):
    """The database is damaged; a backup may help."""


class NotFoundError(PimError):
    """No such item, tag, feed or search."""


class FeedError(PimError):
    """A feed, page or image could not be fetched or read."""


class FormatError(PimError):
    """A file could not be imported or exported."""


class TooFewItemsError(PimError):
    """An analysis has too little to go on."""


class PluginError(PimError):
    """A plugin raised or hung. The arguments are its name and what happened."""

    def __str__(self) -> str:
        return f"The plugin “{self.args[0]}” was switched off until the next start: {self.args[1]}"


class CancelledError(PimError):
    """The user stopped a job. Raised by its `Progress`."""

    def __str__(self) -> str:
        return "Cancelled."
