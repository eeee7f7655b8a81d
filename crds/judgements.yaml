apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: judgements.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: Judgement
    plural: judgements
    singular: judgement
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
    - name: Type
      jsonPath: .status.type
      type: string
      priority: 0
    - name: Signer
      jsonPath: .status.signer
      type: string
      priority: 0
    - name: Verified
      jsonPath: .status.conditions[?(@.type=="Ready")].status
      type: string
      priority: 0
    - name: Age
      jsonPath: .metadata.creationTimestamp
      type: date
      priority: 0
    schema:
      openAPIV3Schema:
        description: 'One signed claim that stands alone: a renewal, supersession, conflict, exception or reinstatement.'
        required:
        - spec
        type: object
        properties:
          spec:
            required:
            - claim
            type: object
            description: The claim.
            properties:
              claim:
                description: 'A signed statement: a Sigstore bundle or a DSSE envelope.'
                type: string
          status:
            type: object
            default:
              observedGeneration: -1
            description: Whether a trusted identity with the right role signed it.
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
              type:
                type: string
                description: The type of the claim.
              signer:
                type: string
                description: The identity that signed it.
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
