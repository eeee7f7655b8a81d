"""Ways to fail Closure."""

import json

from modelseal.core import claims, records
from modelseal.core.codes import Code
from tests import builder
from tests.builder import NOW, Node, sha
from tests.core.spoilers.tools import add_edge, spoils, swap_under_approval, twin


@spoils(Code.RECORD_MISSING)
def a_transitive_edge_cut_from_a_stored_record(draft):
    release = draft.release()
    cut = json.loads(draft.text("prepare"))
    del cut["edges"][0]
    texts = release["spec"]["records"]
    texts[texts.index(draft.text("prepare"))] = json.dumps(cut)
    del release["spec"]["claims"][list(draft.claims).index("use:shared")]
    return [release]


@spoils(Code.BUILD_MISMATCH)
def a_transitive_edge_removed_and_hashed_anew(draft):
    draft.nodes["prepare"].edges.remove(("derived-from", "source"))
    draft.claims["build:prepared-r7"] = twin(draft).claims["build:prepared-r7"]


@spoils(Code.EDGE_UNTYPED)
def an_untyped_edge(draft):
    draft.nodes["tokenizer"].edges.append(("", "code"))


@spoils(Code.EDGE_MISPLACED)
def a_misplaced_edge(draft):
    draft.nodes["tokenizer"].edges.append(("trained-on", "code"))


@spoils(Code.REQUIREMENT_UNMET)
def a_required_kind_only_under_the_rollback(draft):
    draft.nodes["train"].edges.remove(("used-recipe", "recipe"))


@spoils(Code.REQUIREMENT_UNMET)
def a_required_kind_under_another_component(draft):
    draft.nodes["train"].edges.remove(("used-recipe", "recipe"))
    draft.nodes["tokenizer"].edges.append(("derived-from", "recipe"))


@spoils(Code.REQUIREMENT_UNMET)
def training_data_by_the_wrong_relation(draft):
    draft.nodes["train"].edges[0] = ("derived-from", "prepared")


@spoils(Code.ROLE_MISMATCH, Code.COMPONENT_MISMATCH)
def swapped_component_roles(draft):
    draft.components |= {"weights": "tokenizer", "tokenizer": "weights"}


@spoils(Code.ROLE_MISMATCH)
def a_served_file_with_no_record(draft):
    draft.files["prompt.txt"] = ("prompt", "be nice")


@spoils(Code.BUILD_MISMATCH)
def swapped_training_data(draft):
    swap_under_approval(draft, "prepared")


@spoils(Code.BUILD_MISMATCH)
def swapped_code(draft):
    swap_under_approval(draft, "code")


@spoils(Code.BUILD_MISMATCH)
def a_swapped_recipe(draft):
    swap_under_approval(draft, "recipe")


@spoils(Code.APPROVAL_OF_OTHER_BUNDLE, Code.EVALUATION_OF_OTHER_BUNDLE)
def a_swapped_recipe_that_the_builder_attests(draft):
    draft.nodes["recipe"].fields["content"] = sha("something else")
    draft.claims.update({name: twin(draft).claims[name] for name in ("evaluation", "approval:ana")})


@spoils(Code.BUILD_MISSING)
def no_build_claim(draft):
    del draft.claims["build:prepared-r7"]


@spoils(Code.BUILD_MISSING)
def a_superseded_build_claim(draft):
    return [builder.judgement("trainer", draft.claim_digest("build:head-r7"), claims.Supersession(NOW, "wrong"))]


@spoils(Code.CONFIG_MISSING)
def a_release_without_its_config(draft):
    return [draft.release() | {"spec": draft.release()["spec"] | {"config": []}}]


@spoils(Code.RECORD_MISSING)
def a_held_out_set_with_no_record(draft):
    draft.evaluation["held_out"] = sha("nowhere")


@spoils(Code.RECORD_MISSING)
def a_component_whose_record_is_missing(draft):
    draft.release()
    draft.records.remove(draft.text("adapter"))


@spoils(Code.RECORD_MISSING)
def a_missing_record_that_held_a_required_kind(draft):
    draft.release()
    draft.records.remove(draft.text("recipe"))


@spoils(Code.ROLE_MISMATCH)
def a_component_with_no_role(draft):
    draft.components[""] = draft.components.pop("image")


@spoils(Code.ROLE_MISMATCH)
def two_components_in_one_role(draft):
    draft.nodes["twin"] = Node("image", "twin", content=draft.content("image"))
    add_edge(draft, records.Edge(draft.record("twin"), "component", "image"))


@spoils(Code.EDGE_UNTYPED, Code.ROLE_MISMATCH)
def a_stray_edge_that_comes_before_a_component_with_no_role(draft):
    a_component_with_no_role(draft)
    add_edge(draft, records.Edge(draft.record("code")))


@spoils(Code.EDGE_MISPLACED)
def an_edge_from_the_bundle_that_is_no_component(draft):
    add_edge(draft, records.Edge(draft.record("code"), "used-code"))


@spoils(Code.REQUIREMENT_UNMET)
def no_tokenizer(draft):
    del draft.components["tokenizer"], draft.files["tokenizer.json"]


@spoils(Code.REQUIREMENT_UNMET)
def a_required_kind_only_beneath_pooled_data(draft):
    draft.nodes["train"].edges[3] = ("pooled", "pool")
    draft.nodes["pool"] = Node("dataset", "pool", ("derived-from", "recipe"))


@spoils(Code.BUILD_MISMATCH)
def an_input_that_the_builder_never_saw(draft):
    draft.nodes["gpu"] = Node("hardware", "H100")
    draft.nodes["train"].edges.append(("ran-on", "gpu"))
    draft.claims["build:head-r7"] = twin(draft).claims["build:head-r7"]
