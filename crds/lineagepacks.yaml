apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lineagepacks.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: LineagePack
    plural: lineagepacks
    singular: lineagepack
    categories:
    - modelseal
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {}
    additionalPrinterColumns:
    - name: Age
      jsonPath: .metadata.creationTimestamp
      type: date
      priority: 0
    schema:
      openAPIV3Schema:
        description: Records that releases share, or that are too many for one object.
        required:
        - spec
        type: object
        properties:
          spec:
            required:
            - records
            type: object
            description: The records.
            properties:
              records:
                description: Lineage records, byte for byte as they were hashed.
                type: array
                items:
                  type: string
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
