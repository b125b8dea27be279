"""A module for each subject, with its requests, their replies, and a function for each."""

import importlib
import pkgutil

from ..host import HANDLERS

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f".{_module.name}", __name__)

__all__ = ["HANDLERS"]
