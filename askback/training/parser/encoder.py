"""MiniLM's BERT encoder, written out so that TorchScript can take it."""

import math
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from dialogue_core.errors import InputError
from dialogue_torch.torchscript import ignored_by_compiler

PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"
WIDTH, _HEADS, _LAYERS, _POSITIONS = 384, 12, 6, 256
_DROPOUT = 0.1


class SentenceDropout(nn.Module):
    """Drops the same units all along a sentence, which takes far fewer random numbers."""

    def __init__(self) -> None:
        super().__init__()
        self.share = _DROPOUT

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        return states * functional.dropout(torch.ones_like(states[:, :1]), self.share)


@ignored_by_compiler
def _attend_in_steps(parts: Tensor, visible: Tensor) -> Tensor:
    """For sentences this short, the fused kernel's gradient is several times slower."""
    with torch.autocast("cpu", enabled=False):
        queries, keys, values = parts.float().contiguous().unbind()
        scores = queries @ keys.transpose(2, 3) / math.sqrt(keys.shape[3])
        return scores.masked_fill(~visible, -1e4).softmax(3) @ values


class _Layer(nn.Module):
    def __init__(self, weights: dict[str, Tensor], prefix: str) -> None:
        super().__init__()
        self.heads, self.dropout = _HEADS, SentenceDropout()
        projections = [f"{prefix}attention.self.{part}" for part in ("query", "key", "value")]
        self.project = _linear(weights, *projections)
        self.merge = _linear(weights, f"{prefix}attention.output.dense")
        self.widen = _linear(weights, f"{prefix}intermediate.dense")
        self.narrow = _linear(weights, f"{prefix}output.dense")
        self.attended_norm = _norm(weights, f"{prefix}attention.output.LayerNorm")
        self.output_norm = _norm(weights, f"{prefix}output.LayerNorm")

    def forward(self, states: Tensor, visible: Tensor) -> Tensor:
        batch, length, width = states.shape
        parts = self.project(states).view(batch, length, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        if self.training:
            attended = _attend_in_steps(parts, visible)
        else:
            attended = functional.scaled_dot_product_attention(
                parts[0], parts[1], parts[2], visible
            )
        merged = self.merge(attended.transpose(1, 2).reshape(batch, length, width))
        states = self.attended_norm(states + self.dropout(merged))
        narrowed = self.narrow(functional.gelu(self.widen(states)))
        output: Tensor = self.output_norm(states + self.dropout(narrowed))
        return output


class Encoder(nn.Module):
    """The embeddings are not trained, so that words unseen in training keep their place."""

    embeddings: Tensor
    scales: Tensor

    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        embeddings = weights["embeddings.word_embeddings.weight"]
        self.register_buffer("scales", embeddings.abs().amax(1, keepdim=True) / 127)
        self.register_buffer("embeddings", (embeddings / self.scales).round().to(torch.int8))
        positions = weights["embeddings.position_embeddings.weight"][:_POSITIONS]
        self.positions = nn.Parameter(
            positions + weights["embeddings.token_type_embeddings.weight"][0]
        )
        self.norm = _norm(weights, "embeddings.LayerNorm")
        self.layers = nn.ModuleList(_Layer(weights, f"encoder.layer.{n}.") for n in range(_LAYERS))

    def forward(self, pieces: Tensor, added: Tensor) -> Tensor:
        embedded = self.embeddings[pieces] * self.scales[pieces] + self.positions[: pieces.shape[1]]
        states: Tensor = self.norm(embedded + added)
        visible = (pieces != 0)[:, None, None]
        return (
            self._in_bfloat16(states, visible) if self.training else self._layers(states, visible)
        )

    @ignored_by_compiler
    def _in_bfloat16(self, states: Tensor, visible: Tensor) -> Tensor:
        """Twice as fast where the processor has it, and far slower where it has not."""
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            return self._layers(states, visible)

    def _layers(self, states: Tensor, visible: Tensor) -> Tensor:
        for layer in self.layers:
            states = layer(states, visible)
        return states


def pretrained() -> tuple[Encoder, list[str]]:
    """With its word pieces. The first call downloads them."""
    try:
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file
    except ImportError:
        raise InputError('this needs the extra: pip install ".[parser-training]"') from None

    pieces = Path(hf_hub_download(PRETRAINED, "vocab.txt")).read_text(encoding="utf-8")
    encoder = Encoder(load_file(hf_hub_download(PRETRAINED, "model.safetensors")))
    return encoder, pieces.removesuffix("\n").split("\n")


def piece_vectors(encoder: Encoder, pieces: list[str]) -> NDArray[np.int8]:
    """What the untrained encoder makes of each piece by itself, less what all have in common."""
    ids = torch.arange(len(pieces))
    texts = torch.stack([ids * 0 + pieces.index("[CLS]"), ids, ids * 0 + pieces.index("[SEP]")], 1)
    with torch.no_grad():
        vectors = torch.cat(
            [encoder.eval()(some, torch.zeros(1)).mean(1) for some in torch.split(texts, 512)]
        )
    vectors -= vectors.mean(0)
    return (127 * vectors / vectors.abs().amax(1, keepdim=True)).round().to(torch.int8).numpy()


def _linear(weights: dict[str, Tensor], *names: str) -> nn.Linear:
    weight, bias = (
        torch.cat([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias")
    )
    layer = nn.Linear(weight.shape[1], weight.shape[0])
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer


def _norm(weights: dict[str, Tensor], name: str) -> nn.LayerNorm:
    norm = nn.LayerNorm(WIDTH, eps=1e-12)
    norm.load_state_dict({part: weights[f"{name}.{part}"] for part in ("weight", "bias")})
    return norm
