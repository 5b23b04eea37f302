"""The `pim` command. Ctrl+C is quiet even while the app is still being imported."""

import gc


def main() -> None:
    # Start-up and imports make many objects and little garbage; the default looks every 700.
    gc.set_threshold(50_000)
    try:
        from pim import app

        app.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
