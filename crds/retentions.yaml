apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: retentions.modelseal.dev
spec:
  group: modelseal.dev
  names:
    kind: Retention
    plural: retentions
    singular: retention
    categories:
    - modelseal
  scope: Namespaced
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {}
    additionalPrinterColumns:
    - name: From
      jsonPath: .spec.release.namespace
      type: string
      priority: 0
    - name: Release
      jsonPath: .spec.release.name
      type: string
      priority: 0
    - name: Promoted
      jsonPath: .spec.release.promotedAt
      type: string
      priority: 0
    - name: Age
      jsonPath: .metadata.creationTimestamp
      type: date
      priority: 0
    schema:
      openAPIV3Schema:
        description: The operator's own copy of something it verified. Only those in its namespace count.
        required:
        - spec
        type: object
        properties:
          spec:
            type: object
            description: What is kept.
            properties:
              release:
                required:
                - namespace
                - name
                - model
                - release
                - contractName
                - contract
                - trust
                - verifiedAt
                type: object
                description: A promoted release, or its approved rollback.
                properties:
                  namespace:
                    description: Where it was verified.
                    maxLength: 253
                    minLength: 1
                    type: string
                  name:
                    description: The ModelRelease's name.
                    maxLength: 253
                    minLength: 1
                    type: string
                  model:
                    description: The model that it is a release of.
                    type: string
                  release:
                    required:
                    - bundle
                    type: object
                    description: Its closure. The packs are in the operator's namespace.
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
                  contractName:
                    description: The contract that it passed under.
                    maxLength: 253
                    minLength: 1
                    type: string
                  contract:
                    required:
                    - revision
                    - use
                    - trustPolicy
                    type: object
                    description: That contract's terms at the time.
                    properties:
                      revision:
                        description: Approvals name this number. Raise it when a change should void them.
                        minimum: 1
                        type: integer
                      use:
                        description: What models are used for here. Permissions, evaluations and approvals must name it.
                        maxLength: 253
                        minLength: 1
                        type: string
                      trustPolicy:
                        description: The TrustPolicy whose identities count.
                        maxLength: 253
                        minLength: 1
                        type: string
                      mode:
                        default: Enforce
                        description: Warn and Audit admit everything and change nothing; Warn also tells the client.
                        enum:
                        - Enforce
                        - Warn
                        - Audit
                        type: string
                      requires:
                        description: Kinds and relations that a bundle's lineage must hold.
                        type: array
                        items:
                          required:
                          - kind
                          type: object
                          properties:
                            kind:
                              description: The kind of record that the bundle's lineage must hold.
                              enum:
                              - adapter
                              - bundle
                              - calibration
                              - code
                              - compiler
                              - config
                              - dataset
                              - environment
                              - hardware
                              - image
                              - prompt
                              - recipe
                              - routing
                              - rubric
                              - tokenizer
                              - transformation
                              - weights
                              type: string
                            via:
                              enum:
                              - component
                              - derived-from
                              - evaluated-on
                              - pooled
                              - produced-by
                              - ran-on
                              - trained-on
                              - used-code
                              - used-recipe
                              type: string
                              description: The type of the edge that must point at it; `component` means that it is served.
                            under:
                              enum:
                              - adapter
                              - bundle
                              - calibration
                              - code
                              - compiler
                              - config
                              - dataset
                              - environment
                              - hardware
                              - image
                              - prompt
                              - recipe
                              - routing
                              - rubric
                              - tokenizer
                              - transformation
                              - weights
                              type: string
                              description: Require it beneath every served component of this kind.
                      evaluations:
                        description: The evaluations that a bundle needs, each with its rubric.
                        type: array
                        items:
                          required:
                          - thresholds
                          type: object
                          properties:
                            kind:
                              default: accuracy
                              description: The kind of evaluation, such as accuracy, calibration or security.
                              maxLength: 253
                              minLength: 1
                              type: string
                            thresholds:
                              description: All must hold.
                              minItems: 1
                              type: array
                              items:
                                required:
                                - metric
                                type: object
                                properties:
                                  metric:
                                    description: The metric's name in the evaluation.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  cohort:
                                    type: string
                                    description: Judge this cohort's value and not the overall one; `*` judges every evaluated cohort.
                                  min:
                                    type: number
                                    description: The lowest value that passes.
                                  max:
                                    type: number
                                    description: The highest value that passes.
                            minCases:
                              default: 1
                              description: The fewest cases that the evaluation may rest on.
                              minimum: 1
                              type: integer
                            heldOut:
                              description: If set, the content digests of the only held-out sets that count.
                              type: array
                              items:
                                pattern: ^sha256:[0-9a-f]{64}$
                                type: string
                            maxAgeDays:
                              maximum: 36500
                              minimum: 1
                              type: integer
                              description: How long an evaluation stays good for a promotion.
                      rules:
                        description: Further conditions for a promotion. All must hold.
                        maxItems: 64
                        type: array
                        items:
                          required:
                          - name
                          - anyOf
                          type: object
                          properties:
                            name:
                              description: A refusal names it.
                              maxLength: 253
                              minLength: 1
                              type: string
                            anyOf:
                              description: Facts about the closure, of which one must hold.
                              maxItems: 16
                              minItems: 1
                              type: array
                              items:
                                pattern: ^(no-revoked-ancestor|all-ancestors-valid|no-erased-ancestor|no-unknown-provenance|sources-licensed|sources-located|transformations-have-code|predictions-kept|publication-ready|has:(adapter|bundle|calibration|code|compiler|config|dataset|environment|hardware|image|prompt|recipe|routing|rubric|tokenizer|transformation|weights)|licences:.+)$
                                type: string
                      publication:
                        type: object
                        description: Judge every release's selection history.
                        properties:
                          required:
                            default: false
                            description: Refuse a release that is not PublicationReady. Otherwise status only reports it.
                            type: boolean
                          minReplications:
                            default: 0
                            description: How many distinct allowed training manifests must have a result.
                            minimum: 0
                            type: integer
                      obligations:
                        description: Dated duties. They never bear on admission.
                        type: array
                        items:
                          required:
                          - name
                          - due
                          - deliverable
                          - source
                          type: object
                          properties:
                            name:
                              description: A signed deliverable names it.
                              maxLength: 253
                              minLength: 1
                              type: string
                            due:
                              description: From then on, a missing deliverable fails `modelseal status --check`.
                              format: date-time
                              type: string
                            deliverable:
                              description: What must be handed in.
                              minLength: 1
                              type: string
                            source:
                              description: The law, licence or agreement that it comes from.
                              minLength: 1
                              type: string
                            sourceChecked:
                              default: false
                              description: Whether someone has read that source and confirmed the date.
                              type: boolean
                      quorum:
                        default: 1
                        description: How many distinct release-approvers must agree.
                        minimum: 0
                        type: integer
                      separateDuties:
                        default: true
                        description: Builder, evaluator and approver must be different identities.
                        type: boolean
                      requireBuilds:
                        default: true
                        description: Every transformation's outputs need provenance from a trusted builder.
                        type: boolean
                      requirePermissions:
                        default: true
                        description: Every data source needs a decision for this use. A denial or a lapsed permission always counts.
                        type: boolean
                      unknownProvenanceUses:
                        description: The uses for which a source of unknown provenance is tolerable.
                        type: array
                        items:
                          maxLength: 253
                          minLength: 1
                          type: string
                      recovery:
                        default: Required
                        description: Whether an approval must name a verified rollback or, for a model's first release, a stop plan.
                        enum:
                        - Required
                        - None
                        type: string
                      rollbackReadiness:
                        default: Staged
                        description: Staged also pulls the rollback's images and runs its pin check, again and again.
                        enum:
                        - Verified
                        - Staged
                        type: string
                      onWithdrawal:
                        type: object
                        default:
                          actions:
                            evaluation:
                            - ReEvaluate
                            pool: []
                            training:
                            - Retrain
                            - Withdraw
                            - Review
                          deadlineSeconds: 600
                          alsoEndOn: []
                        description: What happens when a restriction reaches a release.
                        properties:
                          actions:
                            description: The impact table. A withdrawn bundle or served component always ends the release.
                            type: object
                            default:
                              training:
                              - Retrain
                              - Withdraw
                              - Review
                              evaluation:
                              - ReEvaluate
                              pool: []
                            properties:
                              training:
                                default:
                                - Retrain
                                - Withdraw
                                - Review
                                description: It went into something that is served.
                                type: array
                                items:
                                  description: What a withdrawal calls for. Only Withdraw ends a serving release; the rest are for people.
                                  enum:
                                  - Withdraw
                                  - Retrain
                                  - Review
                                  - ReEvaluate
                                  - ReScore
                                  - Rerun
                                  - ReVerify
                                  type: string
                              evaluation:
                                default:
                                - ReEvaluate
                                description: It was used only to evaluate.
                                type: array
                                items:
                                  description: What a withdrawal calls for. Only Withdraw ends a serving release; the rest are for people.
                                  enum:
                                  - Withdraw
                                  - Retrain
                                  - Review
                                  - ReEvaluate
                                  - ReScore
                                  - Rerun
                                  - ReVerify
                                  type: string
                              pool:
                                description: It was available and not used.
                                type: array
                                items:
                                  description: What a withdrawal calls for. Only Withdraw ends a serving release; the rest are for people.
                                  enum:
                                  - Withdraw
                                  - Retrain
                                  - Review
                                  - ReEvaluate
                                  - ReScore
                                  - Rerun
                                  - ReVerify
                                  type: string
                          deadlineSeconds:
                            default: 600
                            description: When withdrawn pods are deleted whatever their disruption budget.
                            maximum: 31536000
                            minimum: 0
                            type: integer
                          alsoEndOn:
                            description: Reason codes that also end a promoted release, judged by today's contract and trust.
                            type: array
                            items:
                              description: A reason code.
                              enum:
                              - BundleDigestMismatch
                              - RecordMalformed
                              - ClaimMalformed
                              - UnknownField
                              - DuplicateKey
                              - SignatureInvalid
                              - SignerUntrusted
                              - PredicateUnknown
                              - ComponentMismatch
                              - ConfigMismatch
                              - ImageNotPinned
                              - NameReused
                              - LimitExceeded
                              - RecordMissing
                              - EdgeUntyped
                              - EdgeMisplaced
                              - RoleMismatch
                              - RequirementUnmet
                              - BuildMissing
                              - BuildMismatch
                              - ConfigMissing
                              - ConfigNotPinned
                              - SecretNotFreed
                              - FilesUnprotected
                              - ServingUnbindable
                              - RuleFailed
                              - Withdrawn
                              - EvidenceWithdrawn
                              - ClaimWithdrawn
                              - InConflict
                              - Rejected
                              - Retired
                              - SignerLacksRole
                              - PermissionMissing
                              - PermissionForOtherUse
                              - UseDenied
                              - DecisionReopened
                              - ProvenanceUnknown
                              - ApprovalMissing
                              - ApprovalOfOtherBundle
                              - ApprovalForOtherUse
                              - ApprovalOfOtherContract
                              - ApprovalOfOtherEvidence
                              - QuorumNotMet
                              - DutiesNotSeparated
                              - LegalHold
                              - Erased
                              - NotWaivable
                              - PermissionExpired
                              - PermissionNotYetValid
                              - ApprovalExpired
                              - ApprovalNotYetValid
                              - EvaluationExpired
                              - EvaluationInFuture
                              - Superseded
                              - EvaluationMissing
                              - EvaluationOfOtherBundle
                              - EvaluationForOtherUse
                              - RubricMismatch
                              - HeldOutNotAllowed
                              - HeldOutInTraining
                              - TooFewCases
                              - MetricMissing
                              - MetricNotANumber
                              - MetricFailsRubric
                              - ScopeNotEvaluated
                              - SelectionMissing
                              - CandidateUndisclosed
                              - SearchNotHashed
                              - SelectedOnTestSet
                              - WinnerNotReplayed
                              - WinnerNotDeployed
                              - DigestsConflated
                              - ResultsUnmatched
                              - TooFewReplications
                              - RollbackNotNamed
                              - RollbackMissing
                              - RollbackIsSelf
                              - RollbackFails
                              - StopPlanNotAllowed
                              - BundleNotNamed
                              - ReleaseMissing
                              - ImageDiffers
                              - FieldDiffers
                              - FieldRefused
                              - ContainerUnknown
                              - SidecarCanWrite
                              - PinCheckAltered
                              - CheckerUntrusted
                              - InputsNotNamed
                              - ExecRefused
                              - ContractMissing
                              - TrustMissing
                              - ObjectMalformed
                              - NotSynced
                              - Undecided
                              - ObligationOverdue
                              type: string
                      free:
                        type: object
                        default:
                          secretEnv: []
                          env: []
                          mounts: []
                        description: Parts of a pod that may differ from its bundle.
                        properties:
                          secretEnv:
                            description: Variables that may come from any secretKeyRef.
                            type: array
                            items:
                              type: string
                          env:
                            description: Variables that may be injected with any value.
                            type: array
                            items:
                              type: string
                          mounts:
                            description: Paths at which any volume may be mounted.
                            type: array
                            items:
                              type: string
                      sidecars:
                        description: Containers that may join any pod. They may not write a bundle's volumes.
                        type: array
                        items:
                          required:
                          - name
                          - image
                          type: object
                          properties:
                            name:
                              description: For messages. Containers are matched by image, command and args, never by name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            image:
                              description: Its image. Only the digest is compared, so mirrors work.
                              pattern: ^[^@ ]+@sha256:[0-9a-f]{64}$
                              type: string
                            command:
                              description: Its exact command.
                              type: array
                              items:
                                type: string
                            args:
                              description: Its exact arguments.
                              type: array
                              items:
                                type: string
                            anyArgs:
                              default: false
                              description: Accept any arguments. Unsafe for a shell or an interpreter.
                              type: boolean
                            hooks:
                              description: The commands that its exec hooks and exec probes may run.
                              type: array
                              items:
                                type: array
                                items:
                                  type: string
                            placeholder:
                              type: string
                              description: An image name, such as `auto`, that stands for this sidecar in templates. Never valid in a pod.
                      exemptions:
                        description: Programs that may run with no bundle.
                        type: array
                        items:
                          required:
                          - name
                          - image
                          type: object
                          properties:
                            name:
                              description: For messages. Containers are matched by image, command and args, never by name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            image:
                              description: Its image. Only the digest is compared, so mirrors work.
                              pattern: ^[^@ ]+@sha256:[0-9a-f]{64}$
                              type: string
                            command:
                              description: Its exact command.
                              type: array
                              items:
                                type: string
                            args:
                              description: Its exact arguments.
                              type: array
                              items:
                                type: string
                            anyArgs:
                              default: false
                              description: Accept any arguments. Unsafe for a shell or an interpreter.
                              type: boolean
                            hooks:
                              description: The commands that its exec hooks and exec probes may run.
                              type: array
                              items:
                                type: array
                                items:
                                  type: string
                            requireInputs:
                              default: false
                              description: The pod must list its data's digests in the annotation modelseal.dev/inputs.
                              type: boolean
                      allowDirectMount:
                        default: false
                        description: Let a server read pinned files from a shared volume, which may change after the check.
                        type: boolean
                      allowExec:
                        default: false
                        description: Allow kubectl exec and attach into bound pods.
                        type: boolean
                  trust:
                    type: object
                    description: The trust that it passed under.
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
                  verifiedAt:
                    description: When it passed.
                    format: date-time
                    type: string
                  promotedAt:
                    format: date-time
                    type: string
                    description: When a ready pod was first bound to it. Unset for a rollback that has not served.
                  rollback:
                    pattern: ^sha256:[0-9a-f]{64}$
                    type: string
                    description: The approved rollback bundle.
                  templates:
                    description: The pod template that served, as JSON, by the workload's `Kind/name`.
                    type: object
                    additionalProperties:
                      type: string
                  later:
                    description: Claims that joined the ModelRelease after it passed.
                    type: array
                    items:
                      required:
                      - claim
                      - seenAt
                      - signers
                      type: object
                      properties:
                        claim:
                          description: The signed statement.
                          type: string
                        seenAt:
                          description: When the operator verified it.
                          format: date-time
                          type: string
                        signers:
                          description: For each TrustPolicy that vouched for it, the part of that policy which did.
                          type: object
                          additionalProperties:
                            type: object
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
              judgement:
                required:
                - claim
                - seenAt
                - signers
                type: object
                description: A verified Judgement.
                properties:
                  claim:
                    description: The signed statement.
                    type: string
                  seenAt:
                    description: When the operator verified it.
                    format: date-time
                    type: string
                  signers:
                    description: For each TrustPolicy that vouched for it, the part of that policy which did.
                    type: object
                    additionalProperties:
                      type: object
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
              sightings:
                description: When the cluster first saw each claim, by the digest of its text.
                type: object
                additionalProperties:
                  format: date-time
                  type: string
              names:
                description: The bundle that each promoted release's `namespace/name` stands for.
                type: object
                additionalProperties:
                  pattern: ^sha256:[0-9a-f]{64}$
                  type: string
              checkerImages:
                description: The image of each modelseal version that has run here. Any of them may run the pin check.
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
