"""The list of images that may run the pin check. Each version adds its own, and none is ever taken off."""

from modelseal import errors
from modelseal.core.binding import serving
from modelseal.kube import client, resources

NAME = "checker-images"


async def own_image(cluster: client.Client, home: str, named: str, pod_name: str) -> str:
    """By digest. If the chart names a tag, the kubelet knows what that was."""
    if serving.digest_of(named):
        return named
    pod = await cluster.get(resources.PODS, pod_name, home) or {}
    names = {each["name"] for each in pod.get("spec", {}).get("containers", ()) if each["image"] == named}
    for reported in pod.get("status", {}).get("containerStatuses", ()):
        image = reported.get("imageID", "").rpartition("://")[2]
        if reported["name"] in names and serving.digest_of(image):
            return str(image)
    raise errors.UnavailableError(f"pod {home}/{pod_name} reports no image digest; set the chart's image by digest")


async def add(cluster: client.Client, home: str, image: str) -> None:
    """The last is preferred, so a downgrade moves its image to the end."""
    found = await cluster.get(resources.RETENTIONS, NAME, home)
    listed = found["spec"].get("checkerImages", []) if found else []
    if listed[-1:] != [image]:
        spec = {"checkerImages": [*(each for each in listed if each != image), image]}
        if found:
            await cluster.replace(resources.RETENTIONS, found | {"spec": spec})
        else:
            await cluster.create(resources.RETENTIONS, {"metadata": {"name": NAME, "namespace": home}, "spec": spec})
