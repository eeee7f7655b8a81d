"""`modelseal keygen`: a signing key, and its place in the TrustPolicy."""

import os
import re
from pathlib import Path

import click

from modelseal import errors, files
from modelseal.api import trust
from modelseal.authoring import editing
from modelseal.cli import authoring, signing
from modelseal.core.signing import keys

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("keygen")
@click.argument("name")
@click.option(
    "--role",
    "roles",
    multiple=True,
    type=click.Choice([role.value for role in trust.Role]),
    help="List the key in the TrustPolicy, with this role.",
)
@click.option("--policy", type=_FILE, default="policy.yaml", show_default=True, help="The file that --role adds to.")
@click.option("--out", type=_FILE, help="Where the private key goes.  [default: NAME.key]")
@click.option("--encrypt", is_flag=True, help=f"Ask for a password. ${signing.PASSWORD_VARIABLE} encrypts it too.")
@click.option("--public", type=_FILE, help="Make no key: list this public one, such as a colleague's or a KMS's.")
def command(
    name: str, roles: tuple[str, ...], policy: Path, out: Path | None, encrypt: bool, public: Path | None
) -> None:
    """Make a P-256 key for the person, team or pipeline NAME. No key is ever overwritten."""
    if not name.strip() or (os.sep in name and not (out or public)):
        raise click.BadParameter("give the signer's name. --out says where the key goes.", param_hint="NAME")
    if public and (out or encrypt or not roles):
        raise click.UsageError("--public needs --role, and takes neither --out nor --encrypt.")
    edited = editing.PolicyFile(policy) if roles else None
    if public:
        text = files.read_text(public)
        try:
            pem = keys.load_public(text).pem
        except errors.InputError as error:
            raise errors.InputError(f"{public}: {error}") from error
    else:
        key = keys.generate()
        pem = key.public.pem
    if edited:
        edited.add_key(name, pem, list(dict.fromkeys(roles)))

    if not public:
        private = out or Path(f"{name}.key")
        public = Path(str(private).removesuffix(".key") + ".pub")
        for path in (private, public):
            if os.path.lexists(path):
                raise errors.InputError(f"{path} is there already, and is never overwritten. Pass --out FILE.")
        password = os.environ.get(signing.PASSWORD_VARIABLE, "")
        if encrypt and not password:
            password = click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
        ignored = _keep_out_of_git(private)
        files.write_atomic(private, key.pem(os.fsencode(password)), 0o600)
        files.write_atomic(public, pem)
        authoring.say(
            f"Wrote {private} ({'encrypted' if password else 'not encrypted'}; listed in {ignored}) and {public}"
        )
    if edited:
        edited.save()
        authoring.say(f"{policy} now trusts {name} as {', '.join(roles)}. Apply it for the cluster to do the same.")
    else:
        authoring.say(f"Next, whoever keeps the policy runs: modelseal keygen {name} --public {public} --role ROLE")


def _keep_out_of_git(private: Path) -> Path:
    """By default a key lies among files that are there to be committed."""
    path = private.with_name(".gitignore")
    old = files.read_bytes(path) if path.exists() else b""
    line = b"/" + re.sub(rb"[][*?\\ ]", rb"\\\g<0>", os.fsencode(private.name))
    if line not in old.splitlines():
        files.write_atomic(path, old + b"\n" * (old[-1:] not in b"\n") + line + b"\n")
    return path
