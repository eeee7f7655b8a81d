from modelseal.core import codes
from tests import builder
from tests.system import serving


def test_the_bytes_of_a_withdrawn_record_stay_withdrawn_once_it_is_pruned(system, namespace):
    site = serving.Site(system.cluster, system.image, namespace)
    first, again = site.draft("r7"), site.draft("r8")
    again.nodes["source"].fields["content"] = first.content("source")
    system.cluster.apply([first.release(), builder.withdrawal(first.record("source"), namespace)])
    system.cluster.kubectl("wait", "--for=create", f"withdrawal/{namespace}.bytes", "--timeout=60s")
    system.cluster.kubectl("delete", "modelrelease/r7", f"--namespace={namespace}")
    system.cluster.apply(again.release())
    assert f"{namespace}.bytes" in site.await_reason(again, codes.Code.WITHDRAWN)["message"]
    assert codes.Code.WITHDRAWN in system.cluster.apply(again.deployment(), check=False).stderr
