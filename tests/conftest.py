"""Fixtures that any test may use. See docs/development.md."""

import collections
import contextlib
import os
import pathlib
import textwrap

import hypothesis
import pytest

from harness import apiserver as apiservers
from harness import clusters, errors, images, tools

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("seeded")
tools.activate()

# These stop the servers or the node, or build images of their own. They take as long as all other tests with pods.
_DISRUPTIVE = {"test_availability", "test_chaos", "test_cluster", "test_demo", "test_install", "test_tutorial"}


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if "cluster" in item.fixturenames:
            item.add_marker("cluster")
        if "start_apiserver" in item.fixturenames:
            item.add_marker("apiserver")
        item.add_marker(pytest.mark.xdist_group(_lane(item)))


def _lane(item):
    """`make test` runs the lanes side by side, each in a process with its own cluster."""
    if "cluster" not in item.fixturenames:
        return "no-pods"
    return "disruptive" if item.path.stem in _DISRUPTIVE and not os.environ.get("MODELSEAL_CLUSTER") else "pods"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    with _skip_what_is_unavailable():
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    with _skip_what_is_unavailable():
        return (yield)


def pytest_terminal_summary(terminalreporter):
    left_out = collections.defaultdict(list)
    for report in terminalreporter.stats.get("skipped", []):
        left_out[report.longrepr[2].removeprefix("Skipped: ")].append(report.fspath)
    if left_out:
        terminalreporter.section("left out on this machine", yellow=True)
    for reason, paths in sorted(left_out.items(), key=lambda group: -len(group[1])):
        count = "1 test" if len(paths) == 1 else f"{len(paths)} tests"
        terminalreporter.line(f"{count} did not run, because {reason}.")
        terminalreporter.line(textwrap.indent(textwrap.fill(" ".join(sorted(set(paths))), 110), "    "))


@contextlib.contextmanager
def _skip_what_is_unavailable():
    try:
        yield
    except errors.UnavailableError as error:
        # CI must not pass by leaving tests out.
        if os.environ.get("CI") == "true":
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def start_apiserver(tmp_path_factory):
    """Start a private API server: `with start_apiserver(controllers=True, flags=[…]) as server:`."""
    with contextlib.ExitStack() as servers:
        yield lambda **options: servers.enter_context(apiservers.start(tmp_path_factory.mktemp("apiserver"), **options))


@pytest.fixture(scope="session")
def apiserver(start_apiserver):
    """The shared API server, with no controllers. Register webhooks only with a private one."""
    return start_apiserver()


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    with clusters.running(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture(scope="session")
def modelseal_image(cluster):
    """The work tree's image in the cluster's registry, by digest."""
    return images.modelseal(cluster)


@pytest.fixture(scope="session")
def samples():
    """Real files from other tools, which are not ours to commit."""
    default = images.REPOSITORY.parent / "shared" / "samples"
    path = pathlib.Path(os.environ.get("MODELSEAL_SAMPLES") or default)
    if not path.is_dir():
        pytest.skip("sample files from other tools are not part of this repository (MODELSEAL_SAMPLES names them)")
    return path
