# Generated from charts/modelseal by `make generate`. docs/install.md says how to apply it.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: modelseal
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
value: 1000000000
description: No pod starts in a namespace under contract until modelseal's webhook runs.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: modelseal
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: modelseal
  policyTypes:
  - Ingress
  ingress:
  - ports:
    - protocol: TCP
      port: 8443
  - ports:
    - protocol: TCP
      port: 8080
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: modelseal-webhook
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: modelseal
      app.kubernetes.io/component: webhook
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: modelseal-webhook
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: modelseal-operator
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: modelseal-operator
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - closurecontracts
  - trustpolicies
  - withdrawals
  - judgements
  - modelreleases
  - lineagepacks
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - modelseal.dev
  resources:
  - modelendpoints
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - modelseal.dev
  resources:
  - modelreleases/status
  - modelendpoints/status
  - modelrollbacks/status
  - withdrawals/status
  - judgements/status
  verbs:
  - get
  - patch
- apiGroups:
  - modelseal.dev
  resources:
  - withdrawals
  verbs:
  - create
- apiGroups:
  - modelseal.dev
  resources:
  - modelrollbacks
  verbs:
  - get
  - list
  - watch
  - create
  - delete
- apiGroups:
  - ''
  resources:
  - replicationcontrollers
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - apps
  resources:
  - deployments
  - replicasets
  - statefulsets
  - daemonsets
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - batch
  resources:
  - jobs
  - cronjobs
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - ''
  resources:
  - configmaps
  verbs:
  - get
  - list
  - watch
  - create
  - delete
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - get
  - list
  - watch
  - delete
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - deployments/status
  - replicasets/status
  verbs:
  - patch
- apiGroups:
  - modelseal.dev
  resources:
  - modelendpoints/finalizers
  verbs:
  - update
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - create
  - update
  - delete
- apiGroups:
  - ''
  resources:
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - update
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
- apiGroups:
  - ''
  resources:
  - persistentvolumeclaims
  verbs:
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - events
  verbs:
  - create
- apiGroups:
  - wgpolicyk8s.io
  resources:
  - policyreports
  verbs:
  - get
  - list
  - create
  - patch
  - delete
- apiGroups:
  - admissionregistration.k8s.io
  resources:
  - validatingwebhookconfigurations
  resourceNames:
  - modelseal
  verbs:
  - get
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: modelseal-auditor
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - closurecontracts
  - trustpolicies
  - withdrawals
  - judgements
  - modelreleases
  - lineagepacks
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - replicationcontrollers
  verbs:
  - get
  - list
- apiGroups:
  - apps
  resources:
  - deployments
  - replicasets
  - statefulsets
  - daemonsets
  verbs:
  - get
  - list
- apiGroups:
  - batch
  resources:
  - jobs
  - cronjobs
  verbs:
  - get
  - list
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - get
  - list
- apiGroups:
  - modelseal.dev
  resources:
  - modelendpoints
  - modelrollbacks
  - retentions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - modelseal.dev
  resources:
  - ledgersegments
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: modelseal-release-author
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - modelreleases
  - lineagepacks
  - modelendpoints
  - modelrollbacks
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - update
  - delete
- apiGroups:
  - modelseal.dev
  resources:
  - modelendpoints/scale
  verbs:
  - get
  - patch
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: modelseal-withdrawer
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - closurecontracts
  - trustpolicies
  - withdrawals
  - judgements
  - modelreleases
  - lineagepacks
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - replicationcontrollers
  verbs:
  - get
  - list
- apiGroups:
  - apps
  resources:
  - deployments
  - replicasets
  - statefulsets
  - daemonsets
  verbs:
  - get
  - list
- apiGroups:
  - batch
  resources:
  - jobs
  - cronjobs
  verbs:
  - get
  - list
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - get
  - list
- apiGroups:
  - modelseal.dev
  resources:
  - modelendpoints
  - modelrollbacks
  - retentions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - modelseal.dev
  resources:
  - withdrawals
  - judgements
  verbs:
  - create
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: modelseal-policy-admin
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - closurecontracts
  - trustpolicies
  - withdrawals
  - judgements
  - modelreleases
  - lineagepacks
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - replicationcontrollers
  verbs:
  - get
  - list
- apiGroups:
  - apps
  resources:
  - deployments
  - replicasets
  - statefulsets
  - daemonsets
  verbs:
  - get
  - list
