"""What can be told about a pod from its object."""

import dataclasses
from collections.abc import Iterable
from datetime import datetime

from modelseal.core import clock, findings, restore, workloads
from modelseal.core.binding import pincheck
from modelseal.kube import client
from modelseal_operator import probes, status

_MESSAGE_CHARS = 600
_CANNOT_PULL = frozenset({"ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull"})


@dataclasses.dataclass(frozen=True)
class Pod:
    """The defaults are those of a healthy one."""

    name: str
    uid: str = ""
    bundle: str = ""
    created: datetime = clock.FOREVER
    phase: str = "Running"
    grace: int | None = None
    """The seconds that it was given to end, if it is being deleted."""
    controlled: bool = True
    ready: bool = True
    unschedulable: str = ""
    bound: bool = True
    checked: bool = True
    """Whether its pin check passed, or it has none."""
    pin_failure: str = ""
    pull_failure: str = ""
    restarts: int = 0
    probed: probes.Outcome = probes.PASSED

    @property
    def running(self) -> bool:
        """Whether it runs, or may yet."""
        return self.phase not in ("Succeeded", "Failed")

    @property
    def terminating(self) -> bool:
        return self.grace is not None

    @property
    def sound(self) -> bool:
        """Ready, and nothing is known against it."""
        return self.ready and self.bound and self.checked and not self.terminating and self.probed.passed is not False

    @property
    def good(self) -> bool:
        """Observed to be its bundle."""
        return self.sound and self.probed.passed is True

    @property
    def served(self) -> bool:
        """A batch pod may be done before anyone sees it ready."""
        return self.good or (self.phase == "Succeeded" and self.bound and self.checked)

    @property
    def trouble(self) -> str:
        """Why it is not good."""
        if self.pin_failure:
            return f"pod {self.name} failed its pin check: {self.pin_failure}"
        if self.pull_failure:
            return f"pod {self.name} cannot pull {self.pull_failure}"
        if self.unschedulable:
            return f"pod {self.name} cannot be scheduled: {self.unschedulable}"
        if not self.bound:
            return f"pod {self.name} does not bind to its bundle"
        return f"pod {self.name} {self.probed.message if self.ready and self.probed.message else 'is not ready'}"


def read(item: client.Object) -> Pod:
    """All but `bound` and `probed`, which take more than the object."""
    metadata, reported = item["metadata"], item.get("status", {})
    inits, mains = reported.get("initContainerStatuses", []), reported.get("containerStatuses", [])
    has_check = any(each["name"] == pincheck.CONTAINER for each in item["spec"].get("initContainers", ()))
    check: client.Object = next((each for each in inits if each["name"] == pincheck.CONTAINER), {})
    checked = not has_check or check.get("state", {}).get("terminated", {}).get("exitCode") == 0
    scheduled = status.condition(item, "PodScheduled")
    sidecars = {each["name"] for each in item["spec"].get("initContainers", ()) if each.get("restartPolicy")}
    return Pod(
        name=metadata["name"],
        uid=metadata["uid"],
        bundle=workloads.bundle_of(item),
        created=datetime.fromisoformat(metadata["creationTimestamp"]),
        phase=reported.get("phase", "Pending"),
        grace=metadata.get("deletionGracePeriodSeconds", 0) if "deletionTimestamp" in metadata else None,
        controlled=restore.controller(item) is not None,
        ready=status.holds(item, "Ready") is True,
        unschedulable=scheduled.get("message", "no node fits") if scheduled.get("reason") == "Unschedulable" else "",
        checked=checked,
        pin_failure="" if checked else exit_failure(check),
        pull_failure=_pull_failure([*inits, *mains]),
        restarts=sum(each["restartCount"] for each in (*mains, *(i for i in inits if i["name"] in sidecars))),
    )


def exit_failure(container: client.Object) -> str:
    """A failed container's last words, or ""."""
    for when in ("state", "lastState"):
        if (ended := container.get(when, {}).get("terminated")) and ended["exitCode"]:
            words = " ".join(ended.get("message", "").split()) or f"exit status {ended['exitCode']}"
            return findings.printable(words[:_MESSAGE_CHARS])
    return ""


def _pull_failure(containers: Iterable[client.Object]) -> str:
    stuck = (each for each in containers if each.get("state", {}).get("waiting", {}).get("reason") in _CANNOT_PULL)
    return next((str(each["image"]) for each in stuck), "")
