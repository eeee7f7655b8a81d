"""Tags to digests, from crane's registry and from loopback servers that give the rarer answers."""

import base64
import contextlib
import http.server
import json
import shutil
import ssl
import threading
import time

import pytest

from harness import apiserver, pki, processes, tools
from modelseal import errors, files
from modelseal.authoring import registry
from modelseal.core import codec
from tests.authoring import support

INDEX = b'{"schemaVersion": 2, "manifests": []}'
SECRET = base64.b64encode(b"me:secret").decode()
ASKED = "/v2/team/server/manifests/1"


@pytest.fixture
def serve(monkeypatch, folder):
    """Starts a server whose function turns a path and an Authorization header into an answer."""

    def start(answer, tls=False):
        class Handler(support.StandIn):
            def do_GET(self):
                self.answer(*answer(self.path, self.headers["Authorization"]))

        # Only 127.0.0.1 is asked without TLS.
        host = "127.0.0.2" if tls else "127.0.0.1"
        server = stack.enter_context(http.server.ThreadingHTTPServer((host, 0), Handler))
        if tls:
            pki.create(folder / "pki", [host])
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain("pki/server.crt", "pki/server.key")
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(server.shutdown)
        return f"{host}:{server.server_port}"

    monkeypatch.setenv("no_proxy", "*")
    with contextlib.ExitStack() as stack:
        yield start


def log_in(host, folder=".docker"):
    files.write_atomic(f"{folder}/config.json", json.dumps({"auths": {host: {"auth": SECRET}}}))


def resolve(host):
    return registry.resolve(f"{host}/team/server:1", {}).partition("@")[2]


def challenge(realm):
    return 401, b"{}", {"WWW-Authenticate": f'Bearer realm="{realm}",service="s",scope="repository:team/server:pull"'}


def test_a_tag_resolves_as_a_real_registry_says(folder):
    tools.require("crane")
    address = f"127.0.0.1:{apiserver.free_ports(1)[0]}"
    image = f"{address}/library/server"
    server = processes.Daemon(["crane", "registry", "serve", "--address", address], folder / "log")
    server.start()
    try:
        server.wait_until(lambda: processes.run(["crane", "catalog", address], check=False).returncode == 0)
        shutil.make_archive("layer", "tar", folder, "log")
        pushed = processes.run(["crane", "append", "-f", "layer.tar", "-t", f"{image}:1"]).stdout.strip()
        assert registry.resolve(f"{image}:1", {}) == pushed
        assert registry.resolve("server:1", {"docker.io": address}) == "server@" + pushed.partition("@")[2]
        index = processes.run(["crane", "index", "append", "-m", pushed, "-t", f"{image}:all"]).stdout.strip()
        assert registry.resolve(f"{image}:all", {}) == index != pushed
    finally:
        server.kill()
    with pytest.raises(errors.UnavailableError, match="could not be asked"):
        registry.resolve(f"{image}:1", {})


def test_a_basic_challenge_gets_the_credentials_of_docker_login(serve):
    refusal = 401, b"{}", {"WWW-Authenticate": 'Basic realm="registry"'}
    host = serve(lambda _, auth: (200, INDEX) if auth == f"Basic {SECRET}" else refusal)
    with pytest.raises(errors.UnavailableError, match="docker login"):
        resolve(host)
    log_in(host)
    assert resolve(host) == codec.digest(INDEX)


def test_a_token_is_fetched_with_the_credentials_in_docker_config_and_not_those_in_netrc(serve, monkeypatch):
    realm = serve(lambda _, auth: (200, b'{"token": "t"}') if auth == f"Basic {SECRET}" else (401, b"{}"))
    host = serve(lambda _, auth: (200, INDEX) if auth == "Bearer t" else challenge(f"http://{realm}/token"))
    files.write_atomic(".netrc", "default login other password other", 0o600)
    log_in(host, "ci")
    monkeypatch.setenv("DOCKER_CONFIG", "ci")
    assert resolve(host) == codec.digest(INDEX)


def test_a_redirect_is_followed_but_its_target_gets_no_credentials(serve):
    seen = []
    other = serve(
        lambda path, auth: seen.append(auth) or (challenge(f"http://{other}/t") if path != "/ok" else (200, INDEX))
    )
    assert resolve(serve(lambda *_: (307, b"", {"Location": f"http://{other}/ok"}))) == codec.digest(INDEX)
    log_in(host := serve(lambda *_: (307, b"", {"Location": f"http://{other}{ASKED}"})))
    with pytest.raises(errors.UnavailableError, match="answered 401"):
        resolve(host)
    assert seen == [None, None]


@pytest.mark.parametrize("answer", [challenge, lambda url: (307, b"", {"Location": url})])
def test_nothing_leaves_tls(serve, monkeypatch, answer):
    seen = []
    plain = serve(lambda _, auth: seen.append(auth) or (200, INDEX))
    log_in(host := serve(lambda *_: answer(f"http://{plain}/"), tls=True))
    with pytest.raises(errors.UnavailableError, match="REQUESTS_CA_BUNDLE"):
        resolve(host)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", "pki/ca.crt")
    with pytest.raises(errors.UnavailableError, match="without TLS"):
        resolve(host)
    assert not seen


def test_a_silent_token_server_is_given_up_on(serve, monkeypatch):
    monkeypatch.setattr(registry, "_TIMEOUT_SECONDS", 0.2)
    realm = serve(lambda *_: time.sleep(5) or (200, b"{}"))
    with pytest.raises(errors.UnavailableError, match="ReadTimeout"):
        resolve(serve(lambda *_: challenge(f"http://{realm}/token")))


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        ("no image manifest", (200, b'{"schemaVersion": 1, "signatures": []}')),
        ("no image manifest", (200, b"<html>schemaVersion</html>")),
        ("over 4,194,304 bytes", (200, INDEX + b" " * 5_000_000)),
        ("could not be asked", (200, INDEX, {"Content-Length": 999})),
        ("answered 429. Try again", (429, b"{}")),
        ("docker login", (401, b"{}")),
        ("could not be asked", (401, b"{}", {"WWW-Authenticate": "Negotiate"})),
    ],
)
def test_any_other_answer_is_an_error_and_never_a_digest(serve, message, answer):
    with pytest.raises(errors.UnavailableError, match=message):
        resolve(serve(lambda *_: answer))


def test_a_mirror_is_a_host():
    with pytest.raises(errors.InputError, match="not a registry's host"):
        registry.resolve("server:1", {"docker.io": "http://127.0.0.1:1"})
