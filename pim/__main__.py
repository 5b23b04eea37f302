"""The `pim` command. Ctrl+C is quiet even while the app is still being imported."""


def main() -> None:
    try:
        from pim import app

        app.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()
