# No image is published: build the Dockerfile, push it, and name it here (docs/install.md).
image:
  # Such as registry.example.com/modelseal.
  repository: ""
  # sha256:…, as the push printed it. It wins over the tag.
  digest: ""
  # For when you have no digest.
  tag: ""
  # Names of Secrets in the release's namespace.
  pullSecrets: []

# Install and upgrade the CRDs. They stay on uninstall, and so does all that they hold.
installCRDs: true

# Further kinds that hold pod templates, such as:
#   - {group: argoproj.io, version: v1alpha1, kind: Rollout, plural: rollouts, templatePaths: [spec.template]}
workloadKinds: []

webhook:
  # With fewer than two, a restart refuses new pods in the namespaces that opted in.
  replicas: 2
  # How long the API server waits for a verdict before it refuses.
  timeoutSeconds: 10
  # Memory grows with the number and size of releases (docs/performance.md).
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 1Gi}

operator:
  # One holds the Lease, and any others stand by.
  replicas: 1
  # How often a Job proves again that a rollback's images and files are still there.
  stagingSeconds: 3600
  # Memory grows with the number of releases and workloads (docs/performance.md).
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 1Gi}

certificates:
  # Who makes the webhook's certificate: operator, cert-manager, or secret (you).
  mode: operator
  # operator, cert-manager: how long a certificate lasts. It is replaced halfway through.
  lifetimeSeconds: 7776000
  # cert-manager: your own issuer, as {name, kind}. If empty, the chart makes a CA.
  issuerRef: {}
  # The Secret with tls.crt, tls.key and ca.crt, in the release's namespace.
  secretName: modelseal-webhook-tls
  # secret: the CA to trust, as PEM text. If empty, the operator publishes the Secret's ca.crt.
  caBundle: ""

networkPolicy:
  # Close every port but the webhook's and the metrics'.
  enabled: true
  # NetworkPolicy peers that may ask for verdicts. If empty, any: the API server's address differs by cluster.
  admissionFrom: []
  # NetworkPolicy peers that may read metrics. If empty, any.
  metricsFrom: []

monitoring:
  # Make a ServiceMonitor. Needs the Prometheus operator.
  serviceMonitor: false
  # Make a PrometheusRule with the alerts. Needs the Prometheus operator.
  rules: false
  # Make a ConfigMap with the dashboard, labelled for Grafana's sidecar.
  dashboard: false
  # Labels for those three, such as the one that your Prometheus selects by.
  labels: {}

# An existing PriorityClass. If empty, the chart makes one that outranks ordinary workloads.
priorityClassName: ""
# Where both servers may run.
nodeSelector: {}
# Taints that both servers tolerate.
tolerations: []
# Annotations for both servers' pods.
podAnnotations: {}
