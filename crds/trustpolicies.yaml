apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: trustpolicies.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: TrustPolicy
    plural: trustpolicies
    singular: trustpolicy
    categories:
    - modelseal
  scope: Cluster
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {}
    additionalPrinterColumns:
    - name: Identities
      jsonPath: .spec.identities[*].name
      type: string
      priority: 1
    - name: Age
      jsonPath: .metadata.creationTimestamp
      type: date
      priority: 0
    schema:
      openAPIV3Schema:
        description: Identities with their keys, and time-bounded role grants.
        required:
        - spec
        type: object
        properties:
          spec:
            type: object
            description: Who is trusted.
            properties:
              identities:
                description: The signers.
                type: array
                items:
                  required:
                  - name
                  type: object
                  properties:
                    name:
                      description: One person, team or pipeline. Quorums and separation of duties count these.
                      maxLength: 253
                      minLength: 1
                      type: string
                    keys:
                      description: Public keys in PEM form. List the old and the new one while rotating.
                      type: array
                      items:
                        type: string
                    keyless:
                      description: Sigstore identities, verified offline against trustedRoot.
                      type: array
                      items:
                        required:
                        - issuer
                        - subject
                        type: object
                        properties:
                          issuer:
                            description: The OIDC issuer in the signing certificate.
                            maxLength: 253
                            minLength: 1
                            type: string
                          subject:
                            description: 'The certificate''s exact subject: an email address or a workflow URL.'
                            minLength: 1
                            type: string
                    grants:
                      description: The roles that it holds.
                      type: array
                      items:
                        required:
                        - role
                        type: object
                        properties:
                          role:
                            enum:
                            - builder
                            - evaluator
                            - data-office
                            - release-approver
                            - exception-approver
                            - governance
                            type: string
                            description: What the identity may sign.
                          notBefore:
                            format: date-time
                            type: string
                            description: When the grant starts.
                          notAfter:
                            format: date-time
                            type: string
                            description: When it ends. Claims that the cluster first saw before then still stand.
              trustedRoot:
                type: string
                description: The JSON text of a Sigstore trusted root. Keyless identities need it.
              checkerImages:
                description: Images that may run the pin check, besides those of the installed modelseal versions.
                type: array
                items:
                  pattern: ^[^@ ]+@sha256:[0-9a-f]{64}$
                  type: string
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
