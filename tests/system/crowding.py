"""Fitting dozens of model pods on one small node."""

import copy

from modelseal.core.binding import pincheck


def thrifty(workload):
    """The scheduler counts the pin check's CPU request for the pod's whole life, so ask for little."""
    spec = workload["spec"]["template"]["spec"]
    check = copy.deepcopy(pincheck.FREE_DEFAULTS)
    check["resources"]["requests"]["cpu"] = "10m"
    spec["initContainers"] = [next(iter(spec.get("initContainers", ())), {"name": pincheck.CONTAINER}) | check]
    return workload
