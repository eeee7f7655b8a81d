"""Tests that run pods share one cluster and one install, and must leave both working."""

import uuid

import pytest

from harness import install


@pytest.fixture(scope="session")
def system(cluster, modelseal_image):
    """The cluster with the chart installed: `.cluster`, `.image` and `.home`."""
    return install.install(cluster, modelseal_image)


@pytest.fixture
def namespace(system):
    """The name of a fresh namespace, which has not opted in."""
    name = f"test-{uuid.uuid4().hex[:8]}"
    system.cluster.kubectl("create", "namespace", name)
    # No pod is admitted until the namespace has this account.
    system.cluster.kubectl("wait", "--for=create", "serviceaccount/default", f"--namespace={name}")
    yield name
    system.cluster.kubectl("delete", "namespace", name, "--ignore-not-found", "--wait=false")
