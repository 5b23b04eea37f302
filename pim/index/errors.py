from pim.errors import PimError


class IndexNotReadyError(PimError):
    """The index is missing, damaged or still being rebuilt. The next `sync` in any process mends it."""

    def __str__(self) -> str:
        return "The search index is being rebuilt. Try again in a moment."
