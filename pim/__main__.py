"""The `pim` command. Ctrl+C is quiet even while the app is still being imported."""

import gc
import os


def tune() -> None:
    """Settings of the process, which must come before numpy is imported. The worker inherits the second."""
    # Start-up and imports make many objects and little garbage; the default looks every 700.
    gc.set_threshold(50_000)
    # numpy and scipy each bring a pool of threads, and on small matrices the two mostly wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def main() -> None:
    tune()
    try:
        from pim import app

        app.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