- apiGroups:
  - batch
  resources:
  - jobs
  - cronjobs
  verbs:
  - get
  - list
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - get
  - list
- apiGroups:
  - modelseal.dev
  resources:
  - modelendpoints
  - modelrollbacks
  - retentions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - modelseal.dev
  resources:
  - closurecontracts
  - trustpolicies
  - judgements
  verbs:
  - create
  - patch
  - update
  - delete
- apiGroups:
  - modelseal.dev
  resources:
  - closurecontracts
  verbs:
  - unbind
- apiGroups:
  - modelseal.dev
  resources:
  - ledgersegments
  verbs:
  - get
  - list
  - delete
  - prune
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: modelseal-restorer
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - withdrawals
  - retentions
  - lineagepacks
  - ledgersegments
  verbs:
  - get
  - create
  - restore
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: modelseal-webhook
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - closurecontracts
  - trustpolicies
  - withdrawals
  - judgements
  - modelreleases
  - lineagepacks
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - pods
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: modelseal-webhook
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: modelseal-webhook
subjects:
- kind: ServiceAccount
  name: modelseal-webhook
  namespace: modelseal-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: modelseal-operator
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: modelseal-operator
subjects:
- kind: ServiceAccount
  name: modelseal-operator
  namespace: modelseal-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: modelseal-operator
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - retentions
  - lineagepacks
  - ledgersegments
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - delete
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - create
  - update
- apiGroups:
  - ''
  resources:
  - secrets
  resourceNames:
  - modelseal-ledger-key
  - modelseal-webhook-tls
  verbs:
  - get
- apiGroups:
  - ''
  resources:
  - secrets
  resourceNames:
  - modelseal-webhook-tls
  verbs:
  - update
- apiGroups:
  - ''
  resources:
  - secrets
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: modelseal-webhook
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
rules:
- apiGroups:
  - modelseal.dev
  resources:
  - retentions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ''
  resources:
  - secrets
  resourceNames:
  - modelseal-webhook-tls
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: modelseal-webhook
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: modelseal-webhook
subjects:
- kind: ServiceAccount
  name: modelseal-webhook
  namespace: modelseal-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: modelseal-operator
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: modelseal-operator
subjects:
- kind: ServiceAccount
  name: modelseal-operator
  namespace: modelseal-system
---
apiVersion: v1
kind: Service
metadata:
  name: modelseal-metrics
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
    app.kubernetes.io/component: metrics
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: modelseal
  ports:
  - name: metrics
    port: 8080
    targetPort: metrics
