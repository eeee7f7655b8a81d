"""What the client's tests share: a way to run coroutines, and a network that can be broken."""

import asyncio
import contextlib
import functools
import uuid

from modelseal import files
from modelseal.kube import client, resources


def synchronous(test):
    @functools.wraps(test)
    def run(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), 120))

    return run


async def until(condition, seconds=20):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.01)


@contextlib.asynccontextmanager
async def workspace(server):
    """An administrator's client whose `namespace` is a new one."""
    async with client.connect(server.kubeconfig) as cluster:
        cluster.namespace = f"kube-test-{uuid.uuid4().hex[:8]}"
        await cluster.create(resources.NAMESPACES, {"metadata": {"name": cluster.namespace}})
        yield cluster


def config_map(cluster, name, labels=None, **data):
    return {"metadata": {"name": name, "namespace": cluster.namespace, "labels": labels}, "data": data}


def kubeconfig(server, path, *, port=None, user=None, namespace=None):
    """The server's kubeconfig with something changed. Its one context is named after the file."""
    (config,) = files.documents(server.kubeconfig)
    config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{port or server.port}"
    if user:
        config["users"][0]["user"] = user
    config["contexts"][0]["context"]["namespace"] = namespace
    config["contexts"][0]["name"] = config["current-context"] = path.name
    files.write_atomic(path, files.dump_yaml([config]), mode=0o600)
    return path


class Proxy:
    """Relays TCP on loopback. While `silent` it drops every byte; while `down` it hangs up."""

    def __init__(self, target_port):
        self.silent = self.down = False
        self._target_port = target_port
        self._writers = []

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        self.down = True
        while self._writers:
            self._writers.pop().transport.abort()

    async def _relay(self, reader, writer):
        with contextlib.closing(writer), contextlib.suppress(OSError):
            if not self.down:
                replies, upstream = await asyncio.open_connection("127.0.0.1", self._target_port)
                self._writers += [writer, upstream]
                await asyncio.gather(self._copy(reader, upstream), self._copy(replies, writer))

    async def _copy(self, reader, writer):
        lost = False
        with contextlib.closing(writer), contextlib.suppress(OSError):
            while data := await reader.read(65536):
                # A connection that lost bytes stays dead, so only the client's own timeout can end it.
                lost = lost or self.silent
                if not lost:
                    writer.write(data)
                    await writer.drain()
