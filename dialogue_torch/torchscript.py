"""Every use of TorchScript, which torch has deprecated but still supports."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from numpy.typing import NDArray
from torch import nn

from dialogue_core.errors import InputError
from dialogue_torch.arrays import Floats

_jit: Any = torch.jit
_Function = TypeVar("_Function")


@contextmanager
def _quietly() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r".*torch\.jit.*(deprecated|not supported)")
        warnings.filterwarnings("ignore", message=r"(?s).*quantiz.*deprecated")
        yield


def ignored_by_compiler(function: _Function) -> _Function:
    """For what only training calls."""
    marked: _Function = _jit.unused(function)
    return marked


def compile_networks(networks: Mapping[str, nn.Module]) -> nn.Module:
    """One TorchScript module that holds the networks, and shares their weights."""
    holder = nn.Module()
    for name, network in networks.items():
        holder.add_module(name, network)
    with _quietly():
        compiled: nn.Module = _jit.script(holder)
    return compiled


def compile_frozen(network: nn.Module, methods: Sequence[str]) -> nn.Module:
    """With its weights as constants, and nothing left of it but these methods."""
    with _quietly():
        for method in methods:
            _jit.export(getattr(type(network), method))
        frozen: nn.Module = _jit.freeze(_jit.script(network.eval()), list(methods))
    return frozen


def to_archive(module: nn.Module, extra_files: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with _quietly():
        _jit.save(module, archive, _extra_files=dict(extra_files))
    return archive.getvalue()


def from_archive(archive: bytes) -> nn.Module:
    """Load with frozen weights: once called with gradients on, a module fails in inference mode."""
    try:
        with _quietly():
            # Torch warns of 8-bit weights once. While loading, it would do so past any filter.
            torch.quantize_per_tensor(torch.zeros(1), 1.0, 0, torch.qint8)
            module: nn.Module = _jit.load(io.BytesIO(archive), map_location="cpu")
    except RuntimeError as error:
        raise InputError(f"torch cannot load it: {str(error).strip().splitlines()[0]}") from None
    for parameter in module.parameters():
        parameter.requires_grad_(False)
    return module.eval()


class Runner:
    """Calls a network on arrays."""

    def __init__(self, network: nn.Module, method: str = "forward") -> None:
        self._forward = getattr(network, method)

    def __call__(self, *inputs: NDArray[Any]) -> Sequence[Floats]:
        # The optimiser would stall the first calls of each new shape, and gains nothing here.
        with torch.inference_mode(), _jit.optimized_execution(False):
            outputs = self._forward(*map(torch.from_numpy, inputs))
        return [output.numpy() for output in (outputs if type(outputs) is tuple else (outputs,))]
