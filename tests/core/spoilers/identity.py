"""Ways to fail Identity."""

import base64
import json

from modelseal.core.binding import config
from modelseal.core.codes import Code
from tests import builder
from tests.builder import DAY, NOW, sha
from tests.core.spoilers.tools import (
    edit_payload,
    edit_record,
    spoils,
)


@spoils(Code.BUNDLE_DIGEST_MISMATCH)
def an_edited_bundle_record(draft):
    release = draft.release()
    release["spec"]["records"][0] = release["spec"]["records"][0].replace("THREADS", "THREADZ")
    return [release]


@spoils(Code.SIGNATURE_INVALID, Code.APPROVAL_MISSING)
def a_flipped_signature_byte(draft):
    bundle = json.loads(draft.claims["approval:ana"])
    entry = bundle["dsseEnvelope"]["signatures"][0]
    signature = bytearray(base64.b64decode(entry["sig"]))
    signature[20] ^= 1
    entry["sig"] = base64.b64encode(signature).decode()
    draft.claims["approval:ana"] = json.dumps(bundle)


@spoils(Code.SIGNER_UNTRUSTED, Code.BUILD_MISSING)
def a_build_by_an_untrusted_builder(draft):
    draft.builder = "stranger"


@spoils(Code.PREDICATE_UNKNOWN, Code.APPROVAL_MISSING)
def a_claim_of_the_wrong_predicate_type(draft):
    edit_payload(draft, "approval:ana", "ana", b"claims/approval/v1", b"claims/opinion/v1")


@spoils(Code.UNKNOWN_FIELD, Code.APPROVAL_MISSING)
def a_misspelt_field_in_a_claim(draft):
    edit_payload(draft, "approval:ana", "ana", b'"notAfter"', b'"notAftre"')


@spoils(Code.UNKNOWN_FIELD)
def an_unknown_field_in_a_record(draft):
    edit_record(draft, "tokenizer", '"kind"', '"colour":"red","kind"')


@spoils(Code.DUPLICATE_KEY, Code.APPROVAL_MISSING)
def a_duplicate_key_in_a_claim(draft):
    edit_payload(draft, "approval:ana", "ana", b'"use":', b'"use":"ads","use":')


@spoils(Code.DUPLICATE_KEY)
def a_duplicate_key_in_a_record(draft):
    edit_record(draft, "tokenizer", '"name":', '"name":"other","name":')


@spoils(Code.RECORD_MALFORMED)
def a_record_that_is_not_json(draft):
    edit_record(draft, "tokenizer", "{", "[")


@spoils(Code.RECORD_MALFORMED)
def a_component_that_carries_a_bundle(draft):
    edit_record(draft, "tokenizer", "{", '{"bundle":{"model":"m","serving":{}},')


@spoils(Code.CLAIM_MALFORMED)
def a_claim_that_is_not_an_envelope(draft):
    draft.extra_claims.append("{}")


@spoils(Code.CLAIM_MALFORMED, Code.EVALUATION_MISSING)
def a_bare_nan_in_the_signed_json(draft):
    edit_payload(draft, "evaluation", "evaluator", b"0.91", b"NaN")


@spoils(Code.CLAIM_MALFORMED, Code.APPROVAL_MISSING)
def a_date_at_the_edge_of_the_calendar(draft):
    edit_payload(draft, "approval:ana", "ana", b'"issuedAt":"' + str((NOW - DAY).year).encode(), b'"issuedAt":"0001')


@spoils(Code.IMAGE_NOT_PINNED, Code.COMPONENT_MISMATCH)
def an_image_by_tag(draft):
    draft.image = "registry.example/triage:r7"


@spoils(Code.COMPONENT_MISMATCH)
def a_file_that_its_record_does_not_describe(draft):
    draft.files["tokenizer.json"] = ("tokenizer", "another normaliser")


@spoils(Code.COMPONENT_MISMATCH)
def a_further_file_in_a_role(draft):
    draft.files["chat_template.jinja"] = ("tokenizer", "{{ prompt }}")


@spoils(Code.COMPONENT_MISMATCH)
def a_file_that_hides_behind_a_namesake(draft):
    draft.files["calibration.json"] = ("calibration", "never described")


@spoils(Code.CONFIG_MISMATCH)
def edited_config_in_the_release(draft):
    release = draft.release()
    release["spec"]["config"][0]["data"]["calibration.json"] = "warmer"
    return [release]


@spoils(Code.NAME_REUSED)
def a_name_that_stood_for_another_bundle(draft):
    return [builder.resource("Retention", "names", {"names": {"prod/r7": sha("an older r7")}}, "modelseal")]


@spoils(Code.CONFIG_MISMATCH)
def config_that_is_not_what_its_name_says(draft):
    draft.config_map = draft.config_map.model_copy(update={"name": config.freeze("triage", {"a": "1"}).name})


@spoils(Code.CONFIG_MISMATCH)
def config_that_is_not_what_the_bundle_lists(draft):
    draft.config_map = config.freeze("triage", {"calibration.json": "warmer"})


@spoils(Code.CONFIG_MISMATCH)
def config_with_an_entry_that_is_not_base64(draft):
    draft.config_map = config.freeze(
        "triage", {}, {"calibration.json": "!" + base64.b64encode(b"calibration-r7").decode()}
    )


@spoils(Code.RECORD_MALFORMED)
def a_held_out_record_that_is_not_json(draft):
    edit_record(draft, "held-out", "{", "[")
