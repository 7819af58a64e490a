"""The type of a path that a user gives."""

import os

FilePath = str | os.PathLike[str]
