"""The reason codes. Denials, conditions, metrics and the docs all use this one set."""

import enum


class Gate(enum.StrEnum):
    IDENTITY = "Identity"
    CLOSURE = "Closure"
    AUTHORITY = "Authority"
    TIME = "Time"
    EVIDENCE = "Evidence"
    RECOVERY = "Recovery"
    # Not gates of a release: whether a pod is its bundle, and whether there is anything to judge by.
    BINDING = "Binding"
    POLICY = "Policy"


SIX_GATES = tuple(Gate)[:6]


class Code(enum.StrEnum):
    """A reason code."""

    gate: Gate
    fix: str

    def __new__(cls, value: str, gate: Gate = Gate.POLICY, fix: str = "") -> Code:
        member = str.__new__(cls, value)
        member._value_, member.gate, member.fix = value, gate, fix
        return member

    # fmt: off
    BUNDLE_DIGEST_MISMATCH = "BundleDigestMismatch", Gate.IDENTITY, "Render the release again; never edit its records."
    RECORD_MALFORMED = "RecordMalformed", Gate.IDENTITY, "Build the release again."
    CLAIM_MALFORMED = "ClaimMalformed", Gate.IDENTITY, "Sign the claim again, or remove it."
    UNKNOWN_FIELD = "UnknownField", Gate.IDENTITY, "Correct the field's name, or upgrade modelseal."
    DUPLICATE_KEY = "DuplicateKey", Gate.IDENTITY, "Write the record or claim again with each key once."
    SIGNATURE_INVALID = "SignatureInvalid", Gate.IDENTITY, "The claim changed after it was signed. Sign it again."
    SIGNER_UNTRUSTED = "SignerUntrusted", Gate.IDENTITY, "Sign with a key in the TrustPolicy, or have this one added."
    PREDICATE_UNKNOWN = "PredicateUnknown", Gate.IDENTITY, "Sign the statement with the predicate type that modelseal writes."
    COMPONENT_MISMATCH = "ComponentMismatch", Gate.IDENTITY, "Build the release again from the files that it serves."
    CONFIG_MISMATCH = "ConfigMismatch", Gate.IDENTITY, "Config is part of the bundle. Change its source, then build and render."
    IMAGE_NOT_PINNED = "ImageNotPinned", Gate.IDENTITY, "Name the image by digest; modelseal build resolves tags."
    NAME_REUSED = "NameReused", Gate.IDENTITY, "Give the new bundle a new release name."
    LIMIT_EXCEEDED = "LimitExceeded", Gate.IDENTITY, "Summarise the lineage in fewer records."

    RECORD_MISSING = "RecordMissing", Gate.CLOSURE, "Render the release again, and apply its LineagePacks with it."
    EDGE_UNTYPED = "EdgeUntyped", Gate.CLOSURE, "Give the edge one of the known types."
    EDGE_MISPLACED = "EdgeMisplaced", Gate.CLOSURE, "Use an edge type that joins these two kinds."
    ROLE_MISMATCH = "RoleMismatch", Gate.CLOSURE, "Bind each role once, to a component of its own kind."
    REQUIREMENT_UNMET = "RequirementUnmet", Gate.CLOSURE, "Record it in this release's own lineage, and build again."
    BUILD_MISSING = "BuildMissing", Gate.CLOSURE, "Ask a builder to run: modelseal attest build"
    BUILD_MISMATCH = "BuildMismatch", Gate.CLOSURE, "Record the inputs that were really used, or rebuild from these."
    CONFIG_MISSING = "ConfigMissing", Gate.CLOSURE, "Render the release again."
    CONFIG_NOT_PINNED = "ConfigNotPinned", Gate.CLOSURE, "Put the ConfigMap beside the workload, not optional, and build again."
    SECRET_NOT_FREED = "SecretNotFreed", Gate.CLOSURE, "Have the contract list it under free.secretEnv or free.mounts."
    FILES_UNPROTECTED = "FilesUnprotected", Gate.CLOSURE, "Mount pinned files read-only from a pod-local volume."
    SERVING_UNBINDABLE = "ServingUnbindable", Gate.CLOSURE, "Remove the field from the workload, and build again."
    RULE_FAILED = "RuleFailed", Gate.CLOSURE, "Make one of the rule's facts true."

    WITHDRAWN = "Withdrawn", Gate.AUTHORITY, "Serve a release that does not depend on it."
    EVIDENCE_WITHDRAWN = "EvidenceWithdrawn", Gate.AUTHORITY, "Evaluate without it, and approve the new evidence."
    CLAIM_WITHDRAWN = "ClaimWithdrawn", Gate.AUTHORITY, "Have the claim made again, with a key that is still trusted."
    IN_CONFLICT = "InConflict", Gate.AUTHORITY, "Ask governance to sign a resolution."
    REJECTED = "Rejected", Gate.AUTHORITY, "Fix the cause in a new release, or have the rejection superseded."
    RETIRED = "Retired", Gate.AUTHORITY, "A retired bundle is never promoted again. Build a new release."
    SIGNER_LACKS_ROLE = "SignerLacksRole", Gate.AUTHORITY, "Have an identity that holds the role sign it."
    PERMISSION_MISSING = "PermissionMissing", Gate.AUTHORITY, "Ask the data office to run: modelseal attest data-use"
    PERMISSION_FOR_OTHER_USE = "PermissionForOtherUse", Gate.AUTHORITY, "Ask the data office to decide on this use."
    USE_DENIED = "UseDenied", Gate.AUTHORITY, "Retrain without it, or have the denial superseded."
    DECISION_REOPENED = "DecisionReopened", Gate.AUTHORITY, "Ask the data office to decide again, on today's licence."
    PROVENANCE_UNKNOWN = "ProvenanceUnknown", Gate.AUTHORITY, "Establish where it came from, or keep to a use that tolerates this."
    APPROVAL_MISSING = "ApprovalMissing", Gate.AUTHORITY, "Ask a release-approver to run: modelseal approve"
    APPROVAL_OF_OTHER_BUNDLE = "ApprovalOfOtherBundle", Gate.AUTHORITY, "Ask a release-approver to run: modelseal approve"
    APPROVAL_FOR_OTHER_USE = "ApprovalForOtherUse", Gate.AUTHORITY, "Have it approved for this use."
    APPROVAL_OF_OTHER_CONTRACT = "ApprovalOfOtherContract", Gate.AUTHORITY, "Have it approved under today's contract."
    APPROVAL_OF_OTHER_EVIDENCE = "ApprovalOfOtherEvidence", Gate.AUTHORITY, "Have the present evaluation approved."
    QUORUM_NOT_MET = "QuorumNotMet", Gate.AUTHORITY, "Ask another release-approver to approve on the same terms."
    DUTIES_NOT_SEPARATED = "DutiesNotSeparated", Gate.AUTHORITY, "Have a different identity take this step."
    LEGAL_HOLD = "LegalHold", Gate.AUTHORITY, "Erase nothing until the hold is superseded."
    ERASED = "Erased", Gate.AUTHORITY, "This blocks nothing."
    NOT_WAIVABLE = "NotWaivable", Gate.AUTHORITY, "Name a reason code that an exception can waive, or fix the cause."

    PERMISSION_EXPIRED = "PermissionExpired", Gate.TIME, "Renew it, or retrain."
    PERMISSION_NOT_YET_VALID = "PermissionNotYetValid", Gate.TIME, "Wait until it starts."
    APPROVAL_EXPIRED = "ApprovalExpired", Gate.TIME, "Have it approved again."
    APPROVAL_NOT_YET_VALID = "ApprovalNotYetValid", Gate.TIME, "Wait until it starts."
    EVALUATION_EXPIRED = "EvaluationExpired", Gate.TIME, "Evaluate again, and approve the new evidence."
    EVALUATION_IN_FUTURE = "EvaluationInFuture", Gate.TIME, "Correct the evaluator's clock, and attest again."
    SUPERSEDED = "Superseded", Gate.TIME, "Use what replaced it."

    EVALUATION_MISSING = "EvaluationMissing", Gate.EVIDENCE, "Ask an evaluator to run: modelseal attest evaluation"
    EVALUATION_OF_OTHER_BUNDLE = "EvaluationOfOtherBundle", Gate.EVIDENCE, "Evaluate this bundle."
    EVALUATION_FOR_OTHER_USE = "EvaluationForOtherUse", Gate.EVIDENCE, "Evaluate it for this use."
    RUBRIC_MISMATCH = "RubricMismatch", Gate.EVIDENCE, "Score it by the contract's rubric."
    HELD_OUT_NOT_ALLOWED = "HeldOutNotAllowed", Gate.EVIDENCE, "Evaluate on a held-out set that the contract allows."
    HELD_OUT_IN_TRAINING = "HeldOutInTraining", Gate.EVIDENCE, "Evaluate on data that training never saw."
    TOO_FEW_CASES = "TooFewCases", Gate.EVIDENCE, "Evaluate on more cases."
    METRIC_MISSING = "MetricMissing", Gate.EVIDENCE, "Report every metric that the rubric names."
    METRIC_NOT_A_NUMBER = "MetricNotANumber", Gate.EVIDENCE, "Fix the evaluation, so that it gives a finite number."
    METRIC_FAILS_RUBRIC = "MetricFailsRubric", Gate.EVIDENCE, "Improve the model. A faulty evaluation must be superseded."
    SCOPE_NOT_EVALUATED = "ScopeNotEvaluated", Gate.EVIDENCE, "Evaluate these cohorts, or approve a narrower scope."
    SELECTION_MISSING = "SelectionMissing", Gate.EVIDENCE, "Ask a builder to run: modelseal attest selection"
    CANDIDATE_UNDISCLOSED = "CandidateUndisclosed", Gate.EVIDENCE, "List every attempt, with its objective or why it failed."
    SEARCH_NOT_HASHED = "SearchNotHashed", Gate.EVIDENCE, "Record the digests of the search program and of each configuration."
    SELECTED_ON_TEST_SET = "SelectedOnTestSet", Gate.EVIDENCE, "Select on development data, and seal a new test set."
    WINNER_NOT_REPLAYED = "WinnerNotReplayed", Gate.EVIDENCE, "Declare the rule that was really used, or release its winner."
    WINNER_NOT_DEPLOYED = "WinnerNotDeployed", Gate.EVIDENCE, "Release the winner's components."
    DIGESTS_CONFLATED = "DigestsConflated", Gate.EVIDENCE, "Give each candidate the digest of its components alone."
    RESULTS_UNMATCHED = "ResultsUnmatched", Gate.EVIDENCE, "Report a result for each registered package, and for no other."
    TOO_FEW_REPLICATIONS = "TooFewReplications", Gate.EVIDENCE, "Train again from another allowed manifest."

    ROLLBACK_NOT_NAMED = "RollbackNotNamed", Gate.RECOVERY, "Approve it with a rollback release, or with a stop plan."
    ROLLBACK_MISSING = "RollbackMissing", Gate.RECOVERY, "Apply the rollback's ModelRelease in this namespace."
    ROLLBACK_IS_SELF = "RollbackIsSelf", Gate.RECOVERY, "Approve it with another release as its rollback."
    ROLLBACK_FAILS = "RollbackFails", Gate.RECOVERY, "Mend the rollback release, or approve another one."
    STOP_PLAN_NOT_ALLOWED = "StopPlanNotAllowed", Gate.RECOVERY, "Approve it with that release as its rollback."

    BUNDLE_NOT_NAMED = "BundleNotNamed", Gate.BINDING, "Apply what modelseal render writes, or have the contract exempt it."
    RELEASE_MISSING = "ReleaseMissing", Gate.BINDING, "Apply the ModelRelease in this namespace."
    IMAGE_DIFFERS = "ImageDiffers", Gate.BINDING, "Apply what modelseal render writes. A new image is a new release."
    FIELD_DIFFERS = "FieldDiffers", Gate.BINDING, "Apply what modelseal render writes. To change this, build a new release."
    FIELD_REFUSED = "FieldRefused", Gate.BINDING, "Remove the field."
    CONTAINER_UNKNOWN = "ContainerUnknown", Gate.BINDING, "Remove it, or have the contract list it under sidecars."
    SIDECAR_CAN_WRITE = "SidecarCanWrite", Gate.BINDING, "Make the mount read-only, and drop the privilege."
    PIN_CHECK_ALTERED = "PinCheckAltered", Gate.BINDING, "Apply what modelseal render writes."
    CHECKER_UNTRUSTED = "CheckerUntrusted", Gate.BINDING, "Render with the cluster's modelseal image, and list it in the TrustPolicy's checkerImages."
    INPUTS_NOT_NAMED = "InputsNotNamed", Gate.BINDING, "List the data's digests, with commas, in the annotation modelseal.dev/inputs."
    EXEC_REFUSED = "ExecRefused", Gate.BINDING, "Use kubectl logs, or have the contract set allowExec."

    CONTRACT_MISSING = "ContractMissing", Gate.POLICY, "Apply the ClosureContract that the namespace's label names."
    TRUST_MISSING = "TrustMissing", Gate.POLICY, "Apply the TrustPolicy that the contract names."
    OBJECT_MALFORMED = "ObjectMalformed", Gate.POLICY, "Correct the object, and apply it again."
    NOT_SYNCED = "NotSynced", Gate.POLICY, "Try again. If it lasts, check the webhook's connection to the API server."
    UNDECIDED = "Undecided", Gate.POLICY, "Try again. If it lasts, read the webhook's log."
    OBLIGATION_OVERDUE = "ObligationOverdue", Gate.POLICY, "Ask governance to run: modelseal judge deliver"
    # fmt: on
