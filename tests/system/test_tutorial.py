"""The tutorial works as written. Only what needs Docker, or differs by cluster, is done for it."""

import pathlib
import uuid

from harness import images
from tests.system import manual


def test_the_tutorial_takes_a_hub_model_to_serving_withdrawal_and_audit(system, tmp_path):
    cluster, name = system.cluster, f"tutorial-{uuid.uuid4().hex[:8]}"
    images.build(cluster, images.REPOSITORY / "examples/tutorial", "router:1")
    reader = manual.Reader("tutorial.md", None, images.REPOSITORY, cluster.env)
    work = tmp_path / "router"

    reader.stand_in("REGISTRY=", REGISTRY=cluster.registry, WORK=str(work), NAMESPACE=name)
    reader.stand_in("python3 -m venv")
    reader.run_until("docker build")
    reader.stand_in("docker build", MODEL_PATH=cluster.put_on_node(work / "model", name))
    # A Withdrawal cannot be deleted, and the cluster may outlive this run.
    with pathlib.Path(work, "data/partner.csv").open("a") as partner:
        partner.write(f"repairs,Broken again after repair {int(name[-4:], 16)}\n")
    reader.finish()

    assert "router-r2" in (work / "report.html").read_text()
