import json
import pathlib

import pytest
import yaml

from harness import processes, tools

RULES = pathlib.Path(__file__).parents[2] / "charts/modelseal/files/monitoring/rules.yaml"
DAY = 86_400
# For each alert: its metric, a value that is well, and one that is not.
CASES = {
    "RollbackNotReady": ("rollbacks_not_ready", 0, 1),
    "ExpiryNear": ("next_expiry_timestamp_seconds", 15 * DAY, 13 * DAY),
    "RollbackStuck": ("oldest_rollback_seconds", 600, 1_000),
    "WatchStale": ("watch_age_seconds", 10, 90),
    "CertificateNearExpiry": ("certificate_expiry_timestamp_seconds", 8 * DAY, 6 * DAY),
    "LedgerFilling": ("ledger_bytes", 60, 80),
}


@pytest.mark.parametrize("rule", yaml.safe_load(RULES.read_text())["groups"][0]["rules"], ids=lambda r: r["alert"])
def test_an_alert_fires_only_past_its_threshold(rule, tmp_path):
    tools.require("promtool")
    processes.run(["promtool", "check", "rules", RULES])
    metric, well, unwell = CASES[rule["alert"].removeprefix("Modelseal")]
    fired = [{"exp_labels": rule["labels"], "exp_annotations": rule["annotations"]}]
    tests = [
        {
            "interval": "1m",
            "input_series": [
                {"series": f"modelseal_{metric}", "values": f"{value}+0x30"},
                {"series": "modelseal_ledger_limit_bytes", "values": "100+0x30"},
            ],
            "alert_rule_test": [{"eval_time": "20m", "alertname": rule["alert"], "exp_alerts": alerts}],
        }
        for value, alerts in ((well, []), (unwell, fired))
    ]
    (tmp_path / "test.yaml").write_text(json.dumps({"rule_files": [str(RULES)], "tests": tests}))
    assert "SUCCESS" in processes.run(["promtool", "test", "rules", tmp_path / "test.yaml"]).stdout
