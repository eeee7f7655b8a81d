apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: modelendpoints.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: ModelEndpoint
    plural: modelendpoints
    singular: modelendpoint
    categories:
    - modelseal
    shortNames:
    - mep
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      scale:
        specReplicasPath: .spec.replicas
        statusReplicasPath: .status.replicas
        labelSelectorPath: .status.selector
      status: {}
    additionalPrinterColumns:
    - name: Desired
      jsonPath: .spec.release
      type: string
      priority: 0
    - name: Serving
      jsonPath: .status.serving
      type: string
      priority: 0
    - name: Ready
      jsonPath: .status.readyReplicas
      type: integer
      priority: 0
    - name: Rollback
      jsonPath: .status.rollback
      type: string
      priority: 0
    - name: Readiness
      jsonPath: .status.rollbackReadiness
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
        description: Serves one release. The operator owns its Deployments, Service and config, so a rollback is no drift.
        required:
        - spec
        type: object
        properties:
          spec:
            required:
            - release
            - ports
            type: object
            description: What to serve.
            properties:
              release:
                description: The ModelRelease to serve, in this namespace.
                maxLength: 253
                minLength: 1
                type: string
              replicas:
                default: 1
                description: How many pods serve. A hot standby has as many again.
                minimum: 0
                type: integer
              template:
                description: The free fields of the pod template, such as resources and scheduling. The bundle overrules the rest.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              ports:
                description: The ports of the Service, which has the endpoint's name.
                minItems: 1
                type: array
                items:
                  required:
                  - port
                  type: object
                  properties:
                    name:
                      maxLength: 15
                      type: string
                      description: The Service port's name. Required if there are several.
                    port:
                      description: The Service's port.
                      maximum: 65535
                      minimum: 1
                      type: integer
                    targetPort:
                      maximum: 65535
                      minimum: 1
                      type: integer
                      description: The pods' port, if it differs.
              rollbackReadiness:
                enum:
                - Verified
                - Staged
                - Hot
                type: string
                description: How ready to keep the approved rollback. Never less than the contract's level, which is the default.
          status:
            type: object
            default:
              observedGeneration: -1
            description: What is served.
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
              desired:
                type: string
                description: The release that the spec names.
              serving:
                type: string
                description: The release that the Service selects. If it is not the desired one, the Ready condition says why.
              servingBundle:
                pattern: ^sha256:[0-9a-f]{64}$
                type: string
                description: That release's bundle.
              rollback:
                type: string
                description: The serving release's approved rollback.
              rollbackReadiness:
                type: string
                description: Verified, Staged, Hot, StopPlan, NotReady or NotRequired.
              replicas:
                default: 0
                description: How many pods of the serving release there are.
                type: integer
              readyReplicas:
                default: 0
                description: How many of them are ready, bound to the bundle, and past their pin check and probes.
                type: integer
              selector:
                type: string
                description: Their labels, for an autoscaler.
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
