apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: withdrawals.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: Withdrawal
    plural: withdrawals
    singular: withdrawal
    categories:
    - modelseal
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Subject
      jsonPath: .spec.subject
      type: string
      priority: 1
    - name: State
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
      type: string
      priority: 0
    - name: Releases
      jsonPath: .status.affected
      type: integer
      priority: 0
    - name: Reason
      jsonPath: .spec.reason
      type: string
      priority: 0
    - name: Age
      jsonPath: .metadata.creationTimestamp
      type: date
      priority: 0
    schema:
      openAPIV3Schema:
        description: A digest that may no longer be relied on. Only a signed reinstatement lifts it.
        required:
        - spec
        type: object
        properties:
          spec:
            required:
            - subject
            - reason
            type: object
            description: What is withdrawn. It cannot be edited.
            properties:
              subject:
                description: The digest of some bytes, a record, a claim or a public key.
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              reason:
                description: Why it may no longer be relied on.
                maxLength: 2000
                minLength: 1
                type: string
              effectiveAt:
                format: date-time
                type: string
                description: From when. At once if unset.
              requestedBy:
                maxLength: 253
                minLength: 1
                type: string
                description: The Kubernetes user who creates it. The API server refuses any other name.
          status:
            type: object
            default:
              observedGeneration: -1
            description: What it reaches.
            properties:
              observedGeneration:
                default: -1
                description: The generation that this status describes; -1 until the operator has seen the object.
                type: integer
              conditions:
                description: Ready, Reconciling and Stalled as kstatus defines them, and the kind's own.
                type: array
                items:
                  required:
                  - type
                  - status
                  - reason
                  - lastTransitionTime
                  type: object
                  properties:
                    type:
                      description: What the condition is about.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    reason:
                      description: A reason code.
                      type: string
                    message:
                      default: ""
                      description: The cause and the fix, for people.
                      type: string
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    observedGeneration:
                      type: integer
                      description: The generation that was judged.
              affected:
                type: integer
                description: How many releases it reaches.
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
