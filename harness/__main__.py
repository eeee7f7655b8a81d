"""python -m harness: install the tools, or keep a cluster up between test runs."""

import argparse
import pathlib
import sys

from harness import clusters, errors, images, install, tools


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m harness")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("tools", help="install every program that the tests use")
    commands.add_parser("deploy", help="write deploy/modelseal.yaml from the chart")
    for name, purpose in [
        ("up", "start a cluster that outlives this command"),
        ("down", "stop it, leaving only its logs"),
        ("install", "build the image, and install or upgrade the chart there"),
    ]:
        commands.add_parser(name, help=purpose).add_argument("directory", type=pathlib.Path)
    args = parser.parse_args()

    if args.command == "tools":
        if missing := tools.install(*tools.EVERYTHING):
            print(f"Some tests will be left out, because {tools.explain(missing)}.", file=sys.stderr)
    elif args.command == "deploy":
        install.PLAIN.write_text(install.plain_yaml(), encoding="utf-8")
    elif args.command == "install":
        attached = clusters.attach(args.directory)
        install.install(attached, images.modelseal(attached))
    elif args.command == "up":
        started = clusters.start(args.directory, detach=True)
        print(f"export MODELSEAL_CLUSTER={started.directory} KUBECONFIG={started.kubeconfig}")
    else:
        clusters.attach(args.directory).stop()


if __name__ == "__main__":
    try:
        main()
    except (errors.UnavailableError, errors.HarnessError) as error:
        sys.exit(f"harness: {error}")
