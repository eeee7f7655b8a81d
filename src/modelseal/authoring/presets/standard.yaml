requires:
  - {kind: dataset, via: trained-on}
  - {kind: code}
  - {kind: recipe}
evaluations:
  - kind: accuracy
    minCases: 100
    thresholds:  # Put your own metrics and bounds here.
      - {metric: accuracy, min: 0.8}
quorum: 1
recovery: Required
