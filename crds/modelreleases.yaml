apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: modelreleases.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: ModelRelease
    plural: modelreleases
    singular: modelrelease
    categories:
    - modelseal
    shortNames:
    - mr
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - name: Bundle
      jsonPath: .status.bundle
      type: string
      priority: 0
    - name: Phase
      jsonPath: .status.phase
      type: string
      priority: 0
    - name: Verified
      jsonPath: .status.conditions[?(@.type=="Verified")].status
      type: string
      priority: 0
    - name: Rollback
      jsonPath: .status.rollbackReadiness
      type: string
      priority: 0
    - name: Next expiry
      jsonPath: .status.nextExpiry
      type: string
      priority: 0
    - name: Reason
      jsonPath: .status.conditions[?(@.type=="Ready")].reason
      type: string
      priority: 0
    - name: Age
      jsonPath: .metadata.creationTimestamp
      type: date
      priority: 0
    schema:
      openAPIV3Schema:
        description: One model bundle with its records and claims. `modelseal render` writes it.
        required:
        - spec
        type: object
        properties:
          spec:
            required:
            - bundle
            type: object
            description: The closure.
            properties:
              bundle:
                description: The digest of the bundle record. A release's name is never reused for another bundle.
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
              records:
                description: Lineage records, byte for byte as they were hashed.
                type: array
                items:
                  type: string
              packs:
                description: LineagePacks in this namespace that hold further records.
                type: array
                items:
                  maxLength: 253
                  minLength: 1
                  type: string
              claims:
                description: Signed statements, each a Sigstore bundle or a DSSE envelope.
                maxItems: 1000
                type: array
                items:
                  type: string
              config:
                description: The bundle's ConfigMaps, so that a rollback can put them back.
                type: array
                items:
                  required:
                  - name
                  type: object
                  properties:
                    name:
                      description: The ConfigMap's name, which ends in the digest of its content.
                      maxLength: 253
                      minLength: 1
                      type: string
                    data:
                      description: Its text entries.
                      type: object
                      additionalProperties:
                        type: string
                    binaryData:
                      description: Its binary entries, in base64.
                      type: object
                      additionalProperties:
                        type: string
          status:
            type: object
            default:
              observedGeneration: -1
            description: What the operator found. Admission never reads it.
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
                - Candidate
                - Evaluated
                - Promoted
                - Retired
                type: string
                description: How far signed decisions have taken the release.
              bundle:
                type: string
                description: The start of the bundle's digest.
              model:
                type: string
                description: The model that it is a release of.
              rollback:
                type: string
                description: The approved rollback release.
              rollbackReadiness:
                type: string
                description: Verified, Staged, Hot, StopPlan, NotReady or NotRequired.
              nextExpiry:
                format: date-time
                type: string
                description: When the first thing that it relies on ends.
              permittedUses:
                description: The uses that all its data is permitted for.
                type: array
                items:
                  type: string
              notices:
                description: Exceptions in force, and other things that do not block it.
                type: array
                items:
                  type: string
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
