"""``python -m sail``."""

from sail.cli import main

if __name__ == "__main__":
    main()
