"""Every use of TorchScript, which torch has deprecated but still supports."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import nn

from dialogue_core.errors import InputError
from policies.common.arrays import Floats
from policies.models.manifest import MANIFEST_FILE

_jit: Any = torch.jit


@contextmanager
def _quietly() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r".*torch\.jit.*(deprecated|not supported)")
        yield


def compile_networks(networks: Mapping[str, nn.Module]) -> nn.Module:
    """One TorchScript module that holds the networks, and shares their weights."""
    holder = nn.Module()
    for name, network in networks.items():
        holder.add_module(name, network)
    with _quietly():
        compiled: nn.Module = _jit.script(holder)
    return compiled


def to_archive(module: nn.Module, manifest: bytes) -> bytes:
    archive = io.BytesIO()
    with _quietly():
        _jit.save(module, archive, _extra_files={MANIFEST_FILE: manifest})
    return archive.getvalue()


def from_archive(archive: bytes) -> nn.Module:
    """Load with frozen weights: once called with gradients on, a module fails in inference mode."""
    try:
        with _quietly():
            module: nn.Module = _jit.load(io.BytesIO(archive), map_location="cpu")
    except RuntimeError as error:
        raise InputError(f"torch cannot load it: {str(error).strip().splitlines()[0]}") from None
    for parameter in module.parameters():
        parameter.requires_grad_(False)
    return module.eval()


class Runner:
    """Calls a network on arrays."""

    def __init__(self, network: nn.Module) -> None:
        self._forward = network.forward

    def __call__(self, *inputs: Floats) -> Sequence[Floats]:
        # The optimiser would stall the first calls of each new shape, and gains nothing here.
        with torch.inference_mode(), _jit.optimized_execution(False):
            outputs = self._forward(*map(torch.from_numpy, inputs))
        return [output.numpy() for output in (outputs if type(outputs) is tuple else (outputs,))]
