"""Print the tables of docs/speed.md."""

import argparse

from scripts.benchmark import library, processes, tasks

TABLES = {
    "peers": library.side_by_side,
    "sizes": library.sizes,
    "interfaces": library.interfaces,
    "threads": library.threads,
    "stages": library.stages,
    "tasks": tasks.tasks,
    "start": processes.start,
    "long": processes.long_text,
    "fit": processes.fit,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of: {', '.join(TABLES)}")
parser.add_argument("--largest", type=int, default=400_000, help="texts in the largest input")
options = parser.parse_args()
for name in options.tables or TABLES:
    TABLES[name](options.largest)
