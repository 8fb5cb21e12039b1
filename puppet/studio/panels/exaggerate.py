"""Weights for the whole face, its regions and each FAP, and setting a pose by hand."""

from functools import partial

import numpy as np
from imgui_bundle import imgui

from puppet.engine.mixer.limits import HIGHEST, LOWEST
from puppet.mpeg4 import AU_PER_DEGREE, CHANNELS, REGIONS, Floats, low_level
from puppet.mpeg4.lips import beyond_jaw
from puppet.studio.session import Session
from puppet.studio.ui import theme
from puppet.studio.ui import widgets as w
from puppet.studio.ui.dialogs import AskName, Confirm
from puppet.studio.ui.state import Ui
from puppet.studio.ui.widgets import Scale, slider
from puppet.studio.ui.wording import fap_words

PRESETS: dict[str, dict[str, float]] = {
    "Subtle": {"brows": 0.7, "cheeks": 0.7, "mouth": 0.8, "head": 0.6},
    "Natural": {},
    "Cartoon": {"brows": 2.0, "eyes": 1.4, "cheeks": 1.8, "mouth": 1.6, "head": 1.4},
}
_WEIGHT = Scale(0, 3, 1, 0.1)
_IN_REGION = {
    region: [n for n, fap in enumerate(CHANNELS) if fap.region == region] for region in REGIONS
}
_TIPS = {
    "all": "Multiplies every slider below.",
    "eyes": "Lids and gaze. A blink still shuts at any setting above 0.",
    "mouth": "Lips, jaw and tongue. The lips still meet on p, b and m.",
    "head": "Turning, nodding and leaning.",
}


def draw(ui: Ui, session: Session) -> None:
    if w.page(ui, "Amount", "Pose by hand") == "Amount":
        faps = beyond_jaw(low_level(session.pose))
        _presets(ui, session)
        _weights(ui, session.weights, faps / np.where(faps < 0, np.minimum(LOWEST, -1), HIGHEST))
    else:
        _pose(ui, session, beyond_jaw(low_level(session.driver.last[0])))


def _presets(ui: Ui, session: Session) -> None:
    weights, own = session.weights, session.settings.presets
    now = {name: weight for name, weight in weights.items() if weight != 1}
    w.heading(ui, "Presets")
    third = w.share(3)
    for number, (name, preset) in enumerate([*PRESETS.items(), *own.items()]):
        if number % 3:
            imgui.same_line()
        name_in_ui = name if number < len(PRESETS) else f"Preset {name}"
        if w.button(
            ui, name_in_ui, text=name, style="main" if preset == now else "plain", width=third
        ):
            weights.clear()
            weights.update(preset)
    if number % 3 != 2:
        imgui.same_line()
    if chosen := next((name for name, preset in own.items() if preset == now), None):
        if w.button(
            ui,
            "Delete preset",
            "trash",
            f"Delete {chosen}",
            text="Delete",
            style="quiet",
            width=third,
        ):
            ui.dialog = Confirm(
                f"Delete {chosen}?",
                "The sliders stay as they are.",
                "Delete",
                partial(own.pop, chosen),
            )
    elif w.button(
        ui,
        "Save preset",
        "plus",
        "Keep these sliders under a name",
        text="Your own",
        style="quiet",
        width=third,
    ):
        ui.dialog = AskName("Save these sliders as", "", partial(_keep, ui, own, now))


def _keep(
    ui: Ui, presets: dict[str, dict[str, float]], weights: dict[str, float], name: str
) -> None:
    store = partial(presets.__setitem__, name, weights)
    if name in presets:
        ui.dialog = Confirm(f"Replace {name}?", "You have a preset of that name.", "Replace", store)
    else:
        store()


def _weights(ui: Ui, weights: dict[str, float], reach: Floats) -> None:
    def weigh(name: str, label: str, meter: float, tip: str, label_above: bool = False) -> None:
        weight = slider(
            ui, label, weights.get(name, 1.0), _WEIGHT, tip, meter=meter, label_above=label_above
        )
        if weight in (None, 1):
            weights.pop(name, None)
        elif weight is not None:
            weights[name] = weight

    meters = {region: float(reach[numbers].max()) for region, numbers in _IN_REGION.items()}
    w.heading(ui, "Regions")
    weigh("all", "Everything", float(np.mean([*meters.values()])), _TIPS["all"])
    for region in REGIONS:
        weigh(
            region,
            region.capitalize(),
            meters[region],
            _TIPS.get(region, "The bar shows how far it is moving now."),
        )
    w.heading(ui, "Single movements")
    for region, numbers in _IN_REGION.items():
        if _fold(ui, region, sum(CHANNELS[n].name in weights for n in numbers)):
            for name, meter in ((CHANNELS[n].name, float(reach[n])) for n in numbers):
                weigh(name, fap_words(name), meter, name, label_above=True)


def _pose(ui: Ui, session: Session, faps: Floats) -> None:
    pins = session.directing.pins
    w.paragraph(ui, "A slider that you move holds that part of the face, until you reset it.")
    with w.only_if(pins):
        if w.button(ui, "Let go of all", "rotate_left", width=w.room()):
            pins.clear()
    for region, numbers in _IN_REGION.items():
        for number in numbers if _fold(ui, region, len(pins.keys() & numbers)) else ():
            fap = CHANNELS[number]
            unit, wording = (AU_PER_DEGREE, "{:.0f}\u00b0") if fap.unit == "AU" else (1, "{:.0f}")
            scale = Scale(LOWEST[number] / unit, HIGHEST[number] / unit, 0, 1, wording)
            shown = round(pins.get(number, faps[number]) / unit)
            value = slider(
                ui,
                fap_words(fap.name),
                shown,
                scale,
                fap.name,
                label_above=True,
                changed=number in pins,
            )
            if value is None:
                del pins[number]
            elif value != shown:
                pins[number] = value * unit
                session.go_live()
                session.driver.end_demonstration()


def _fold(ui: Ui, region: str, changed: int) -> bool:
    """Return whether a region's sliders are unfolded."""
    clicked, box = w.hot_area(ui, f"Unfold {region}", w.room(), 28)
    unfolded = ui.memory[region] = ui.memory.get(region, False) ^ clicked
    w.fill(box, theme.RAISED if imgui.is_item_hovered() else theme.CARD)
    with w.font(ui, 12):
        w.put(
            ui,
            w.icon("chevron_down" if unfolded else "chevron_right"),
            (box[0] + 8, box[1], 16, 28),
            theme.MUTED,
            0.5,
        )
    w.put(ui, region.capitalize(), (box[0] + 30, box[1], 100, 28))
    with w.font(ui, theme.SMALL):
        w.put(
            ui,
            f"{changed} changed" if changed else "",
            (box[0], box[1], box[2] - 10, 28),
            theme.ACCENT,
            1,
        )
    return bool(unfolded)
