"""From a model folder and an ordinary workload to manifests that the cluster admits."""
