"""The reasons of conditions and Events that are not findings. Those that are use codes.Code."""

import enum


class Reason(enum.StrEnum):
    meaning: str

    def __new__(cls, value: str, meaning: str = "") -> Reason:
        member = str.__new__(cls, value)
        member._value_, member.meaning = value, meaning
        return member

    VERIFIED = "Verified", "The gate, or every gate, holds today."
    NOT_JUDGED = "NotJudged", "The gate had nothing to go on, because another one fails."
    PROMOTED = "Promoted", "The release has served, and the operator keeps a copy of it."
    PERMISSION_ENDING = "PermissionEnding", "A data permission ends within 14 days, and the release with it."

    STAGING = "Staging", "The rollback passes its gates, and is being staged or its standby started."
    STAGED = "Staged", "A recent Job pulled the rollback's images and passed its pin check."
    STAGING_FAILED = "StagingFailed", "The rollback's images or files could not be had."
    HOT = "Hot", "The rollback's standby pods are ready."
    STOP_PLAN = "StopPlan", "The approved plan is to stop serving."
    NOT_REQUIRED = "NotRequired", "The contract asks for no rollback."

    SERVING = "Serving", "Every ready pod binds to the bundle, and passed its pin check and probes."
    PROGRESSING = "Progressing", "Pods are starting, or traffic has yet to reach them."
    PIN_CHECK_FAILED = "PinCheckFailed", "A pod's files are not the bundle's, so it does not start."
    DRIFTED = "Drifted", "A pod answers a probe otherwise than the evaluated bundle did."
    POD_REPLACED = "PodReplaced", "A pod was deleted, so that another goes through the checks."
    NAME_TAKEN = "NameTaken", "Something else owns the name that an endpoint's Service or Deployment needs."
    WRITE_REFUSED = "WriteRefused", "The API server refused one of the operator's writes."
    NUDGED = "Nudged", "A controller that admission had refused was made to try again."

    ROLLING_BACK = "RollingBack", "A workload is on its way to the approved rollback."
    CONFIG_RESTORED = "ConfigRestored", "A bundle's missing ConfigMap was put back."
    TEMPLATE_RESTORED = "TemplateRestored", "The prior pod template was written, whole."
    TRAFFIC_MOVED = "TrafficMoved", "An endpoint's Service now selects another release."
    MADE_ROOM = "MadeRoom", "A withdrawn pod was deleted, because its replacement could not be scheduled."
    DEADLINE_PASSED = "DeadlinePassed", "Withdrawn pods were deleted at the contract's deadline."
    STOPPING = "Stopping", "There is nothing to roll back to, so the pods are being deleted."
    ROLLED_BACK = "RolledBack", "Only the prior bundle is observed to serve."
    STOPPED = "Stopped", "No pod of the ended release runs, and nothing took its place."
    OVERTAKEN = "Overtaken", "The workload was deleted, or moved to another release, before the rollback finished."
    ROLLBACK_REFUSED = "RollbackRefused", "A requested rollback cannot be done, and nothing was changed."

    SCHEDULED = "Scheduled", "The withdrawal takes effect later."
    IN_FORCE = "InForce", "The withdrawal holds."
    REINSTATED = "Reinstated", "A signed reinstatement has lifted the withdrawal."
