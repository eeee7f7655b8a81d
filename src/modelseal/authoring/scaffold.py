"""The files that `init` starts a user with."""

import dataclasses
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from modelseal import errors, files
from modelseal.api import contract
from modelseal.authoring import downloads, mounts, registry, releasefile
from modelseal.authoring import workload as workloads
from modelseal.core import codes, kserve, records
from modelseal.core.binding import serving, soundness
from modelseal.pins import hub, tree

WORKLOAD_FILE = "workload.yaml"
POLICY_FILE = "policy.yaml"


@dataclasses.dataclass
class Scaffold:
    """Call one of `generate`, `adopt` and `convert`, then `write`."""

    home: Path
    preset: str
    volumes: dict[str, str]
    unpinned: list[str]
    in_image: str | None
    notes: list[str] = dataclasses.field(default_factory=list)
    _texts: dict[str, str] = dataclasses.field(default_factory=dict)
    _workload: workloads.Workload | None = None
    _workload_paths: tuple[str, ...] = (WORKLOAD_FILE,)

    def generate(self, model: str, image: str, name: str) -> None:
        """For a model that has no manifest yet."""
        self.volumes["model"] = model
        from_hub = model.startswith(hub.SCHEME)
        self._texts[WORKLOAD_FILE] = _render("workload.yaml.j2", model=name, image=image, from_hub=from_hub)

    def adopt(self, paths: Sequence[Path], model: str | None) -> workloads.Workload:
        """Use manifests as they are."""
        self._workload = workloads.load(paths)
        self._workload_paths = tuple(os.path.relpath(path, self.home) for path in paths)
        self._assign(self._workload, model, paths[0])
        return self._workload

    def convert(self, path: files.Path, model: str | None, mirrors: registry.Mirrors) -> workloads.Workload:
        """Write a pinned copy of a manifest."""
        workload = self._workload = workloads.load([path])
        for name in downloads.hub_models(workload):
            if name not in self.unpinned:
                volume = label(name.rpartition("/")[2])[:40].strip("-")
                while volume in workload.volumes:
                    volume += "-2"
                revision = downloads.localise(workload, name, volume)
                self.volumes[volume] = f"{hub.SCHEME}{name}@{revision or 'main'}"
                self.notes.append(f"{name} is now downloaded by commit, checked, and read from /pinned/{volume}.")
        self._assign(workload, model, Path(path))
        self.notes += [f"{tag} is now {image}." for tag, image in workloads.resolve_images(workload, mirrors).items()]
        self.notes += workload.notes
        self._texts[WORKLOAD_FILE] = files.dump_yaml([workload.written(), *workload.others])
        return workload

    def _assign(self, workload: workloads.Workload, model: str | None, path: Path) -> None:
        if any(container["name"] == kserve.MODELCAR for container in workload.containers()):
            self.in_image = self.in_image or kserve.MODELCAR
        spare = [name for name in mounts.shared(workload) if name not in {*self.volumes, *self.unpinned}]
        if model:
            candidates = spare or [name for name, volume in workload.volumes.items() if "image" in volume]
            if len(candidates) != 1:
                found = f"it mounts {', '.join(candidates)}" if candidates else "it mounts no storage"
                raise workload.error("volumes", f"{found}. Say which holds {model}: --volume NAME={model}")
            self.volumes[candidates[0]] = model
        elif spare:
            raise workload.error(
                f"volumes[{spare[0]}]",
                f"its files cannot be read from here. Name a copy with --volume {spare[0]}=FOLDER, "
                f"or pass --unpinned {spare[0]} if no model is in it.",
            )
        for name, field in downloads.named(workload).items():
            if name not in self.unpinned:
                fix = "Download it into an emptyDir in an init container, and pass --volume NAME=FOLDER with a copy."
                fix = f"Run: modelseal init --from {path}." if name in downloads.hub_models(workload) else fix
                local = f"If it is local, give its absolute path; if it is no model, pass --unpinned {name}."
                raise workload.error(field, f"the server would fetch {name} unchecked. {fix} {local}")
        if not self.volumes and not self.in_image:
            raise workload.error(
                "spec",
                "no model was found in it. Mount the model and pass --volume NAME=FOLDER, "
                "or pass --in-image NAME for the container or image volume that holds it.",
            )

    def write(self, name: str, namespace: str, use: str) -> list[Path]:
        """Everything or nothing. A policy that is there already is kept."""
        volumes = {volume: self._source(source) for volume, source in self.volumes.items()}
        values = {"preset": self.preset, "model": name, "namespace": namespace, "use": use, "volumes": volumes}
        values |= {"workload": self._workload_paths}
        texts = dict(self._texts)
        extras = {"in_image": self.in_image, "unpinned": self.unpinned}
        texts[releasefile.DEFAULT_NAME] = _render("modelseal.yaml.j2", **values, **extras)
        if os.path.lexists(self.home / POLICY_FILE):
            self.notes.append(f"{self.home / POLICY_FILE} is there already, and is kept as it is.")
        else:
            env, paths = self._secrets()
            texts[POLICY_FILE] = _render("policy.yaml.j2", **values, secret_env=env, secret_mounts=paths)
            if env or paths:
                self.notes.append(f"The contract lets pods read these from Secrets: {', '.join([*env, *paths])}.")
        refuse_existing(self.home, list(texts))
        for file, text in texts.items():
            files.write_atomic(self.home / file, text)
        return [self.home / file for file in sorted(texts)]

    def _source(self, source: str) -> str:
        """A hub model by its commit, and a folder as the release file reaches it."""
        if not source.startswith(hub.SCHEME):
            tree.walk(Path(source))
            mounts.refuse_enclosing(Path(source), self.home)
            return source if os.path.isabs(source) else os.path.relpath(source, self.home)
        reference = hub.parse(source)
        selection = "".join(source.partition("#")[1:])
        return f"{hub.SCHEME}{reference.repository}@{hub.resolve(reference.repository, reference.revision)}{selection}"

    def _secrets(self) -> tuple[list[str], list[str]]:
        """The variables and the mount paths that a contract must free. A whole Secret as envFrom never is."""
        if not self._workload:
            return [], []
        terms = contract.ContractSpec(revision=1, use="any", trust_policy="any")
        found = soundness.check(records.Bundle("any", serving.of(self._workload.template)), terms)
        names = sorted({finding.subject for finding in found if finding.code is codes.Code.SECRET_NOT_FREED})
        for name in names:
            if name.startswith("envFrom "):
                raise self._workload.error(name, "a Secret could set any variable. Name each in env, by secretKeyRef.")
        return [name for name in names if name[0] != "/"], [name for name in names if name[0] == "/"]


def refuse_existing(home: Path, names: Sequence[str]) -> None:
    for name in names:
        if os.path.lexists(home / name):
            raise errors.InputError(
                f"{home / name} is there already, and is never overwritten. Edit it, or pass --out."
            )


def label(text: str) -> str:
    """The nearest name that Kubernetes takes."""
    return re.sub("[^a-z0-9]+", "-", text.lower())[:58].strip("-") or "model"


def _scalar(text: str) -> str:
    plain = re.fullmatch(r"[A-Za-z./][\w./:@-]*\w", text) and files.dump_yaml([[text]]) == f"- {text}\n"
    return text if plain else json.dumps(text, ensure_ascii=False)


def _render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("modelseal.authoring", "presets"),
        keep_trailing_newline=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["scalar"] = _scalar
    return environment.get_template(template).render(values)
