"""The warm process. It imports the libraries once and forks a child for each notebook.

It starts from an empty environment and never holds a reference, a master or anyone's work: a request is only
a socket and the name of a scratch folder. Without `fork`, this program is started afresh for each notebook.
"""

import gc
import json
import os
import shutil
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import psutil

from autograder.grading.isolation import wire
from autograder.grading.isolation.child.libraries import adapt_libraries
from autograder.grading.isolation.child.serve import serve
from autograder.grading.isolation.child.shell import Shell
from autograder.grading.isolation.child.state import seed_everything
from autograder.grading.isolation.confine import Confinement, Sandbox

# First calls fill caches, and each child would otherwise fill them again. Those of `isinstance` are emptied
# by many an import, so the rehearsal that needs them comes after those that import.
REHEARSALS = {
    "matplotlib.figure": """from matplotlib.figure import Figure
axes = Figure(layout="constrained").subplots(1, 2)[0]
axes.bar("a", 1, label="a"); axes.plot([0, 1]); axes.scatter(0, 1); axes.imshow([[0]]); axes.legend()
import io; axes.figure.savefig(io.BytesIO(), format="png")
""",
    "matplotlib.pyplot": """import matplotlib.pyplot as plt
plt.plot([0, 1], label="a"); plt.legend(); plt.tight_layout(); plt.close("all")
""",
    "torch._dynamo": """import torch
weight = torch.ones(1, requires_grad=True); weight.backward()
adam = torch.optim.Adam([weight]); adam.step(); adam.zero_grad()
""",
    "torch": """import torch
from torch import nn
layer = nn.Sequential(nn.Conv2d(1, 1, 1), nn.ConvTranspose2d(1, 1, 1), nn.Linear(2, 2))
layer(torch.ones(2, 1, 2, 2)).square().mean().backward()
nn.ModuleList([]), nn.ModuleList(part for part in layer), nn.ParameterList([torch.ones(1)])
""",
}
_filling: list[bytes] = []


def _fill_gaps() -> None:
    """Use up the gaps in Python's heap. A child that put one object in each would copy a page for each."""
    for size in range(48, 513, 16):  # the sizes of block that Python keeps apart
        _filling.extend(bytes(size - sys.getsizeof(b"")) for _ in range(150_000 // size))


def warm_up(preload: list[str]) -> Shell:
    gc.disable()  # importing makes many objects and little garbage
    adapt_libraries()
    # The judge's requests need the first. The kit is ours, and not the copy that came with a submission.
    for name in ("cloudpickle", "coursekit", "numpy.random", *preload):
        with suppress(ImportError):  # `from a import b` need not name a module
            import_module(name)
    shell = Shell.instance()
    for name, source in REHEARSALS.items():
        if name in sys.modules:
            shell.run(source, trusted=True, protected=[], skip=[], draw=False)
    seed_everything()
    shell.start_afresh()
    shell.originals.clear()
    # A student who imports the grader must meet the confinement, and not find it loaded.
    for name in [name for name in sys.modules if name.partition(".")[0] == "autograder"]:
        del sys.modules[name]
    _fill_gaps()
    gc.freeze()  # a collection in a child would copy every page
    gc.enable()
    return shell


def fork_on_request(shell: Shell, control: socket.socket, confinement: Confinement) -> None:
    address_space = psutil.Process().memory_info().vms
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        message, handles, _, _ = socket.recv_fds(control, 4096, 1)
        if not message:  # every process of the grader has ended
            return
        with socket.socket(fileno=handles[0]) as connection:
            if os.fork() == 0:
                try:
                    control.close()
                    scratch = Path(os.fsdecode(message))
                    try:
                        confinement.enter(scratch, address_space)
                    except Exception as error:
                        connection.sendall(wire.framed(wire.encode(["stopped", repr(error)], id)))
                        raise
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    os.dup2(1, 2)  # the log is the grader's
                    serve(shell, connection, scratch)
                finally:
                    os._exit(1)


def exit_with_grader() -> None:
    os.read(0, 1)
    os._exit(1)


def main() -> None:
    settings = json.loads(sys.argv[1])
    sandbox, root = Sandbox(**settings["sandbox"]), Path.cwd()
    if "port" in settings:
        threading.Thread(target=exit_with_grader, daemon=True).start()
        connection = socket.create_connection(("127.0.0.1", settings["port"]))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(settings["token"].encode())
        shell = warm_up(settings["preload"])
        shell.confined = False
        os.dup2(1, 2)
        serve(shell, connection, Path(settings["scratch"]))
    try:
        confinement = Confinement(sandbox, root)
        shell = warm_up(settings["preload"])
        shell.confined = sandbox.mode != "none"
        fork_on_request(shell, socket.socket(fileno=settings["control"]), confinement)
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                child.kill()
        shutil.rmtree(root, ignore_errors=True)
        os._exit(0)
