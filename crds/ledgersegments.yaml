apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ledgersegments.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: LedgerSegment
    plural: ledgersegments
    singular: ledgersegment
    categories:
    - modelseal
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {}
    additionalPrinterColumns:
    - name: First entry
      jsonPath: .spec.first
      type: integer
      priority: 0
    - name: Closed
      jsonPath: .spec.closed
      type: boolean
      priority: 0
    - name: Age
      jsonPath: .metadata.creationTimestamp
      type: date
      priority: 0
    schema:
      openAPIV3Schema:
        description: A slice of the audit ledger. The operator writes these; `modelseal audit` reads them.
        required:
        - spec
        type: object
        properties:
          spec:
            required:
            - first
            - entries
            - publicKey
            - signature
            type: object
            description: The entries and their signature.
            properties:
              first:
                description: The number of its first entry.
                minimum: 0
                type: integer
              entries:
                description: The entries, byte for byte as they were hashed. Each holds the digest of the one before.
                type: array
                items:
                  type: string
              publicKey:
                description: The key that signed it, in PEM form.
                type: string
              signature:
                description: In base64, over the number and digest of its last entry.
                type: string
              closed:
                default: false
                description: Set before the next segment is made, so that two writers cannot fork the chain.
                type: boolean
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
