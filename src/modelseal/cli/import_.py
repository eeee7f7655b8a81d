"""`modelseal import`: other tools' files as records and claims."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import click

from modelseal import errors, files, snapshot
from modelseal.api import trust
from modelseal.authoring import workspace
from modelseal.cli import import_summary, options, pins
from modelseal.core import codec, findings, keyring
from modelseal.core.signing import keyless, keys
from modelseal.interop import foreign, needs, noema, oms, reading, signers
from modelseal.pins import hashing

_SIGN_SELECTION = "to make it count, have a builder sign it with cosign attest-blob --statement, then: modelseal attach"
_BIND_SELECTION = "a selection claim counts only for a bundle; import it --into a release that is built"


@click.command("import")
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option("--policy", multiple=True, type=click.Path(), help="Manifests with a TrustPolicy, a contract or both.")
@click.option("--contract", help="Which ClosureContract, if the policy has several.")
@click.option("--public-key", "public_keys", multiple=True, type=click.Path(), help="Demand a signature by this key.")
@click.option("--trusted-root", type=click.Path(), help="Demand a keyless signature under this Sigstore root.")
@click.option("--certificate-identity", "subject", help="The keyless signer's exact subject.")
@click.option("--certificate-oidc-issuer", "issuer", help="The keyless signer's issuer.")
@click.option("--model", type=click.Path(path_type=Path), help="Compare this folder with a model signature's list.")
@click.option("--into", metavar="RELEASE", help="Add the records and claims to this release's workspace.")
@options.at
@options.output("json")
def command(
    paths: tuple[str, ...],
    policy: tuple[str, ...],
    contract: str | None,
    public_keys: tuple[str, ...],
    trusted_root: str | None,
    subject: str | None,
    issuer: str | None,
    model: Path | None,
    into: str | None,
    at: datetime,
    output: str,
) -> None:
    """Turn signatures, provenance, BOMs, model cards and lineage files into records and claims.

    Each format is recognised by its content. Nothing is written without --into. Exits 1 if a signature, a
    receipt's digest or a comparison of files fails.
    """
    loaded = snapshot.from_files(policy)
    contract = _contract(loaded, contract)
    named = _named(public_keys, trusted_root, issuer, subject)
    policies = _policies(loaded, contract) if policy else ()
    trusted = signers.Signers(at, named, policies, loaded.verifier.hearing("", at).cluster_docket())
    target = workspace.find(into) if into else None

    results = _read(paths)
    for result in results:
        trusted.check(result)
    noema.relate(results)
    for result in results:
        if result.selection:
            bundle = (target.name, target.index().bundle) if target and target.built else None
            result.statement = noema.statement(result.selection, bundle, at.replace(microsecond=0))
            result.notes.append(_SIGN_SELECTION if bundle else _BIND_SELECTION)
    if model:
        _compare(results, model, paths)
    elif target and target.built:
        _compare_served(results, target)
    wanted = needs.of(results, loaded.world, contract, at) if contract else None
    refused = any(result.failures for result in results)
    written = _store(results, target) if target and not refused else []

    if output == "json":
        report = {"imported": not refused, "results": list(map(import_summary.as_json, results)), "written": written}
        options.echo_json(report | {"needs": None if wanted is None else [finding.as_json() for finding in wanted]})
    else:
        import_summary.echo(results, contract, wanted, written)
        if target and refused:
            click.echo(f"Nothing was added to {target.name}.")
    if refused:
        raise click.exceptions.Exit(1)


def _read(paths: Sequence[str]) -> list[foreign.Imported]:
    """One error names every file that cannot be read."""
    results, problems = [], []
    for path in dict.fromkeys(paths):
        try:
            results += reading.read(files.read_text(path), files.name(path))
        except errors.InputError as error:
            problems.append(findings.printable(str(error)))
    if problems:
        raise errors.InputError("\n".join(problems))
    return results


def _contract(loaded: snapshot.Snapshot, name: str | None) -> str | None:
    known = sorted(loaded.world.contracts)
    if name not in known and (name or len(known) > 1):
        raise errors.InputError(f"--contract must name one of the contracts in --policy: {', '.join(known) or 'none'}")
    return name or min(known, default=None)


def _policies(loaded: snapshot.Snapshot, contract: str | None) -> tuple[keyring.Keyring, ...]:
    rings = loaded.world.trust
    names = [loaded.world.contracts[contract].trust_policy] if contract else sorted(rings)
    if not names or names[0] not in rings:
        raise errors.InputError(f"--policy holds no {' '.join(['TrustPolicy', *names])}; give its file too")
    return tuple(rings[name] for name in names)


def _named(paths: Sequence[str], root: str | None, issuer: str | None, subject: str | None) -> keyring.Keyring | None:
    """The signers that the options name, as a policy of their own."""
    if len({bool(root), bool(issuer), bool(subject)}) > 1:
        raise click.UsageError("--trusted-root, --certificate-identity and --certificate-oidc-issuer go together")
    identities, root_text = {}, None
    for path in paths:
        text = files.read_text(path)
        try:
            key = keys.load_public(text)
        except errors.InputError as error:
            raise errors.InputError(f"{path}: {error}") from error
        identities[key.fingerprint] = trust.Identity.model_construct(name=path, keys=[key.pem])
    if root and issuer and subject:
        try:
            keyless.check_root(root_text := files.read_text(root))
        except errors.InputError as error:
            raise errors.InputError(f"--trusted-root: {error}") from error
        account = trust.Keyless.model_construct(issuer=issuer, subject=subject)
        identities[root] = trust.Identity.model_construct(name=subject, keyless=[account])
    spec = trust.TrustSpec.model_construct(identities=list(identities.values()), trusted_root=root_text)
    return keyring.Keyring(spec) if identities else None


def _compare(results: Sequence[foreign.Imported], model: Path, paths: Sequence[str]) -> None:
    if all(result.files is None for result in results):
        raise errors.InputError("--model is compared with an OpenSSF model signature, and none of these files is one")
    with pins.progress() as advance:
        present = {path: pin.digest for path, pin in hashing.create(model, advance).items()}
    # A signature is often kept in the folder that it signs.
    ours = {Path(path).absolute().parent.resolve() / Path(path).name for path in paths}
    present = {path: digest for path, digest in present.items() if model.resolve() / path not in ours}
    for result in results:
        if result.files is not None:
            for difference in oms.differences(result.files, present):
                result.refuse(f"in {model}, {difference}")
            result.facts["modelMatches"] = result.files == present


def _compare_served(results: Sequence[foreign.Imported], target: workspace.Workspace) -> None:
    """A difference refuses nothing here, since the signature may be of an ancestor that is not served."""
    for result in results:
        if result.files is not None and (bundle := target.closure().bundle) and bundle.roots:
            served = ({path: file.digest for path, file in root.files.items()} for root in bundle.roots.values())
            nearest = min([list(oms.differences(result.files, present)) for present in served], key=len)
            result.facts["modelMatches"] = not nearest
            result.alerts += [f"{target.name} does not serve this model: {difference}" for difference in nearest]


def _store(results: Sequence[foreign.Imported], target: workspace.Workspace) -> list[str]:
    written = []
    if texts := [entry.text for result in results for entry in result.entries]:
        written.append(target.add_imported(texts))
    for result in results:
        if result.claim and result.counts:
            written.append(target.add_claim(result.claim))
        elif original := result.claim or result.statement:
            # No gate reads these, so they stay out of the release, where they would only be reported as unknown.
            folder = "originals" if result.claim else "unsigned"
            written.append(target.folder / folder / f"{codec.digest(original.encode())[7:19]}.json")
            files.write_atomic(written[-1], original)
    return [str(path) for path in written]
