{{- /*
The API server enforces these itself, so they hold while the webhook is down.
Each refuses with Forbidden: on Invalid, the default, a forced apply deletes the live object.
*/}}
{{- $home := .Release.Namespace -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "modelseal.clusterMetadata" (list . "modelseal-withdrawals") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [modelseal.dev]
        apiVersions: ["*"]
        resources: [withdrawals]
        operations: [CREATE, UPDATE, DELETE]
  validations:
    - expression: request.operation != 'DELETE'
      reason: Forbidden
      message: A Withdrawal cannot be deleted. To lift it, apply a Judgement with a signed reinstatement.
    - expression: request.operation != 'UPDATE' || object.spec == oldObject.spec
      reason: Forbidden
      message: A Withdrawal's spec cannot be edited. Create another, or lift this one with a signed reinstatement.
    - expression: >-
        request.operation != 'CREATE'
        || object.spec.?requestedBy.orValue(request.userInfo.username) == request.userInfo.username
        || authorizer.requestResource.check('restore').allowed()
      reason: Forbidden
      messageExpression: >-
        'spec.requestedBy must be the user who creates it. Leave it out, or set it to ' + request.userInfo.username
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "modelseal.clusterMetadata" (list . "modelseal-namespaces") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    # Matches when the old or the new object has the label.
    objectSelector:
      matchExpressions:
        - {key: modelseal.dev/contract, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        # Both subresources can write labels.
        resources: [namespaces, namespaces/status, namespaces/finalize]
        operations: [CREATE, UPDATE]
  variables:
    - name: before
      expression: "oldObject == null ? optional.none() : oldObject.metadata.?labels[?'modelseal.dev/contract']"
    - name: after
      expression: object.metadata.?labels[?'modelseal.dev/contract']
  validations:
    - expression: >-
        !variables.before.hasValue() || variables.after == variables.before
        || authorizer.group('modelseal.dev').resource('closurecontracts')
        .name(variables.before.value()).check('unbind').allowed()
      reason: Forbidden
      message: >-
        Changing or removing the label modelseal.dev/contract needs the verb unbind on the present ClosureContract.
        Ask someone with the role modelseal-policy-admin.
    - expression: >-
        !(object.metadata.name in ['kube-system', '{{ $home }}'])
        || !variables.after.hasValue() || variables.after == variables.before
      reason: Forbidden
      message: >-
        kube-system and {{ $home }} cannot opt in: their pods must be able to start while the webhook is down.
        Serve models from another namespace.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "modelseal.clusterMetadata" (list . "modelseal-records") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [modelseal.dev]
        apiVersions: ["*"]
        resources: [retentions, ledgersegments, lineagepacks]
        operations: [CREATE, UPDATE, DELETE]
  validations:
    - expression: >-
        request.namespace == '{{ $home }}' || request.resource.resource == 'lineagepacks'
        || request.operation == 'DELETE'
      reason: Forbidden
      message: Retentions and LedgerSegments exist only in {{ $home }}, where the operator writes them.
    - expression: >-
        request.namespace != '{{ $home }}'
        || request.userInfo.username == 'system:serviceaccount:{{ $home }}:modelseal-operator'
        || (request.operation == 'CREATE' && authorizer.requestResource.check('restore').allowed())
        || (request.operation == 'DELETE' && request.resource.resource == 'ledgersegments'
        && authorizer.requestResource.check('prune').allowed())
      reason: Forbidden
      message: >-
        Only the operator writes Retentions, LedgerSegments and LineagePacks in {{ $home }}.
        Creating them from a backup needs the role modelseal-restorer, and pruning the ledger modelseal-policy-admin.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "modelseal.clusterMetadata" (list . "modelseal-scheduling") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
        - {key: modelseal.dev/contract, operator: Exists}
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        # The API server copies a Binding's annotations to its pod, and admits no update for that.
        resources: [bindings, pods/binding]
        operations: [CREATE]
  validations:
    - expression: "!object.metadata.?annotations.orValue({}).exists(key, key.startsWith('modelseal.dev/'))"
      reason: Forbidden
      message: A Binding cannot set a pod's modelseal.dev annotations. Leave them out, or replace the pod.
{{- range list "modelseal-withdrawals" "modelseal-namespaces" "modelseal-scheduling" "modelseal-records" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "modelseal.clusterMetadata" (list $ .) }}
spec:
  policyName: {{ . }}
  validationActions: [Deny]
{{- end }}
