apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: modelrollbacks.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: ModelRollback
    plural: modelrollbacks
    singular: modelrollback
    categories:
    - modelseal
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Kind
      jsonPath: .spec.kind
      type: string
      priority: 0
    - name: Workload
      jsonPath: .spec.name
      type: string
      priority: 0
    - name: From
      jsonPath: .status.source
      type: string
      priority: 0
    - name: To
      jsonPath: .status.target
      type: string
      priority: 0
    - name: Phase
      jsonPath: .status.phase
      type: string
      priority: 0
    - name: Message
      jsonPath: .status.conditions[?(@.type=="Ready")].message
      type: string
      priority: 1
    - name: Age
      jsonPath: .metadata.creationTimestamp
      type: date
      priority: 0
    schema:
      openAPIV3Schema:
        description: 'A rollback of one workload: asked for with `modelseal rollback`, or begun because its release ended.'
        required:
        - spec
        type: object
        properties:
          spec:
            required:
            - kind
            - name
            - bundle
            type: object
            description: What is rolled back.
            properties:
              kind:
                description: The workload's kind, such as Deployment or ModelEndpoint.
                maxLength: 253
                minLength: 1
                type: string
              name:
                description: The workload's name, in this namespace.
                maxLength: 253
                minLength: 1
                type: string
              bundle:
                description: The bundle that it leaves. Where it goes is for that bundle's approval to say.
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              requested:
                default: true
                description: False for the operator's own record of a release that ended, which asks for nothing.
                type: boolean
          status:
            type: object
            default:
              observedGeneration: -1
            description: How far it has come.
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
              phase:
                enum:
                - Progressing
                - RolledBack
                - Stopped
                - Superseded
                - Refused
                type: string
                description: RolledBack and Stopped are reported only once they are observed.
              source:
                type: string
                description: The release that the workload leaves.
              target:
                type: string
                description: The release that it returns to.
              targetBundle:
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
                description: That release's bundle.
              startedAt:
                format: date-time
                type: string
                description: When the operator began. The contract's deadline counts from here.
              finishedAt:
                format: date-time
                type: string
                description: When the outcome was observed.
              lifted:
                default: false
                description: The ModelEndpoint has since named another release, so this request no longer holds it back.
                type: boolean
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
