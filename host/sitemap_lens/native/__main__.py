import gc
import os

# Imports make many objects and no garbage, and the reader is waiting.
gc.set_threshold(200_000, 20, 100)
# Pydantic would look through every installed package for plugins.
os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"

from .server import main  # noqa: E402

main()