---
apiVersion: v1
kind: Service
metadata:
  name: modelseal-webhook
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  selector:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/component: webhook
  ports:
  - name: https
    port: 443
    targetPort: https
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: modelseal-operator
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: modelseal
      app.kubernetes.io/component: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: modelseal
        app.kubernetes.io/component: operator
    spec:
      serviceAccountName: modelseal-operator
      priorityClassName: modelseal
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: modelseal
            app.kubernetes.io/component: operator
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: modelseal
            app.kubernetes.io/component: operator
      volumes:
      - name: tmp
        emptyDir:
          medium: Memory
          sizeLimit: 64Mi
      containers:
      - name: operator
        ports:
        - name: metrics
          containerPort: 8080
        image: modelseal.invalid/image:unset
        command:
        - modelseal-operator
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 100m
            memory: 192Mi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        startupProbe:
          httpGet:
            path: /healthz
            port: metrics
          periodSeconds: 1
          timeoutSeconds: 5
          failureThreshold: 300
        livenessProbe:
          httpGet:
            path: /healthz
            port: metrics
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: metrics
          periodSeconds: 2
          timeoutSeconds: 5
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: MODELSEAL_NAMESPACE
          value: modelseal-system
        - name: MODELSEAL_IMAGE
          value: modelseal.invalid/image:unset
        - name: MODELSEAL_WORKLOAD_KINDS
          value: '[]'
        - name: MODELSEAL_TLS_SECRET
          value: modelseal-webhook-tls
        - name: MODELSEAL_CERTIFICATES
          value: issue
        - name: MODELSEAL_CERTIFICATE_SECONDS
          value: '7776000'
        - name: MODELSEAL_STAGING_SECONDS
          value: '3600'
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: modelseal-webhook
  namespace: modelseal-system
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: modelseal
      app.kubernetes.io/component: webhook
  template:
    metadata:
      labels:
        app.kubernetes.io/name: modelseal
        app.kubernetes.io/component: webhook
    spec:
      serviceAccountName: modelseal-webhook
      priorityClassName: modelseal
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
      - topologyKey: kubernetes.io/hostname
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: modelseal
            app.kubernetes.io/component: webhook
      - topologyKey: topology.kubernetes.io/zone
        maxSkew: 1
        whenUnsatisfiable: ScheduleAnyway
        matchLabelKeys:
        - pod-template-hash
        labelSelector:
          matchLabels:
            app.kubernetes.io/name: modelseal
            app.kubernetes.io/component: webhook
      volumes:
      - name: tmp
        emptyDir:
          medium: Memory
          sizeLimit: 64Mi
      containers:
      - name: webhook
        ports:
        - name: https
          containerPort: 8443
        - name: metrics
          containerPort: 8080
        image: modelseal.invalid/image:unset
        command:
        - modelseal-webhook
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 100m
            memory: 192Mi
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities:
            drop:
            - ALL
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - name: tmp
          mountPath: /tmp
        startupProbe:
          httpGet:
            path: /healthz
            port: metrics
          periodSeconds: 1
          timeoutSeconds: 5
          failureThreshold: 300
        livenessProbe:
          httpGet:
            path: /healthz
            port: metrics
          timeoutSeconds: 10
          failureThreshold: 6
        readinessProbe:
          httpGet:
            path: /readyz
            port: metrics
          periodSeconds: 2
          timeoutSeconds: 5
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: MODELSEAL_NAMESPACE
          value: modelseal-system
        - name: MODELSEAL_IMAGE
          value: modelseal.invalid/image:unset
        - name: MODELSEAL_WORKLOAD_KINDS
          value: '[]'
        - name: MODELSEAL_TLS_SECRET
          value: modelseal-webhook-tls
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: modelseal-withdrawals
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - modelseal.dev
      apiVersions:
      - '*'
      resources:
      - withdrawals
      operations:
      - CREATE
      - UPDATE
      - DELETE
  validations:
  - expression: request.operation != 'DELETE'
    reason: Forbidden
    message: A Withdrawal cannot be deleted. To lift it, apply a Judgement with a signed reinstatement.
  - expression: request.operation != 'UPDATE' || object.spec == oldObject.spec
    reason: Forbidden
    message: A Withdrawal's spec cannot be edited. Create another, or lift this one with a signed reinstatement.
  - expression: request.operation != 'CREATE' || object.spec.?requestedBy.orValue(request.userInfo.username) == request.userInfo.username
      || authorizer.requestResource.check('restore').allowed()
    reason: Forbidden
    messageExpression: '''spec.requestedBy must be the user who creates it. Leave it out, or set it to '' + request.userInfo.username'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: modelseal-namespaces
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: modelseal.dev/contract
        operator: Exists
    resourceRules:
    - apiGroups:
      - ''
      apiVersions:
      - v1
      resources:
      - namespaces
      - namespaces/status
      - namespaces/finalize
      operations:
      - CREATE
      - UPDATE
  variables:
  - name: before
    expression: 'oldObject == null ? optional.none() : oldObject.metadata.?labels[?''modelseal.dev/contract'']'
  - name: after
    expression: object.metadata.?labels[?'modelseal.dev/contract']
  validations:
  - expression: '!variables.before.hasValue() || variables.after == variables.before || authorizer.group(''modelseal.dev'').resource(''closurecontracts'')
      .name(variables.before.value()).check(''unbind'').allowed()'
    reason: Forbidden
    message: Changing or removing the label modelseal.dev/contract needs the verb unbind on the present ClosureContract. Ask
      someone with the role modelseal-policy-admin.
  - expression: '!(object.metadata.name in [''kube-system'', ''modelseal-system'']) || !variables.after.hasValue() || variables.after
      == variables.before'
    reason: Forbidden
    message: 'kube-system and modelseal-system cannot opt in: their pods must be able to start while the webhook is down.
      Serve models from another namespace.'
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: modelseal-records
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - modelseal.dev
      apiVersions:
      - '*'
      resources:
      - retentions
      - ledgersegments
      - lineagepacks
      operations:
      - CREATE
      - UPDATE
      - DELETE
  validations:
  - expression: request.namespace == 'modelseal-system' || request.resource.resource == 'lineagepacks' || request.operation
      == 'DELETE'
    reason: Forbidden
    message: Retentions and LedgerSegments exist only in modelseal-system, where the operator writes them.
  - expression: request.namespace != 'modelseal-system' || request.userInfo.username == 'system:serviceaccount:modelseal-system:modelseal-operator'
      || (request.operation == 'CREATE' && authorizer.requestResource.check('restore').allowed()) || (request.operation ==
      'DELETE' && request.resource.resource == 'ledgersegments' && authorizer.requestResource.check('prune').allowed())
    reason: Forbidden
    message: Only the operator writes Retentions, LedgerSegments and LineagePacks in modelseal-system. Creating them from
      a backup needs the role modelseal-restorer, and pruning the ledger modelseal-policy-admin.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: modelseal-scheduling
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - key: modelseal.dev/contract
        operator: Exists
    resourceRules:
    - apiGroups:
      - ''
      apiVersions:
      - v1
      resources:
      - bindings
      - pods/binding
      operations:
      - CREATE
  validations:
  - expression: '!object.metadata.?annotations.orValue({}).exists(key, key.startsWith(''modelseal.dev/''))'
    reason: Forbidden
    message: A Binding cannot set a pod's modelseal.dev annotations. Leave them out, or replace the pod.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: modelseal-withdrawals
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: modelseal-withdrawals
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: modelseal-namespaces
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: modelseal-namespaces
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: modelseal-scheduling
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: modelseal-scheduling
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: modelseal-records
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/version: 0.1.0
spec:
  policyName: modelseal-records
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: modelseal
  labels:
    app.kubernetes.io/name: modelseal
    app.kubernetes.io/instance: modelseal
webhooks:
- name: workloads.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
    - key: modelseal.dev/contract
      operator: Exists
  rules:
  - operations:
    - CREATE
    apiGroups:
    - ''
    apiVersions:
    - v1
    resources:
    - pods
    scope: Namespaced
  - operations:
    - CREATE
    apiGroups:
    - ''
    apiVersions:
    - v1
    resources:
    - replicationcontrollers
    scope: Namespaced
  - operations:
    - CREATE
    apiGroups:
    - apps
    apiVersions:
    - v1
    resources:
    - daemonsets
    - deployments
    - replicasets
    - statefulsets
    scope: Namespaced
  - operations:
    - CREATE
    apiGroups:
    - batch
    apiVersions:
    - v1
    resources:
    - jobs
    scope: Namespaced
  - operations:
    - CREATE
    apiGroups:
    - batch
    apiVersions:
    - v1
    resources:
    - cronjobs
    scope: Namespaced
  - operations:
    - CONNECT
    apiGroups:
    - ''
    apiVersions:
    - v1
    resources:
    - pods/exec
    - pods/attach
    scope: Namespaced
- name: pods.updates.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
    - key: modelseal.dev/contract
      operator: Exists
  rules:
  - operations:
    - UPDATE
    apiGroups:
    - ''
    apiVersions:
    - v1
    resources:
    - pods
    - pods/status
    - pods/ephemeralcontainers
    - pods/resize
    scope: Namespaced
  matchConditions:
  - name: changes-a-bound-field
    expression: "[object].exists(a, [oldObject].exists(b, a != b && (\n  ['modelseal.dev/bundle', 'modelseal.dev/inputs'].exists(k,\n\
      \    a.?metadata.?annotations[?k] != b.?metadata.?annotations[?k])\n  || [a.?spec.orValue({})].exists(s, [b.?spec.orValue({})].exists(t,\n\
      \    (s != t && !(\n      (s.all(k, k in [\"activeDeadlineSeconds\",\"affinity\",\"automountServiceAccountToken\",\"\
      hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\",\"nodeName\",\"nodeSelector\",\"os\",\"overhead\"\
      ,\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\",\"resourceClaims\",\"resources\",\"restartPolicy\"\
      ,\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\",\"serviceAccountName\",\"setHostnameAsFQDN\"\
      ,\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\",\"containers\",\"initContainers\"\
      ,\"securityContext\"] || (k in t && s[k] == t[k]))\n        && t.all(k, k in [\"activeDeadlineSeconds\",\"affinity\"\
      ,\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\",\"nodeName\"\
      ,\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\",\"\
      resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || k in s))\n      && s.?securityContext.?sysctls == t.?securityContext.?sysctls\n\
      \      && ['initContainers', 'containers'].all(f,\n        s[?f].orValue([]).map(c, c.name) == t[?f].orValue([]).map(c,\
      \ c.name)\n        && s[?f].orValue([]).all(c, t[f].exists(d, c.name == d.name\n          && c.?livenessProbe.?exec\
      \ == d.?livenessProbe.?exec\n          && c.?readinessProbe.?exec == d.?readinessProbe.?exec\n          && c.?startupProbe.?exec\
      \ == d.?startupProbe.?exec\n          && c.?securityContext.?privileged == d.?securityContext.?privileged\n        \
      \  && c.?securityContext.?procMount == d.?securityContext.?procMount\n          && c.?securityContext.?capabilities.?add\
      \ == d.?securityContext.?capabilities.?add\n          && (c.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\"\
      ,\"resources\",\"terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"\
      ] || (k in d && c[k] == d[k]))\n  && d.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\",\"resources\",\"\
      terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"] || k in c))\n\
      \    )))))\n    || ((a.?metadata.?labels != b.?metadata.?labels || a.?metadata.?annotations != b.?metadata.?annotations)\
      \ && (\n      ['initContainers', 'containers'].exists(f, s[?f].orValue([]).exists(c, c.?env.orValue([]).exists(e,\n\
      \        [e.?valueFrom.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p, size(p) == 3 && (p[0] == 'metadata.labels['\n\
      \          ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n          : a.?metadata.?annotations[?p[1]] !=\
      \ b.?metadata.?annotations[?p[1]])))))\n      || s.?volumes.orValue([]).exists(v, ([v] + v.?projected.?sources.orValue([])).exists(w,\n\
      \        w.?downwardAPI.?items.orValue([]).exists(i,\n          [i.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p,\
      \ size(p) == 3 && (p[0] == 'metadata.labels['\n            ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n\
      \            : a.?metadata.?annotations[?p[1]] != b.?metadata.?annotations[?p[1]])))))\n    ))\n  ))\n)))"
- name: replicationcontrollers.updates.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
    - key: modelseal.dev/contract
      operator: Exists
  rules:
  - operations:
    - UPDATE
    apiGroups:
    - ''
    apiVersions:
    - v1
    resources:
    - replicationcontrollers
    scope: Namespaced
  matchConditions:
  - name: changes-a-bound-field
    expression: "[object.?spec.?template.orValue({})].exists(a, [oldObject.?spec.?template.orValue({})].exists(b, a != b &&\
      \ (\n  ['modelseal.dev/bundle', 'modelseal.dev/inputs'].exists(k,\n    a.?metadata.?annotations[?k] != b.?metadata.?annotations[?k])\n\
      \  || [a.?spec.orValue({})].exists(s, [b.?spec.orValue({})].exists(t,\n    (s != t && !(\n      (s.all(k, k in [\"activeDeadlineSeconds\"\
      ,\"affinity\",\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\"\
      ,\"nodeName\",\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\"\
      ,\"resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || (k in t && s[k] == t[k]))\n        && t.all(k, k in [\"activeDeadlineSeconds\"\
      ,\"affinity\",\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\"\
      ,\"nodeName\",\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\"\
      ,\"resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || k in s))\n      && s.?securityContext.?sysctls == t.?securityContext.?sysctls\n\
      \      && ['initContainers', 'containers'].all(f,\n        s[?f].orValue([]).map(c, c.name) == t[?f].orValue([]).map(c,\
      \ c.name)\n        && s[?f].orValue([]).all(c, t[f].exists(d, c.name == d.name\n          && c.?livenessProbe.?exec\
      \ == d.?livenessProbe.?exec\n          && c.?readinessProbe.?exec == d.?readinessProbe.?exec\n          && c.?startupProbe.?exec\
      \ == d.?startupProbe.?exec\n          && c.?securityContext.?privileged == d.?securityContext.?privileged\n        \
      \  && c.?securityContext.?procMount == d.?securityContext.?procMount\n          && c.?securityContext.?capabilities.?add\
      \ == d.?securityContext.?capabilities.?add\n          && (c.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\"\
      ,\"resources\",\"terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"\
      ] || (k in d && c[k] == d[k]))\n  && d.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\",\"resources\",\"\
      terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"] || k in c))\n\
      \    )))))\n    || ((a.?metadata.?labels != b.?metadata.?labels || a.?metadata.?annotations != b.?metadata.?annotations)\
      \ && (\n      ['initContainers', 'containers'].exists(f, s[?f].orValue([]).exists(c, c.?env.orValue([]).exists(e,\n\
      \        [e.?valueFrom.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p, size(p) == 3 && (p[0] == 'metadata.labels['\n\
      \          ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n          : a.?metadata.?annotations[?p[1]] !=\
      \ b.?metadata.?annotations[?p[1]])))))\n      || s.?volumes.orValue([]).exists(v, ([v] + v.?projected.?sources.orValue([])).exists(w,\n\
      \        w.?downwardAPI.?items.orValue([]).exists(i,\n          [i.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p,\
      \ size(p) == 3 && (p[0] == 'metadata.labels['\n            ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n\
      \            : a.?metadata.?annotations[?p[1]] != b.?metadata.?annotations[?p[1]])))))\n    ))\n  ))\n)))"
- name: apps.updates.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
    - key: modelseal.dev/contract
      operator: Exists
  rules:
  - operations:
    - UPDATE
    apiGroups:
    - apps
    apiVersions:
    - v1
    resources:
    - daemonsets
    - deployments
    - replicasets
    - statefulsets
    scope: Namespaced
  matchConditions:
  - name: changes-a-bound-field
    expression: "[object.?spec.?template.orValue({})].exists(a, [oldObject.?spec.?template.orValue({})].exists(b, a != b &&\
      \ (\n  ['modelseal.dev/bundle', 'modelseal.dev/inputs'].exists(k,\n    a.?metadata.?annotations[?k] != b.?metadata.?annotations[?k])\n\
      \  || [a.?spec.orValue({})].exists(s, [b.?spec.orValue({})].exists(t,\n    (s != t && !(\n      (s.all(k, k in [\"activeDeadlineSeconds\"\
      ,\"affinity\",\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\"\
      ,\"nodeName\",\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\"\
      ,\"resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || (k in t && s[k] == t[k]))\n        && t.all(k, k in [\"activeDeadlineSeconds\"\
      ,\"affinity\",\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\"\
      ,\"nodeName\",\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\"\
      ,\"resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || k in s))\n      && s.?securityContext.?sysctls == t.?securityContext.?sysctls\n\
      \      && ['initContainers', 'containers'].all(f,\n        s[?f].orValue([]).map(c, c.name) == t[?f].orValue([]).map(c,\
      \ c.name)\n        && s[?f].orValue([]).all(c, t[f].exists(d, c.name == d.name\n          && c.?livenessProbe.?exec\
      \ == d.?livenessProbe.?exec\n          && c.?readinessProbe.?exec == d.?readinessProbe.?exec\n          && c.?startupProbe.?exec\
      \ == d.?startupProbe.?exec\n          && c.?securityContext.?privileged == d.?securityContext.?privileged\n        \
      \  && c.?securityContext.?procMount == d.?securityContext.?procMount\n          && c.?securityContext.?capabilities.?add\
      \ == d.?securityContext.?capabilities.?add\n          && (c.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\"\
      ,\"resources\",\"terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"\
      ] || (k in d && c[k] == d[k]))\n  && d.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\",\"resources\",\"\
      terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"] || k in c))\n\
      \    )))))\n    || ((a.?metadata.?labels != b.?metadata.?labels || a.?metadata.?annotations != b.?metadata.?annotations)\
      \ && (\n      ['initContainers', 'containers'].exists(f, s[?f].orValue([]).exists(c, c.?env.orValue([]).exists(e,\n\
      \        [e.?valueFrom.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p, size(p) == 3 && (p[0] == 'metadata.labels['\n\
      \          ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n          : a.?metadata.?annotations[?p[1]] !=\
      \ b.?metadata.?annotations[?p[1]])))))\n      || s.?volumes.orValue([]).exists(v, ([v] + v.?projected.?sources.orValue([])).exists(w,\n\
      \        w.?downwardAPI.?items.orValue([]).exists(i,\n          [i.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p,\
      \ size(p) == 3 && (p[0] == 'metadata.labels['\n            ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n\
      \            : a.?metadata.?annotations[?p[1]] != b.?metadata.?annotations[?p[1]])))))\n    ))\n  ))\n)))"
- name: jobs.updates.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
    - key: modelseal.dev/contract
      operator: Exists
  rules:
  - operations:
    - UPDATE
    apiGroups:
    - batch
    apiVersions:
    - v1
    resources:
    - jobs
    scope: Namespaced
  matchConditions:
  - name: changes-a-bound-field
    expression: "[object.?spec.?template.orValue({})].exists(a, [oldObject.?spec.?template.orValue({})].exists(b, a != b &&\
      \ (\n  ['modelseal.dev/bundle', 'modelseal.dev/inputs'].exists(k,\n    a.?metadata.?annotations[?k] != b.?metadata.?annotations[?k])\n\
      \  || [a.?spec.orValue({})].exists(s, [b.?spec.orValue({})].exists(t,\n    (s != t && !(\n      (s.all(k, k in [\"activeDeadlineSeconds\"\
      ,\"affinity\",\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\"\
      ,\"nodeName\",\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\"\
      ,\"resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || (k in t && s[k] == t[k]))\n        && t.all(k, k in [\"activeDeadlineSeconds\"\
      ,\"affinity\",\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\"\
      ,\"nodeName\",\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\"\
      ,\"resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || k in s))\n      && s.?securityContext.?sysctls == t.?securityContext.?sysctls\n\
      \      && ['initContainers', 'containers'].all(f,\n        s[?f].orValue([]).map(c, c.name) == t[?f].orValue([]).map(c,\
      \ c.name)\n        && s[?f].orValue([]).all(c, t[f].exists(d, c.name == d.name\n          && c.?livenessProbe.?exec\
      \ == d.?livenessProbe.?exec\n          && c.?readinessProbe.?exec == d.?readinessProbe.?exec\n          && c.?startupProbe.?exec\
      \ == d.?startupProbe.?exec\n          && c.?securityContext.?privileged == d.?securityContext.?privileged\n        \
      \  && c.?securityContext.?procMount == d.?securityContext.?procMount\n          && c.?securityContext.?capabilities.?add\
      \ == d.?securityContext.?capabilities.?add\n          && (c.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\"\
      ,\"resources\",\"terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"\
      ] || (k in d && c[k] == d[k]))\n  && d.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\",\"resources\",\"\
      terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"] || k in c))\n\
      \    )))))\n    || ((a.?metadata.?labels != b.?metadata.?labels || a.?metadata.?annotations != b.?metadata.?annotations)\
      \ && (\n      ['initContainers', 'containers'].exists(f, s[?f].orValue([]).exists(c, c.?env.orValue([]).exists(e,\n\
      \        [e.?valueFrom.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p, size(p) == 3 && (p[0] == 'metadata.labels['\n\
      \          ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n          : a.?metadata.?annotations[?p[1]] !=\
      \ b.?metadata.?annotations[?p[1]])))))\n      || s.?volumes.orValue([]).exists(v, ([v] + v.?projected.?sources.orValue([])).exists(w,\n\
      \        w.?downwardAPI.?items.orValue([]).exists(i,\n          [i.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p,\
      \ size(p) == 3 && (p[0] == 'metadata.labels['\n            ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n\
      \            : a.?metadata.?annotations[?p[1]] != b.?metadata.?annotations[?p[1]])))))\n    ))\n  ))\n)))"
- name: cronjobs.updates.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
    - key: modelseal.dev/contract
      operator: Exists
  rules:
  - operations:
    - UPDATE
    apiGroups:
    - batch
    apiVersions:
    - v1
    resources:
    - cronjobs
    scope: Namespaced
  matchConditions:
  - name: changes-a-bound-field
    expression: "[object.?spec.?jobTemplate.?spec.?template.orValue({})].exists(a, [oldObject.?spec.?jobTemplate.?spec.?template.orValue({})].exists(b,\
      \ a != b && (\n  ['modelseal.dev/bundle', 'modelseal.dev/inputs'].exists(k,\n    a.?metadata.?annotations[?k] != b.?metadata.?annotations[?k])\n\
      \  || [a.?spec.orValue({})].exists(s, [b.?spec.orValue({})].exists(t,\n    (s != t && !(\n      (s.all(k, k in [\"activeDeadlineSeconds\"\
      ,\"affinity\",\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\"\
      ,\"nodeName\",\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\"\
      ,\"resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || (k in t && s[k] == t[k]))\n        && t.all(k, k in [\"activeDeadlineSeconds\"\
      ,\"affinity\",\"automountServiceAccountToken\",\"hostUsers\",\"hostname\",\"hostnameOverride\",\"imagePullSecrets\"\
      ,\"nodeName\",\"nodeSelector\",\"os\",\"overhead\",\"preemptionPolicy\",\"priority\",\"priorityClassName\",\"readinessGates\"\
      ,\"resourceClaims\",\"resources\",\"restartPolicy\",\"runtimeClassName\",\"schedulerName\",\"schedulingGates\",\"serviceAccount\"\
      ,\"serviceAccountName\",\"setHostnameAsFQDN\",\"subdomain\",\"terminationGracePeriodSeconds\",\"tolerations\",\"topologySpreadConstraints\"\
      ,\"containers\",\"initContainers\",\"securityContext\"] || k in s))\n      && s.?securityContext.?sysctls == t.?securityContext.?sysctls\n\
      \      && ['initContainers', 'containers'].all(f,\n        s[?f].orValue([]).map(c, c.name) == t[?f].orValue([]).map(c,\
      \ c.name)\n        && s[?f].orValue([]).all(c, t[f].exists(d, c.name == d.name\n          && c.?livenessProbe.?exec\
      \ == d.?livenessProbe.?exec\n          && c.?readinessProbe.?exec == d.?readinessProbe.?exec\n          && c.?startupProbe.?exec\
      \ == d.?startupProbe.?exec\n          && c.?securityContext.?privileged == d.?securityContext.?privileged\n        \
      \  && c.?securityContext.?procMount == d.?securityContext.?procMount\n          && c.?securityContext.?capabilities.?add\
      \ == d.?securityContext.?capabilities.?add\n          && (c.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\"\
      ,\"resources\",\"terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"\
      ] || (k in d && c[k] == d[k]))\n  && d.all(k, k in [\"imagePullPolicy\",\"ports\",\"resizePolicy\",\"resources\",\"\
      terminationMessagePolicy\",\"livenessProbe\",\"readinessProbe\",\"startupProbe\",\"securityContext\"] || k in c))\n\
      \    )))))\n    || ((a.?metadata.?labels != b.?metadata.?labels || a.?metadata.?annotations != b.?metadata.?annotations)\
      \ && (\n      ['initContainers', 'containers'].exists(f, s[?f].orValue([]).exists(c, c.?env.orValue([]).exists(e,\n\
      \        [e.?valueFrom.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p, size(p) == 3 && (p[0] == 'metadata.labels['\n\
      \          ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n          : a.?metadata.?annotations[?p[1]] !=\
      \ b.?metadata.?annotations[?p[1]])))))\n      || s.?volumes.orValue([]).exists(v, ([v] + v.?projected.?sources.orValue([])).exists(w,\n\
      \        w.?downwardAPI.?items.orValue([]).exists(i,\n          [i.?fieldRef.?fieldPath.orValue('').split(\"'\")].exists(p,\
      \ size(p) == 3 && (p[0] == 'metadata.labels['\n            ? a.?metadata.?labels[?p[1]] != b.?metadata.?labels[?p[1]]\n\
      \            : a.?metadata.?annotations[?p[1]] != b.?metadata.?annotations[?p[1]])))))\n    ))\n  ))\n)))"
- name: config.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - ''
    apiVersions:
    - v1
    resources:
    - configmaps
    scope: Namespaced
  matchConditions:
  - name: is-named-by-its-content
    expression: object.metadata.?name.orValue('').matches('-sha256-[0-9a-f]{64}$')
  - name: changes-the-content
    expression: oldObject == null || ['data', 'binaryData', 'immutable'].exists(f, object[?f] != oldObject[?f])
- name: objects.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Fail
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - modelseal.dev
    apiVersions:
    - v1alpha1
    resources:
    - closurecontracts
    - lineagepacks
    - modelreleases
    - trustpolicies
    scope: '*'
  matchConditions:
  - name: changes-the-spec
    expression: oldObject == null || object.?spec != oldObject.?spec
- name: judgements.modelseal.dev
  admissionReviewVersions:
  - v1
  sideEffects: None
  matchPolicy: Equivalent
  timeoutSeconds: 10
  clientConfig:
    service:
      name: modelseal-webhook
      namespace: modelseal-system
      path: /validate
      port: 443
  failurePolicy: Ignore
  namespaceSelector:
    matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values:
      - kube-system
      - modelseal-system
  rules:
  - operations:
    - CREATE
    - UPDATE
    apiGroups:
    - modelseal.dev
    apiVersions:
    - v1alpha1
    resources:
    - judgements
    scope: '*'
  matchConditions:
  - name: changes-the-spec
    expression: oldObject == null || object.?spec != oldObject.?spec
