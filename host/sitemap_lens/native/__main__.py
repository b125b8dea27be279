import gc

# Imports make many objects and no garbage, and the reader is waiting.
gc.set_threshold(200_000, 20, 100)

from .server import main  # noqa: E402

main()
