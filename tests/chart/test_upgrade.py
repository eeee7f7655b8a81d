import shutil

from harness import install

COLUMNS = "--output=jsonpath={.spec.versions[0].additionalPrinterColumns[*].name}"


def test_an_upgrade_updates_the_crds(server, tmp_path):
    newer = shutil.copytree(install.CHART, tmp_path / "chart")
    crd = newer / "files/crds/withdrawals.yaml"
    crd.write_text(crd.read_text().replace("- name: Reason", "- name: Cause"))
    try:
        server.helm("upgrade", install.RELEASE, newer, f"--namespace={install.HOME}", "--reuse-values")
        assert "Cause" in server.kubectl("get", "crd", "withdrawals.modelseal.dev", COLUMNS).stdout
    finally:
        server.kubectl("delete", "validatingwebhookconfiguration", "modelseal")
