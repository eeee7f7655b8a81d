"""`python -m benchmarks NAME --seed N` runs one benchmark and prints its figures as one last line of JSON."""

import argparse
import importlib
import importlib.util
import json


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("name", help="a module in benchmarks/, such as pins")
    parser.add_argument("--seed", type=int, default=1, help="generates the inputs (default: %(default)s)")
    options = parser.parse_args()

    module = f"benchmarks.{options.name}"
    if not options.name.isidentifier() or not importlib.util.find_spec(module):
        parser.error(f"there is no benchmark named {options.name!r}")
    figures = importlib.import_module(module).run(options.seed)
    print(json.dumps({"benchmark": options.name, "seed": options.seed, **figures}))


if __name__ == "__main__":
    main()
