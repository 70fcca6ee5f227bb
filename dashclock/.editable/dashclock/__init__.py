"""Stands in for the library after `pip install -e`, and replaces itself with the real package.

An editable install usually puts the package's parent folder on Python's path. That would expose
everything else in that folder too, such as a package called `game`. So it gets this folder instead.
"""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

spec = spec_from_file_location(__name__, Path(__file__).parents[2] / "__init__.py")
assert spec and spec.loader
sys.modules[__name__] = library = module_from_spec(spec)
spec.loader.exec_module(library)
