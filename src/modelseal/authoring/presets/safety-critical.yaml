requires:
  - {kind: dataset, via: trained-on}
  - {kind: code}
  - {kind: recipe}
  - {kind: hardware, via: ran-on}
  - {kind: compiler, via: ran-on}
evaluations:
  - kind: accuracy
    minCases: 1000
    maxAgeDays: 90
    thresholds:  # Put your own metrics and bounds here.
      - {metric: accuracy, min: 0.95}
      - {metric: accuracy, cohort: "*", min: 0.9}
quorum: 2
recovery: Required
onWithdrawal:
  deadlineSeconds: 60
