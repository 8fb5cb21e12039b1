"""FAP 1 and FAP 2: the 14 visemes and six expressions, as low-level FAPs.

The standard names them and leaves their shapes to each face, so these are Puppet's own.
"""

from puppet.mpeg4.faps import fap_vector
from puppet.mpeg4.lips import mouth

# In the standard's order, so that viseme 1 is the first.
VISEMES = {
    "pp": mouth(jaw=60, lower=-60, wide=15, push=-40)
    + fap_vector({"lower_t_midlip_o": 90, "lower_t_lip_?m_o": 75})
    + fap_vector({"raise_b_midlip_o": 130, "raise_b_lip_?m_o": 110}),
    "ff": mouth(jaw=110, upper=190, lower=-90, wide=30)
    + fap_vector({"push_b_lip": -170, "raise_b_midlip_o": 110, "raise_b_lip_?m_o": 90}),
    "th": mouth(jaw=330, upper=110, lower=30)
    + fap_vector({"thrust_tongue_tip": 340, "raise_tongue_tip": 370}),
    "dd": mouth(jaw=220, upper=130, lower=90, wide=30) + fap_vector({"raise_tongue_tip": 330}),
    "kk": mouth(jaw=380, upper=90, lower=30, wide=15) + fap_vector({"raise_tongue": 260}),
    "ch": mouth(jaw=70, upper=230, lower=220, wide=-80, push=220),
    "ss": mouth(jaw=30, upper=160, lower=200, wide=75),
    "nn": mouth(jaw=380, upper=90, lower=20, wide=10) + fap_vector({"raise_tongue_tip": 480}),
    "rr": mouth(jaw=170, upper=130, lower=60, wide=-110, push=140),
    "aa": mouth(jaw=850, upper=110, lower=50, wide=-15),
    "e": mouth(jaw=460, upper=150, lower=80, wide=75, smile=50),
    "ih": mouth(jaw=200, upper=150, lower=140, wide=115, smile=80),
    "oh": mouth(jaw=600, upper=110, lower=-20, wide=-125, push=180),
    "ou": mouth(jaw=260, upper=80, lower=-10, wide=-170, push=280),
}


def _brows(inner: float, middle: float, outer: float, squeeze: float = 0) -> dict[str, float]:
    heights = {"raise_?_i_eyebrow": inner, "raise_?_m_eyebrow": middle, "raise_?_o_eyebrow": outer}
    return heights | {"squeeze_?_eyebrow": squeeze}


# In the standard's order, which calls them joy, sadness, anger, fear, disgust and surprise.
EXPRESSIONS = {
    "happy": mouth(jaw=330, upper=160, lower=-20, wide=190, smile=530)
    + fap_vector(
        _brows(35, 35, 20) | {"lift_?_cheek": 80, "close_b_?_eyelid": 170, "puff_?_cheek": 35}
    ),
    "sad": mouth(wide=10, smile=-250)
    + fap_vector(_brows(150, 10, -50, 30) | {"close_t_?_eyelid": 190, "depress_chin": 70}),
    "angry": mouth(upper=170, lower=190, wide=45, smile=-110)
    + fap_vector(_brows(-170, -60, 50, 70) | {"close_b_?_eyelid": 170, "stretch_?_nose": 25}),
    "fear": mouth(jaw=330, upper=70, lower=170, wide=110, smile=-170)
    + fap_vector(_brows(210, 80, 10, 55) | {"close_t_?_eyelid": -260}),
    "disgust": mouth(upper=330, lower=-70, wide=10, smile=-150)
    + fap_vector(
        _brows(-110, -90, -40, 40) | {"raise_nose": 65, "lift_?_cheek": 80, "close_b_?_eyelid": 300}
    ),
    "surprise": mouth(jaw=850, upper=60, wide=-45, push=50)
    + fap_vector(_brows(190, 200, 150) | {"close_t_?_eyelid": -280}),
}
