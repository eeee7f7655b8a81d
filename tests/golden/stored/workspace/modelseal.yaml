name: triage-r1
model: triage
workload: deployment.yaml
policy: policy.yaml
volumes:
  models: model
datasets:
  training:
    path: train.jsonl
    licence: MIT
  held-out: test.jsonl
code:
  trainer: train.sh
recipes:
  settings: hp
transformations:
  train:
    trainedOn: training
    code: trainer
    recipe: settings
    outputs: weights
    inputs: acme/base
heldOut: held-out
