"""Train one of the two networks in `puppet.speech.ear.network`. It needs PyTorch.

python -m tools.ear.train lessons.npz live assets/ear-live.npz
"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator

from puppet.speech.ear.network import DELAYS, SPACINGS, scaled
from puppet.speech.ear.spectra import BANDS
from puppet.speech.phones import PHONES, VISEME_OF, VOWELS
from tools.packing import save_packed

WIDTHS = {"live": 128, "files": 160}
BATCH, HOPS = 24, 260
REACH = 2 * (1 + sum(SPACINGS))
_IS_VOWEL = np.array([phone in VOWELS for phone in PHONES])
_VISEMES = torch.eye(15)[[VISEME_OF[phone] for phone in PHONES]]


def new_weights(width: int) -> dict[str, Any]:
    shapes = {"in": (3 * BANDS, width), "out": (width, len(PHONES))}
    for number in range(len(SPACINGS)):
        shapes |= {f"mix{number}": (3 * width, width), f"back{number}": (width, width)}
    weights = {name: torch.randn(shape) / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {name: value * 0.3 for name, value in weights.items() if name.startswith("back")}
    weights |= {f"{n}_bias": torch.zeros(s[1]) for n, s in shapes.items() if "back" not in n}
    return {name: value.requires_grad_() for name, value in weights.items()}


def scores(weights: dict[str, Any], x: Any, centred: bool) -> Any:
    def layer(name: str, x: Any, spacing: int) -> tuple[Any, list[Any]]:
        taps = [x[:, n * spacing : x.shape[1] - (2 - n) * spacing] for n in range(3)]
        return torch.nn.functional.linear(
            torch.cat(taps, 2), weights[name].T, weights[f"{name}_bias"]
        ), taps

    x, _ = layer("in", x, 1)
    for number, spacing in enumerate(SPACINGS):
        change, taps = layer(f"mix{number}", x, spacing)
        x = taps[1 if centred else 2] + change.relu() @ weights[f"back{number}"]
    return x.relu() @ weights["out"] + weights["out_bias"]


def lesson(spectra: Any, phones: Any, chance: Generator) -> tuple[Any, Any]:
    """Return a stretch at another pace, through another throat and microphone."""
    start = chance.integers(len(phones) - 2 * HOPS)
    said = phones[start : start + 2 * HOPS]
    pace = np.exp(
        np.interp(np.arange(len(said)), np.arange(27) * 20, chance.normal(0.05, 0.17, 27))
    )
    if chance.random() < 0.12:  # sung or drawled
        pace *= np.where(_IS_VOWEL[said], chance.uniform(2, 9), 1.3)
    rows = np.searchsorted(np.cumsum(pace), np.arange(HOPS)).clip(0, len(said) - 1)
    heard, bands = spectra[start + rows].astype(np.float32), np.arange(BANDS)

    def curve(knots: int, spread: float) -> Any:
        return np.interp(bands, np.linspace(0, BANDS - 1, knots), chance.normal(0, spread, knots))

    warp = np.maximum(1 - abs((bands + curve(4, 0.6)).clip(0, BANDS - 1) - bands[:, None]), 0)
    heard = heard @ warp + curve(3, 0.9) + curve(12, 0.6)
    heard = heard.mean() + (heard - heard.mean()) * chance.uniform(0.85, 1.15)
    heard += chance.normal(0, chance.uniform(0, 0.5), heard.shape)
    for _ in range(chance.integers(3)):
        lost = heard[:, chance.integers(BANDS) :][:, : chance.integers(1, 6)]
        lost[:] = lost.mean(0)
    return scaled(heard), said[rows]


def train(lessons: Path, kind: str, steps: int) -> dict[str, Any]:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    with np.load(lessons) as file:
        spectra, phones = file["spectra"], file["phones"]
    chance, weights = np.random.default_rng(0), new_weights(WIDTHS[kind])
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2.5e-3, steps, pct_start=0.08)
    for step in range(steps):
        batch = zip(*(lesson(spectra, phones, chance) for _ in range(BATCH)), strict=True)
        heard, said = (torch.from_numpy(np.array(rows)) for rows in batch)
        said = said[:, REACH - DELAYS[kind] : HOPS - DELAYS[kind]].long().flatten()
        with torch.autocast("cpu", torch.bfloat16):
            found = scores(weights, heard.bfloat16(), kind == "files").flatten(0, 1).float()
        # Taking p for b costs nothing on screen, so the viseme counts as much as the phone.
        right = (found.softmax(1) @ _VISEMES * _VISEMES[said]).sum(1)
        loss = torch.nn.functional.cross_entropy(found, said, label_smoothing=0.02)
        optimiser.zero_grad()
        (loss - (right + 1e-6).log().mean()).backward()
        torch.nn.utils.clip_grad_norm_(list(weights.values()), 1.0)
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    return {name: value.detach().numpy().astype(np.float16) for name, value in weights.items()}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("lessons", type=Path)
    parser.add_argument("kind", choices=DELAYS)
    parser.add_argument("output", type=Path)
    parser.add_argument("--steps", type=int, default=16000)
    given = parser.parse_args()
    save_packed(given.output, train(given.lessons, given.kind, given.steps), steps=32)


if __name__ == "__main__":
    main()
